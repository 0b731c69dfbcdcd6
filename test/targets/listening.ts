import { once } from 'node:events'
import { createServer } from 'node:net'
import { onTestFinished } from 'vitest'

/** Has a server listen on loopback for the length of one test. Resolves to its port. */
export async function listening(server, host = '127.0.0.1', port = 0): Promise<number> {
  const sockets = []
  server.on('connection', (socket) => sockets.push(socket.on('error', () => {})))
  await once(server.listen(port, host), 'listening')
  onTestFinished(() => {
    server.close()
    for (const socket of sockets) socket.destroy()
  })
  return server.address().port
}

/** A receiver that writes its own bytes. `answer` gets the socket, and how many requests have come on it. */
export async function rawReceiver(answer) {
  const ids = []
  const server = createServer({ noDelay: true }, (socket) => {
    let count = 0
    socket.on('data', (bytes) => {
      const id = /webhook-id: (\S+)/.exec(String(bytes))?.[1]
      if (id && ids.push(id)) answer(socket, ++count)
    })
  })
  return { url: `http://127.0.0.1:${await listening(server)}`, ids }
}
