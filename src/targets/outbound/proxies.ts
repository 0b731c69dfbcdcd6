// HTTP_PROXY, HTTPS_PROXY and NO_PROXY. No standard covers them, so they are read much as curl reads them.
import { BlockList, isIP } from 'node:net'
import { unescape } from 'node:querystring'
import { type Host, hostOf } from './address.js'

export interface Proxy extends Host {
  /** `Proxy-Authorization`, if its URL has credentials. */
  headers: Record<string, string>
}

export type ProxyFor = (origin: string) => Proxy | undefined

function readProxy(env: NodeJS.ProcessEnv, variable: string): Proxy | undefined {
  const name = env[variable.toLowerCase()] ? variable.toLowerCase() : variable
  const given = env[name]?.trim()
  if (!given) return undefined
  const url = given.includes('://') ? given : `http://${given}`
  if (!/^https?:/i.test(url) || !URL.canParse(url)) {
    // The value is not repeated, since it may hold a password.
    throw new Error(`${name} is not an http or https URL. Write it like http://proxy.example.com:3128, or unset it.`)
  }
  const { username, password } = new URL(url)
  const credentials = Buffer.from(`${unescape(username)}:${unescape(password)}`).toString('base64')
  return { ...hostOf(url), headers: username || password ? { 'proxy-authorization': `Basic ${credentials}` } : {} }
}

const familyOf = (address: string) => (isIP(address) === 6 ? 'ipv6' : 'ipv4')

/** One entry of NO_PROXY: `*`, a domain, an address or a CIDR range, the second and third perhaps with a port. */
function readExemption(entry: string): (host: Host) => boolean {
  if (entry === '*') return () => true
  const [, withoutPort = entry, port] = /^(\[.*\]|[^:]*):(\d+)$/.exec(entry) ?? []
  const [name = '', bits] = withoutPort.replace(/[[\]]/g, '').split('/')
  const isAtPort = (host: Host) => port === undefined || host.port === Number(port)
  if (!isIP(name)) {
    const suffix = `.${name.replace(/^\*?\.|\.$/g, '')}`
    return (host) => isAtPort(host) && !isIP(host.name) && `.${host.name.replace(/\.$/, '')}`.endsWith(suffix)
  }
  const longest = isIP(name) === 6 ? 128 : 32
  if (bits !== undefined && !(/^\d+$/.test(bits) && Number(bits) <= longest)) {
    throw new Error(`NO_PROXY holds ${entry}, which is no address range. Write one like 10.0.0.0/8.`)
  }
  const range = new BlockList()
  range.addSubnet(name, Number(bits ?? longest), familyOf(name))
  return (host) => isAtPort(host) && isIP(host.name) !== 0 && range.check(host.name, familyOf(host.name))
}

/** Throws if a variable can't be used: to pass it over would send requests around the proxy. */
export function readProxies(env: NodeJS.ProcessEnv): ProxyFor {
  const [plain, secure] = [readProxy(env, 'HTTP_PROXY'), readProxy(env, 'HTTPS_PROXY')]
  if (!plain && !secure) return () => undefined
  const exemptions = ((env.no_proxy || env.NO_PROXY)?.toLowerCase().match(/[^\s,]+/g) ?? []).map(readExemption)
  return (origin) => {
    const host = hostOf(origin)
    if (exemptions.some((exempts) => exempts(host))) return undefined
    return host.isSecure ? secure : plain
  }
}
