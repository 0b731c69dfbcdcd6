import { spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { readFile } from 'node:fs/promises'
import { createServer } from 'node:https'
import { join } from 'node:path'
import { afterAll, expect, it, onTestFinished } from 'vitest'
import { removeFolder, temporaryFolder } from '../support/database.js'
import { startWith } from './own-process.js'
import { newRepository } from './repository.js'
import { ONCE } from './scheduling.js'

const folder = await temporaryFolder()
afterAll(() => removeFolder(folder))
const [key, cert] = [join(folder, 'key.pem'), join(folder, 'cert.pem')]
const REQUEST = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost'
const hasCertificate = spawnSync('openssl', [...REQUEST.split(' '), '-keyout', key, '-out', cert]).status === 0

it.runIf(hasCertificate)('sends webhooks and fetches with credentials over TLS', async () => {
  const { folder: repository, git, first } = newRepository(folder)
  git('update-server-info')
  // Plain files are enough for git's "dumb" protocol.
  const host = createServer({ key: await readFile(key), cert: await readFile(cert) }, async (request, response) => {
    if (request.url === '/hook') return response.end('secure')
    if (request.headers.authorization !== `Basic ${btoa('deploy:hunter2!')}`) {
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
  })
  const ended = async (target) =>
    user.until(await user.start(await user.create(target, ONCE)), { status: expect.stringMatching(/SUCCEEDED|FAILED/) })

  expect((await ended({ outbound: { url: `https://localhost:${port}/hook` } })).output.body).toBe('secure')
  expect((await ended({ outbound: { url: `https://127.0.0.1:${port}/hook` } })).error.message).toMatch(/CERT_ALTNAME/)

  const credentials = { right: 'deploy:hunter2%21@', wrong: 'deploy:hunter2@', partial: 'hunter2@', none: '' }
  const gitRemotes = Object.entries(credentials).map(([name, at]) => ({ name, url: `https://${at}localhost:${port}/` }))
  await user.node({ path: '/projects/default', gitRemotes })
  const runs = []
  for (const { name } of gitRemotes)
    runs.push(await ended({ change: { action: 'show', gitRemote: name, gitRev: 'main' } }))
  expect(runs.map((run) => run.error?.type ?? run.commitSha)).toEqual([first, 'GIT_ERROR', 'GIT_ERROR', 'GIT_ERROR'])
  expect(JSON.stringify([runs, real.output()])).not.toContain('hunter2')
})
