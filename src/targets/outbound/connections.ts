import { Agent, type buildConnector, type Dispatcher } from 'undici'
import { Dialer } from './dialer.js'
import type { ProxyFor } from './proxies.js'
import type { Resolver } from './resolver.js'
import type { SignedRequest } from './signed-request.js'
import { HEADER_BYTES, watchStatusLines } from './status-lines.js'

/** The slots hold an origin's attempts to this, and each has one connection. */
export const CONNECTIONS_PER_ORIGIN = 64

type Request = SignedRequest['options']

/** Keeps each origin's connections open, for one level of trust: one that an admin's URL opened serves no other. */
export class Connections {
  private readonly dialer: Dialer
  private readonly keptAlive: Agent
  private readonly singleUse: Agent

  constructor(
    trusted: boolean,
    resolver: Resolver,
    private readonly proxyFor: ProxyFor,
  ) {
    this.dialer = new Dialer(trusted, resolver)
    const connect: buildConnector.connector = ({ protocol, host }, done) => {
      const origin = `${protocol}//${host}`
      this.dialer.dial(origin, proxyFor(origin)).then(
        (socket) => done(null, watchStatusLines(socket)),
        (error: Error) => done(error, null),
      )
    }
    // Once connected, the attempt's own timeout is the only one.
    const options = { connect, headersTimeout: 0, bodyTimeout: 0, maxHeaderSize: HEADER_BYTES }
    this.keptAlive = new Agent({ ...options, connections: CONNECTIONS_PER_ORIGIN })
    this.singleUse = new Agent({ ...options, pipelining: 0 })
  }

  send(request: Request, handler: Dispatcher.DispatchHandler): void {
    this.keptAlive.dispatch(this.addressed(request), handler)
  }

  sendOnNewConnection(request: Request, handler: Dispatcher.DispatchHandler): void {
    this.singleUse.dispatch(this.addressed(request), handler)
  }

  async close(): Promise<void> {
    await Promise.all([this.keptAlive.destroy(), this.singleUse.destroy()])
  }

  private addressed(request: Request): Request {
    const { origin, path, headers } = request
    const proxy = this.dialer.forwards(origin) && this.proxyFor(origin)
    if (!proxy) return request
    return { ...request, path: origin + path, headers: [...headers, ...Object.entries(proxy.headers).flat()] }
  }
}
