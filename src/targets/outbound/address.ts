import { isIP } from 'node:net'
import ipaddr from 'ipaddr.js'

/** Who may send to an address: anybody, only a URL that an admin wrote, or nobody. */
export type Reach = 'public' | 'private' | 'none'

const OUT_OF_REACH = new Set(['linkLocal', 'multicast', 'broadcast'])

/** IPv6 ranges whose packets end at an IPv4 address, and the byte at which they carry it. */
const CARRIERS = (
  [
    ['::ffff:0:0/96', 12],
    ['64:ff9b::/96', 12],
    ['64:ff9b:1::/48', 12],
    ['::ffff:0:0:0/96', 12],
    ['::/96', 12],
    ['2002::/16', 2],
  ] as const
).map(([cidr, at], index) => ({ range: ipaddr.parseCIDR(cidr), at, transparent: index < 2 }))
const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3')

export function reachOf(text: string): Reach {
  const bare = text.replace(/%.*/, '')
  // The URL parser turns a dotted tail into groups. ipaddr.js would read every such address as IPv4-mapped.
  const address = ipaddr.parse(isIP(bare) === 6 ? new URL(`http://[${bare}]`).hostname.slice(1, -1) : bare)
  if (OUT_OF_REACH.has(address.range())) return 'none'
  if (address.kind() === 'ipv6') {
    const carrier = CARRIERS.find(({ range }) => address.match(range))
    if (carrier) {
      const inner = reachOf(
        address
          .toByteArray()
          .slice(carrier.at, carrier.at + 4)
          .join('.'),
      )
      return inner === 'public' && !carrier.transparent ? 'private' : inner
    }
    if (!address.match(GLOBAL_IPV6)) return 'private'
  }
  return address.range() === 'unicast' ? 'public' : 'private'
}

/** Why a request may not go to the address, in words that follow the host's name. Null when it may. */
export function addressFault(address: string, trusted: boolean): string | null {
  const reach = reachOf(address)
  if (reach === 'none') return 'is a link-local or multicast address, which no request may reach. Use another address.'
  if (reach === 'public' || trusted) return null
  return 'is a loopback or private address, which only a URL that an admin wrote may reach. Use a public address, or ask an admin for an endpoint.'
}

const withoutBrackets = (hostname: string) => hostname.replace(/^\[|\]$/g, '')

/** The same for a URL's host. Null for a name, which is judged when it is looked up. */
export function literalFault(hostname: string, trusted: boolean): string | null {
  const address = withoutBrackets(hostname)
  const fault = isIP(address) ? addressFault(address, trusted) : null
  return fault && `${hostname} ${fault}`
}

/** Where a URL's connections go. */
export interface Host {
  /** A name, or an address without brackets. */
  name: string
  port: number
  isSecure: boolean
}

export function hostOf(url: string): Host {
  const { hostname, port, protocol } = new URL(url)
  const isSecure = protocol === 'https:'
  return { name: withoutBrackets(hostname), port: Number(port || (isSecure ? 443 : 80)), isSecure }
}
