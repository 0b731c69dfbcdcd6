import { onTestFinished } from 'vitest'
import { startProxy } from '../../chaos/stage/proxy.mjs'

/** The failing proxy in front of a database, until the end of the test. */
export async function proxyTo(databaseUrl: string) {
  const url = new URL(databaseUrl)
  const port = Number(url.port || 5432)
  const proxy = await startProxy(() => port, url.hostname)
  url.host = `127.0.0.1:${proxy.port}`
  const cutAll = () => proxy.links().forEach((link) => link.cut())
  const hangAll = () => proxy.links().forEach((link) => link.hang())
  onTestFinished(() => {
    proxy.close()
    cutAll()
  })
  return { ...proxy, url: url.href, cutAll, hangAll }
}
