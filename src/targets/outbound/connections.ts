import { lookup } from 'node:dns'
import type { LookupFunction } from 'node:net'
import { buildConnector, Client } from 'undici'
import { addressFault, literalFault } from './address.js'

/** The slots hold an origin's attempts to this, and each has one connection. */
export const CONNECTIONS_PER_ORIGIN = 64
const CONNECT_TIMEOUT = 10_000
const SWEEP_INTERVAL = 30_000

export class AddressRefused extends Error {
  override readonly name = 'AddressRefused'
}

/** The socket is given only the addresses that passed, so a name can't change its answer after the check. */
const checkedLookup =
  (trusted: boolean): LookupFunction =>
  (hostname, options, done) =>
    lookup(hostname, { ...options, all: true }, (error, found) => {
      if (error) return done(error, [])
      const allowed = found.filter(({ address }) => !addressFault(address, trusted))
      const [first] = allowed
      if (!first) done(new AddressRefused(`${hostname} ${addressFault(found[0]!.address, trusted)}`), [])
      else if (options.all) done(null, allowed)
      else done(null, first.address, first.family)
    })

function checkedConnector(trusted: boolean): buildConnector.connector {
  const connect = buildConnector({ lookup: checkedLookup(trusted), timeout: CONNECT_TIMEOUT })
  return (options, done) => {
    // Node looks up no literal address.
    const fault = literalFault(options.hostname, trusted)
    if (fault) queueMicrotask(() => done(new AddressRefused(fault), null))
    else connect(options, done)
  }
}

/**
 * Keeps each origin's connections open, for one level of trust: one that an admin's URL opened serves no other.
 * undici's own pool searches all its clients twice for each request, and lets each go idle between two.
 */
export class Connections {
  private readonly all = new Set<Client>()
  /** By origin, the last used last. */
  private readonly idle = new Map<string, Client[]>()
  private readonly connect: buildConnector.connector
  private readonly sweeper = setInterval(() => this.releaseIdle(), SWEEP_INTERVAL).unref()

  constructor(trusted: boolean) {
    this.connect = checkedConnector(trusted)
  }

  /** A client for one request, after which it is given back or discarded. */
  take(origin: string): Client {
    const idle = this.idle.get(origin)?.pop()
    if (idle) return idle
    // Once connected, the attempt's own timeout is the only one.
    const client = new Client(origin, { connect: this.connect, headersTimeout: 0, bodyTimeout: 0 })
    this.all.add(client)
    return client
  }

  giveBack(origin: string, client: Client): void {
    const idle = this.idle.get(origin)
    if (idle) idle.push(client)
    else this.idle.set(origin, [client])
  }

  /** Cuts off its request. */
  discard(client: Client): void {
    this.all.delete(client)
    void client.destroy()
  }

  /** Drops the idle clients whose connections have expired. Returns how many. */
  releaseIdle(): number {
    const before = this.all.size
    for (const [origin, idle] of this.idle) {
      for (const client of idle) if (!client.stats.connected) this.discard(client)
      const kept = idle.filter((client) => this.all.has(client))
      if (kept.length > 0) this.idle.set(origin, kept)
      else this.idle.delete(origin)
    }
    return before - this.all.size
  }

  async close(): Promise<void> {
    clearInterval(this.sweeper)
    await Promise.all([...this.all].map((client) => client.destroy()))
  }
}
