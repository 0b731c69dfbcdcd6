import { once } from 'node:events'
import { type IncomingMessage, request } from 'node:http'
import { connect, isIP, type Socket } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import { buildConnector } from 'undici'
import { addressFault, type Host, hostOf } from './address.js'
import { firstToOpen } from './happy-eyeballs.js'
import type { Proxy } from './proxies.js'
import type { Resolver } from './resolver.js'

const CONNECT_TIMEOUT = 10_000
/** Behind a proxy, this machine may have no name server that answers for the outside. */
const LOOKUP_BEFORE_PROXY = 2000

export class AddressRefused extends Error {
  override readonly name = 'AddressRefused'
}

/** Its message ends the sentence "No answer came: …". */
export class NotConnected extends Error {
  override readonly name = 'NotConnected'
}

export function causeOf(error: unknown): string {
  if (error instanceof NotConnected) return error.message
  const { code, name } = error as NodeJS.ErrnoException
  return code === 'UND_ERR_SOCKET' ? 'the connection was closed' : (code ?? name)
}

/** Waits for a step in setting a socket up, and destroys the socket if the step fails. */
async function awaitStep<Result>(socket: Socket, step: Promise<Result>): Promise<Result> {
  try {
    return await step
  } catch (error) {
    socket.on('error', () => {}).destroy()
    throw error
  }
}

async function openSocket(host: string, port: number, signal: AbortSignal): Promise<Socket> {
  const socket = connect({ host, port, noDelay: true, keepAlive: true, keepAliveInitialDelay: 60_000 })
  await awaitStep(socket, once(socket, 'connect', { signal }))
  return socket
}

/** Opens connections under the address rule, for one level of trust. */
export class Dialer {
  /** It keeps TLS sessions. */
  private readonly handshake = buildConnector({ timeout: CONNECT_TIMEOUT })

  constructor(
    private readonly trusted: boolean,
    private readonly resolver: Resolver,
  ) {}

  /** Whether requests are addressed to the proxy itself. Proxies seldom open a tunnel to any port but https's. */
  forwards(origin: string): boolean {
    return this.trusted && origin.startsWith('http:')
  }

  /** Rejects with AddressRefused or NotConnected. */
  async dial(origin: string, proxy: Proxy | undefined): Promise<Socket> {
    const host = hostOf(origin)
    const controller = new AbortController()
    const { signal } = controller
    const timer = setTimeout(() => controller.abort(), CONNECT_TIMEOUT)
    try {
      if (!proxy) return await this.reach(host, await this.allowed(host, signal), signal)
      const names = await this.namesForProxy(host, signal)
      if (this.forwards(origin)) return await this.reachProxy(proxy, signal)
      const tunnel = await firstToOpen(names, (name, each) => this.tunnel(proxy, name, host.port, each), signal)
      return await this.secured(tunnel, host)
    } catch (error) {
      if (error instanceof AddressRefused) throw error
      const late = `no connection${proxy ? ' through the proxy' : ''} within ${CONNECT_TIMEOUT / 1000} s`
      throw new NotConnected(signal.aborted ? late : causeOf(error))
    } finally {
      clearTimeout(timer)
    }
  }

  private async addressesOf({ name }: Host, signal: AbortSignal): Promise<string[]> {
    if (isIP(name)) return [name]
    const expired = once(signal, 'abort').then(() => Promise.reject(signal.reason))
    return Promise.race([this.resolver.addressesOf(name), expired])
  }

  private refusal({ name }: Host, address: string): AddressRefused {
    return new AddressRefused(`${name} ${addressFault(address, this.trusted)}`)
  }

  /** The connection is made to these and not to the name, so a name can't change its answer after the check. */
  private async allowed(host: Host, signal: AbortSignal): Promise<string[]> {
    const found = await this.addressesOf(host, signal)
    const allowed = found.filter((address) => !addressFault(address, this.trusted))
    if (allowed.length === 0) throw this.refusal(host, found[0]!)
    return allowed
  }

  /** A proxy's own rules go by name, and it may know names that this machine does not. Only an admin's is passed on. */
  private async namesForProxy(host: Host, signal: AbortSignal): Promise<string[]> {
    if (!this.trusted) return this.allowed(host, signal)
    const lookup = this.addressesOf(host, signal).catch(() => [])
    const found = await Promise.race([lookup, sleep(LOOKUP_BEFORE_PROXY, [], { ref: false })])
    const refused = found.find((address) => addressFault(address, true))
    if (refused) throw this.refusal(host, refused)
    return [host.name]
  }

  private async reach(host: Host, addresses: string[], signal: AbortSignal): Promise<Socket> {
    const socket = await firstToOpen(addresses, (address, each) => openSocket(address, host.port, each), signal)
    return this.secured(socket, host)
  }

  /** The operator named it, so the address rule is not for it. */
  private async reachProxy(proxy: Proxy, signal: AbortSignal): Promise<Socket> {
    try {
      return await this.reach(proxy, await this.addressesOf(proxy, signal), signal)
    } catch (error) {
      throw new NotConnected(`the proxy could not be reached (${causeOf(error)})`)
    }
  }

  private async tunnel(proxy: Proxy, name: string, port: number, signal: AbortSignal): Promise<Socket> {
    const socket = await this.reachProxy(proxy, signal)
    const path = `${isIP(name) === 6 ? `[${name}]` : name}:${port}`
    const headers = { host: path, connection: 'keep-alive', ...proxy.headers }
    const asking = request({ method: 'CONNECT', path, headers, createConnection: () => socket })
    const answered = once(asking.on('error', () => {}).end(), 'connect', { signal }) as Promise<[IncomingMessage]>
    const [{ statusCode = 0 }] = await awaitStep(socket, answered)
    if (statusCode >= 200 && statusCode < 300) return socket
    socket.destroy()
    throw new NotConnected(`the proxy refused a tunnel with status ${statusCode}`)
  }

  private async secured(httpSocket: Socket, { name, port, isSecure }: Host): Promise<Socket> {
    if (!isSecure) return httpSocket
    const servername = isIP(name) ? undefined : name
    const options = { protocol: 'https:', hostname: name, servername, port: String(port), httpSocket }
    const secure = new Promise<Socket>((resolve, reject) =>
      this.handshake(options, (error, socket) => (error ? reject(error) : resolve(socket))),
    )
    return awaitStep(httpSocket, secure)
  }
}
