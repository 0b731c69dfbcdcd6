import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { createServer as createSecureServer } from 'node:https'
import { afterAll, expect, it } from 'vitest'
import { newCertificate } from '../support/certificate.js'
import { removeFolder, temporaryFolder } from '../support/database.js'
import { listening } from './listening.js'
import { startWith } from './own-process.js'
import { startProxy } from './proxy.js'
import { ONCE } from './scheduling.js'

const folder = await temporaryFolder()
afterAll(() => removeFolder(folder))
const { key, cert } = newCertificate(folder, 'DNS:localhost') ?? {}
const tls = cert && { key: readFileSync(key), cert: readFileSync(cert) }

function echo({ url, headers }, response) {
  response.writeContinue()
  response.end(JSON.stringify({ url, host: headers.host, leaked: 'proxy-authorization' in headers }))
}

const sent = async (user, url) =>
  user.until(await user.start(await user.create({ outbound: { url } }, ONCE)), {
    status: expect.stringMatching(/SUCCEEDED|FAILED/),
  })

it.runIf(cert)('sends through the proxies of the environment, but for NO_PROXY', async () => {
  const [plain, exempt] = [await listening(createServer(echo)), await listening(createServer(echo))]
  const secure = await listening(createSecureServer(tls, echo))
  const forHttp = await startProxy({ credentials: 'me:p@ss' })
  const forHttps = await startProxy({ credentials: 'you:word', tls })
  const { user } = await startWith('{}', {
    NODE_EXTRA_CA_CERTS: cert,
    HTTP_PROXY: `me:p%40ss@127.0.0.1:${forHttp.port}`,
    https_proxy: `https://you:word@localhost:${forHttps.port}`,
    NO_PROXY: `localhost:${exempt}`,
  })
  for (const origin of [`http://localhost:${plain}`, `https://localhost:${secure}`, `http://localhost:${exempt}`]) {
    const { output } = await sent(user, `${origin}/hook?a=1`)
    expect(output.body).toEqual({ url: '/hook?a=1', host: new URL(origin).host, leaked: false })
  }
  const member = await user.member('ann')
  for (const url of [`http://localhost:${plain}`, `https://localhost:${secure}`]) {
    expect((await sent(member, url)).error.type).toBe('ADDRESS_REFUSED')
  }
  expect(forHttp.asked).toEqual([`POST http://localhost:${plain}/hook?a=1`])
  expect(forHttps.asked).toEqual([`CONNECT localhost:${secure}`])
  expect((await sent(user, `https://127.0.0.1:${secure}`)).error.message).toMatch(/CERT_ALTNAME/)
})

it.runIf(cert)("tells of a proxy's refusal, without its password", async () => {
  const url = `https://localhost:${await listening(createSecureServer(tls, echo))}`
  const proxy = await startProxy({ credentials: 'me:right' })
  const { user } = await startWith('{}', { HTTPS_PROXY: `http://me:wrong@127.0.0.1:${proxy.port}` })
  expect((await sent(user, url)).error).toEqual({
    type: 'NETWORK_ERROR',
    message: `No answer came from ${url}: the proxy refused a tunnel with status 407.`,
  })
})

it('does not start with a proxy that it cannot use', async () => {
  const { port } = await startProxy()
  await expect(startWith('{}', { https_proxy: `socks5://127.0.0.1:${port}` })).rejects.toThrow(
    'https_proxy is not an http or https URL',
  )
})
