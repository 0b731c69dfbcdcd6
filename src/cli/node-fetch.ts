import { json } from 'node:stream/consumers'
import type { Fetch } from '../client/index.js'

/** Node's own `fetch` takes longer to start than all the rest of a command. */
export const nodeFetch: Fetch = async (url, { body, ...options }) => {
  const { request } = url.protocol === 'https:' ? await import('node:https') : await import('node:http')
  return new Promise((resolve, reject) => {
    request(url, options, (response) => resolve({ status: response.statusCode!, json: () => json(response) }))
      .on('error', reject)
      .end(body)
  })
}
