import { spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { readFile, writeFile } from 'node:fs/promises'
import { createServer } from 'node:https'
import { join } from 'node:path'
import { afterAll, expect, it, onTestFinished } from 'vitest'
import { newCertificate } from '../support/certificate.js'
import { removeFolder, temporaryFolder } from '../support/database.js'
import { startWith } from './own-process.js'
import { newRepository } from './repository.js'
import { ONCE } from './scheduling.js'

const folder = await temporaryFolder()
afterAll(() => removeFolder(folder))
const { key, cert } = newCertificate(folder, 'DNS:localhost') ?? {}

it.runIf(cert)('sends webhooks and fetches with credentials over TLS', async () => {
  const { folder: repository, git, first } = newRepository(folder)
  git('update-server-info')
  const [store, gitConfig] = [join(folder, 'credentials'), join(folder, 'gitconfig')]
  await writeFile(gitConfig, `[credential]\nhelper = store --file ${store}`)
  const accepted = ['deploy:hunter2!', 'hunter2token:', 'known:stored'].map((pair) => `Basic ${btoa(pair)}`)
  let processes = ''
  // Plain files are enough for git's "dumb" protocol.
  const host = createServer({ key: await readFile(key), cert: await readFile(cert) }, async (request, response) => {
    if (request.url === '/hook') return response.end('secure')
    if (!accepted.includes(request.headers.authorization)) {
      const listed = spawnSync('ps', ['-A', '-ww', '-o', 'args'], { encoding: 'utf8' }).stdout.split('\n')
      processes += listed.filter((line) => line.includes(`localhost:${port}`))
      return response.writeHead(401, { 'www-authenticate': 'Basic' }).end()
    }
    const file = await readFile(join(repository, '.git', request.url.split('?')[0])).catch(() => null)
    response.writeHead(file ? 200 : 404).end(file)
  })
  await once(host.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => host.close().closeAllConnections())
  const { port } = host.address()
  const { real, user } = await startWith(`{ show: { command: ['cat', '.git/config'] } }`, {
    NODE_EXTRA_CA_CERTS: cert,
    GIT_SSL_CAINFO: cert,
    GIT_CONFIG_GLOBAL: gitConfig,
  })
  const ended = async (target) =>
    user.until(await user.start(await user.create(target, ONCE)), { status: expect.stringMatching(/SUCCEEDED|FAILED/) })

  expect((await ended({ outbound: { url: `https://localhost:${port}/hook` } })).output.body).toBe('secure')
  // The first failure must not spoil the second request.
  for (let tries = 0; tries < 2; tries++)
    expect((await ended({ outbound: { url: `https://127.0.0.1:${port}/hook` } })).error.message).toMatch(/CERT_ALTNAME/)

  async function fetchedAs(credentials: string) {
    const gitRemotes = [{ name: 'origin', url: `https://${credentials}localhost:${port}/` }]
    await user.node({ path: '/projects/default', gitRemotes })
    const run = await ended({ change: { action: 'show', gitRemote: 'origin', gitRev: 'main' } })
    expect(JSON.stringify([run, real.output()])).not.toContain('hunter2')
    return run.error?.type ?? run.commitSha
  }
  const stored = `https://known:stored@localhost%3a${port}\n`
  await writeFile(store, stored)
  expect(await fetchedAs('deploy:hunter2@')).toBe('GIT_ERROR')
  for (const credentials of ['deploy:hunter2%21@', 'hunter2token@', 'known@', '']) {
    expect(await fetchedAs(credentials)).toBe(first)
  }
  expect(await readFile(store, 'utf8')).toBe(stored)
  await writeFile(store, '')
  for (const credentials of ['hunter2@', '']) expect(await fetchedAs(credentials)).toBe('GIT_ERROR')
  expect(processes).toContain('remote-https')
  expect(processes).not.toContain('hunter2')
})
