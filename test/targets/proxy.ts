import { createServer, request } from 'node:http'
import { createServer as createSecureServer } from 'node:https'
import { connect } from 'node:net'
import { listening } from './listening.js'

/** A proxy that notes what it is asked, and takes every host for 127.0.0.1. */
export async function startProxy({ credentials, tls } = {}) {
  const asked: string[] = []
  const admits = ({ method, url, headers }) => {
    asked.push(`${method} ${url}`)
    return headers['proxy-authorization'] === (credentials && `Basic ${btoa(credentials)}`)
  }
  const server = (tls ? createSecureServer(tls) : createServer())
    .on('request', (incoming, response) => {
      if (!admits(incoming)) return response.writeHead(407).end()
      const { port, pathname, search } = new URL(incoming.url)
      const { method, headers } = incoming
      delete headers['proxy-authorization']
      const onward = request({ host: '127.0.0.1', port, path: pathname + search, method, headers }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
      )
      incoming.pipe(onward.on('error', () => response.destroy()))
    })
    .on('connect', (incoming, socket) => {
      // Node hands a tunnel's socket over with no listener, and a server that is killed resets it.
      socket.on('error', () => {})
      if (!admits(incoming)) return socket.end('HTTP/1.1 407 Sign in\r\n\r\n')
      const onward = connect(Number(incoming.url.split(':').at(-1)), '127.0.0.1', () => {
        socket.write('HTTP/1.1 200 Connected\r\n\r\n')
        socket.pipe(onward).pipe(socket)
      })
      onward.on('error', () => socket.destroy())
      socket.on('close', () => onward.destroy())
    })
  return { port: await listening(server), asked }
}
