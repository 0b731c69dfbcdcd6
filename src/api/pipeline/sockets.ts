import type { IncomingMessage } from 'node:http'
import type { Duplex } from 'node:stream'
import { CloseCode, handleProtocols } from 'graphql-ws'
import { type Server, WebSocketServer } from 'ws'
import { parseMarkingLongNumbers } from '../../model/json-text.js'
import { LIMITS } from '../../model/limits.js'
import type { App } from '../../services/app.js'
import type { Authenticator } from '../../services/tokens/authenticate.js'
import { renewCallers } from '../../services/tokens/renew.js'
import { ClientSocket } from './client-socket.js'
import { describeFailure } from './errors.js'
import { nestsTooDeep } from './json-nesting.js'
import { TOO_DEEP } from './limits.js'
import type { Pipeline } from './pipeline.js'
import { createSocketProtocol } from './socket-protocol.js'

const EXPIRY_CHECK = 1000
const PING_INTERVAL = 30_000
const GOING_AWAY = 1001
const TRY_AGAIN_LATER = 1013
const CLOSE_WAIT = 1000
const REASON_BYTES = 123
/** What graphql-ws throws when a client sends a message that only a server may send. */
const SERVERS_MESSAGE = /^Unexpected message of type \w+ received$/

/** graphql-ws takes a message that is parsed already, though its types ask for text. It refuses what is no message. */
function readMessage(text: string): string {
  try {
    const message = parseMarkingLongNumbers(text)
    return typeof message === 'object' ? (message as unknown as string) : text
  } catch {
    return text
  }
}

/** All of a server's sockets. It closes those that went silent, and keeps each one's rights those of its token. */
export class Sockets {
  private readonly app: App
  private readonly protocol
  private readonly server: Server<typeof ClientSocket> = new WebSocketServer({
    noServer: true,
    maxPayload: LIMITS.requestBytes,
    handleProtocols,
    WebSocket: ClientSocket,
  })
  /** The count of changes to credentials at which every socket's rights were last known to be right. */
  private renewedAt = 0
  private renewing = false
  private readonly timers = [
    setInterval(() => this.closeExpired(), EXPIRY_CHECK).unref(),
    setInterval(() => void this.renewRights(), EXPIRY_CHECK).unref(),
    setInterval(() => this.ping(), PING_INTERVAL).unref(),
  ]

  constructor(pipeline: Pipeline, authenticator: Authenticator) {
    this.app = pipeline.app
    this.protocol = createSocketProtocol(pipeline, authenticator)
    this.app.credentialCache.on('changed', this.credentialsChanged)
  }

  get count(): number {
    return this.server.clients.size
  }

  upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): void {
    this.server.handleUpgrade(request, stream, head, (connection) => {
      connection.stream = stream
      this.serve(connection)
    })
  }

  async close(): Promise<void> {
    this.timers.forEach(clearInterval)
    this.app.credentialCache.off('changed', this.credentialsChanged)
    for (const connection of this.server.clients) connection.close(GOING_AWAY, 'The server is stopping.')
    const impatience = setTimeout(() => this.server.clients.forEach((each) => each.terminate()), CLOSE_WAIT)
    await new Promise((closed) => this.server.close(closed))
    clearTimeout(impatience)
  }

  private serve(connection: ClientSocket): void {
    const { log } = this.app
    const fail = (error: Error) =>
      SERVERS_MESSAGE.test(error.message)
        ? connection.close(CloseCode.BadRequest, error.message)
        : connection.close(TRY_AGAIN_LATER, String(describeFailure(error, log).extensions?.code))
    const closed = this.protocol.opened(
      {
        protocol: connection.protocol,
        send: (message) => connection.sendMessage(message),
        // Only the reason that quotes an id can be too long.
        close: (code, reason = '') =>
          connection.close(code, Buffer.byteLength(reason) > REASON_BYTES ? 'That id is in use.' : reason),
        onMessage: (handle) =>
          connection.on('message', (message: Buffer) => {
            if (connection.readyState !== connection.OPEN) return
            if (nestsTooDeep(message)) connection.close(CloseCode.BadRequest, TOO_DEEP)
            else handle(readMessage(message.toString())).catch(fail)
          }),
      },
      connection,
    )
    connection.on('pong', () => (connection.answeredPing = true))
    connection.on('error', (error) => log.debug({ err: error }, 'A socket failed'))
    connection.once('close', (code, reason) => {
      connection.abortOperations()
      closed(code, String(reason)).catch(fail)
    })
  }

  private closeExpired(): void {
    const now = this.app.clock.now()
    for (const connection of this.server.clients) {
      if ((connection.caller?.expiresAt ?? Infinity) <= now) connection.signOut()
    }
  }

  private ping(): void {
    for (const connection of this.server.clients) {
      if (connection.answeredPing) connection.ping()
      else connection.terminate()
      connection.answeredPing = false
    }
  }

  private readonly credentialsChanged = () => void this.renewRights()

  /** One that fails is made up for within a second. */
  private async renewRights(): Promise<void> {
    const { credentialCache, log } = this.app
    if (this.renewing) return
    this.renewing = true
    try {
      while (this.renewedAt !== credentialCache.changes) {
        const { changes } = credentialCache
        const connections = [...this.server.clients].filter(({ caller }) => caller)
        const renewed = await renewCallers(
          this.app,
          connections.map(({ caller }) => caller!),
        )
        connections.forEach((connection, index) => {
          const caller = renewed[index]
          if (!caller) connection.signOut()
          else if (connection.caller) connection.caller = caller
        })
        this.renewedAt = changes
      }
    } catch (err) {
      log.debug({ err }, "The sockets' rights could not be read")
    }
    this.renewing = false
  }
}
