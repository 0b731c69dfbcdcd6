import { Pool } from 'undici'

export const openPool = (url, connections) => new Pool(new URL(url).origin, { connections })

/** One POST by undici's cheapest way. Resolves to the answer's body, and fails unless it is a 2xx. */
export const post = (pool, path, headers, body) =>
  new Promise((resolve, reject) => {
    const parts = []
    let status
    pool.dispatch(
      { method: 'POST', path, headers, body },
      {
        onRequestStart() {},
        onResponseStart: (_controller, code) => void (status = code),
        onResponseData: (_controller, part) => void parts.push(part),
        onResponseEnd() {
          const answer = Buffer.concat(parts)
          if (status < 300) resolve(answer)
          else reject(new Error(`${path} answered ${status}: ${answer}`))
        },
        onResponseError: (_controller, error) => reject(error),
      },
    )
  })
