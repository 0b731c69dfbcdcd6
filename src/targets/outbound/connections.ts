import { lookup } from 'node:dns'
import type { LookupFunction } from 'node:net'
import { buildConnector, Pool } from 'undici'
import { addressFault, literalFault } from './address.js'

export const CONNECTIONS_PER_ORIGIN = 64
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
  const connect = buildConnector({ lookup: checkedLookup(trusted) })
  return (options, done) => {
    // Node looks up no literal address.
    const fault = literalFault(options.hostname, trusted)
    if (fault) queueMicrotask(() => done(new AddressRefused(fault), null))
    else connect(options, done)
  }
}

/** A pool for each origin, for one level of trust: a connection that an admin's URL opened serves no other. */
export class Connections {
  private readonly pools = new Map<string, Pool>()
  private readonly connect: buildConnector.connector
  private readonly sweeper = setInterval(() => this.releaseIdle(), SWEEP_INTERVAL).unref()

  constructor(trusted: boolean) {
    this.connect = checkedConnector(trusted)
  }

  poolFor(origin: string): Pool {
    let pool = this.pools.get(origin)
    if (!pool) {
      // The attempt's own timeout is the only one.
      const options = { connections: CONNECTIONS_PER_ORIGIN, connect: this.connect, headersTimeout: 0, bodyTimeout: 0 }
      this.pools.set(origin, (pool = new Pool(origin, options)))
    }
    return pool
  }

  /** Drops the pools that have no request and whose connections have all expired. Returns how many. */
  releaseIdle(): number {
    const idle = [...this.pools].filter(([, { stats }]) => stats.size === 0 && stats.connected === 0)
    for (const [origin, pool] of idle) {
      this.pools.delete(origin)
      void pool.destroy()
    }
    return idle.length
  }

  async close(): Promise<void> {
    clearInterval(this.sweeper)
    await Promise.all([...this.pools.values()].map((pool) => pool.destroy()))
    this.pools.clear()
  }
}
