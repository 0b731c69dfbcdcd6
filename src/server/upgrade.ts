import { IncomingMessage } from 'node:http'
import type { Duplex } from 'node:stream'
import type { Sockets } from '../api/pipeline/sockets.js'

/**
 * Node hands every request that offers an upgrade to the sockets. Some clients offer HTTP/2 with each ordinary request,
 * and expect an ordinary answer from a server that declines.
 */
export class UpgradesToSocketsOnly extends IncomingMessage {
  declare private offersUpgrade: boolean

  get upgrade(): boolean {
    return this.offersUpgrade && this.headers.upgrade?.toLowerCase() === 'websocket'
  }

  set upgrade(offered: boolean) {
    this.offersUpgrade = offered
  }
}

/** Browsers apply no CORS to sockets. They always say the page's origin, and other programs need not. */
function allowsOrigin({ headers }: IncomingMessage, corsOrigins: string[]): boolean {
  const { origin } = headers
  if (origin === undefined || corsOrigins.includes(origin) || corsOrigins.includes('*')) return true
  const host = URL.parse(origin)?.host
  return host !== undefined && (host === headers.host || host === headers['x-forwarded-host'])
}

function refuse(stream: Duplex, status: string, message: string): void {
  stream.on('error', () => stream.destroy())
  const head = `HTTP/1.1 ${status}\r\nConnection: close\r\nContent-Type: text/plain\r\nContent-Length: ${message.length}`
  stream.end(`${head}\r\n\r\n${message}`, () => stream.destroy())
}

export const upgradeHandler =
  (sockets: Sockets, corsOrigins: string[]) => (request: IncomingMessage, stream: Duplex, head: Buffer) => {
    if (request.url?.split('?')[0] !== '/graphql') refuse(stream, '404 Not Found', 'The socket is at /graphql.')
    else if (allowsOrigin(request, corsOrigins)) sockets.upgrade(request, stream, head)
    else refuse(stream, '403 Forbidden', 'This origin may not connect. Add it to PUNCTUAL_CORS_ORIGINS.')
  }
