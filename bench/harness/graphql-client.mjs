import { once } from 'node:events'
import WebSocket from 'ws'
import { openPool, post } from './post.mjs'

/** The value of an operation's first field. An error or a refusal is thrown, so that none is timed as a success. */
export function valueOf({ data, errors }) {
  const [value] = Object.values(data ?? {})
  const [refusal] = errors ?? value?.userErrors ?? []
  if (refusal) throw new Error(refusal.message)
  return value
}

export function graphqlClient(url, token) {
  const pool = openPool(url, 64)
  const sockets = new Set()

  /** The answer's bytes. */
  const send = (query, variables, as = token) =>
    post(
      pool,
      '/graphql',
      { 'content-type': 'application/json', authorization: `Bearer ${as}` },
      JSON.stringify({ query, variables }),
    )

  /** A graphql-ws connection with no library above `ws`, so that a thousand of them cost the machine little. */
  async function connect(as = token) {
    const socket = new WebSocket(`${url.replace('http', 'ws')}/graphql`, 'graphql-transport-ws', {
      perMessageDeflate: false,
      skipUTF8Validation: true,
    })
    sockets.add(socket)
    const say = (message) => socket.send(JSON.stringify(message))
    await once(socket, 'open')
    say({ type: 'connection_init', payload: { authorization: `Bearer ${as}` } })
    await once(socket, 'message')
    let operations = 0
    const start = (query, variables) => {
      say({ type: 'subscribe', id: String(++operations), payload: { query, variables } })
      return String(operations)
    }
    return {
      /** `onMessage` gets each message's bytes. One subscription to a connection. */
      subscribe(query, variables, onMessage) {
        socket.on('message', onMessage)
        start(query, variables)
      },
      /** A query's or a mutation's value, or a subscription's first. */
      async first(query, variables) {
        const started = start(query, variables)
        const payload = await new Promise((resolve, reject) => {
          const lost = (code) => reject(new Error(`The socket was closed with ${code}.`))
          socket.on('close', lost).on('message', function listen(bytes) {
            const { id, type, payload } = JSON.parse(bytes)
            if (id !== started) return
            socket.off('message', listen).off('close', lost)
            resolve(type === 'error' ? { errors: payload } : payload)
          })
        })
        say({ type: 'complete', id: started })
        return valueOf(payload)
      },
    }
  }

  return {
    send,
    connect,
    ask: async (query, variables, as) => valueOf(JSON.parse(await send(query, variables, as))),
    async disconnect() {
      for (const socket of sockets) socket.terminate()
      await pool.destroy()
    },
  }
}
