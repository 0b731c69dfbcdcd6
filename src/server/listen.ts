import { once } from 'node:events'
import { type AddressInfo, createServer, isIPv6, type Server } from 'node:net'
import { errorCode, reasonOf } from '../db/errors.js'

interface Address {
  host: string
  port: number
}

const CURES: Record<string, string> = {
  EADDRINUSE: 'another program is using that port. Stop it, or set PORT to a free one.',
  EACCES: 'this user may not use that port. Set PORT to 1024 or above.',
  EADDRNOTAVAIL: 'that is not an address of this machine. Set HOST to one that is, or to 0.0.0.0 for all.',
  ENOTFOUND: 'that name has no address. Set HOST to an address of this machine.',
}

/** Resolves to the URL at which this machine reaches the server. */
export async function listen(server: Server, { host, port }: Address): Promise<string> {
  try {
    await once(server.listen({ host, port, backlog: 4096 }), 'listening')
  } catch (cause) {
    throw new Error(`Cannot listen on ${host}:${port}: ${CURES[errorCode(cause) ?? ''] ?? reasonOf(cause)}`, { cause })
  }
  const reachable = host === '0.0.0.0' || host === '::' ? '127.0.0.1' : host
  return `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${(server.address() as AddressInfo).port}`
}

/** Fails as `listen` would. */
export async function checkAddress(address: Address): Promise<void> {
  const probe = createServer((socket) => socket.destroy())
  await listen(probe, address)
  await once(probe.close(), 'close')
}
