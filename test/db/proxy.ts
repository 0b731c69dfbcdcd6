import { once } from 'node:events'
import { connect, createServer, type AddressInfo, type Socket } from 'node:net'
import { onTestFinished } from 'vitest'

interface Link {
  client: Socket
  server: Socket
  /** Passes nothing more in either direction, not even a close. */
  frozen: boolean
  cutAtReply: boolean
}

/** A TCP proxy in front of the test's PostgreSQL, which can fail as networks do. */
export async function startProxy(databaseUrl: string) {
  const target = new URL(databaseUrl)
  const links = new Set<Link>()
  const cut = ({ client, server }: Link) => [client, server].forEach((socket) => socket.destroy())
  const proxy = {
    url: '',
    /** What becomes of new connections. */
    admits: 'pass' as 'pass' | 'refuse' | 'hang',
    /** Sees what clients send, before it is passed on. */
    onSend: undefined as ((text: string, link: Link) => void) | undefined,
    cutAll: () => links.forEach(cut),
    freezeAll: () => links.forEach((link) => (link.frozen = true)),
  }
  const listener = createServer({ noDelay: true }, (client) => {
    if (proxy.admits === 'refuse') return void client.destroy()
    const server = connect({ host: target.hostname, port: Number(target.port || 5432), noDelay: true })
    const link = { client, server, frozen: proxy.admits === 'hang', cutAtReply: false }
    links.add(link)
    client.on('data', (bytes) => {
      proxy.onSend?.(bytes.toString('latin1'), link)
      if (!link.frozen) server.write(bytes)
    })
    server.on('data', (bytes) => (link.cutAtReply ? cut(link) : link.frozen || client.write(bytes)))
    for (const socket of [client, server]) socket.on('error', () => {}).on('close', () => link.frozen || cut(link))
  })
  await once(listener.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => {
    listener.close()
    proxy.cutAll()
  })
  const url = new URL(target)
  url.host = `127.0.0.1:${(listener.address() as AddressInfo).port}`
  proxy.url = url.href
  return proxy
}
