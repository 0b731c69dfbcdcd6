import { spawnSync } from 'node:child_process'
import { userInfo } from 'node:os'
import { basename } from 'node:path'
import { afterAll, expect, it } from 'vitest'
import { asSource } from '../../src/targets/change/sign-in.js'
import { newCertificate } from '../support/certificate.js'
import { removeFolder, temporaryFolder } from '../support/database.js'
import { hasSshd, startHttpsHost, startSshHost } from './git-hosts.js'
import { startWith } from './own-process.js'
import { startProxy } from './proxy.js'
import { newRepository } from './repository.js'
import { logOf, refusalOf } from './scheduling.js'

const folder = await temporaryFolder()
afterAll(() => removeFolder(folder))
const certificate = newCertificate(folder, 'DNS:localhost')
const remotesOf = (url) => ({ path: '/projects/default', gitRemotes: [{ name: 'origin', url }] })

/** Every secret here holds "hunter2", which must turn up in no run, log or file of the server. */
async function startFetching(env) {
  const { real, user } = await startWith(`{ show: { command: ['cat', 'README.md', '.git/config'] } }`, env)
  async function fetched(url, gitRev = 'main') {
    await user.node(remotesOf(url))
    const id = await user.start(await user.create({ change: { action: 'show', gitRemote: 'origin', gitRev } }))
    const run = await user.until(id, { status: expect.stringMatching(/SUCCEEDED|FAILED/) })
    expect(JSON.stringify([run, real.output()])).not.toContain('hunter2')
    expect(String(spawnSync('grep', ['-rl', 'hunter2', `${real.database.dataDir}/git`]).stdout)).toBe('')
    return run.error ? `${run.error.type} ${run.error.message}` : [run.commitSha, logOf(run)[0]]
  }
  return { user, fetched }
}

it.runIf(certificate)('fetches from a smart https host', async () => {
  const source = newRepository(folder, { 'README.md': 'first\n' })
  const awkward = ['me@example.com', `hunter2 /:@#?%$(x)'"\\é`]
  const port = await startHttpsHost(folder, certificate, ['git:hunter2', 'hunter2token:', awkward.join(':')])
  const proxy = await startProxy()
  const { fetched } = await startFetching({
    GIT_SSL_CAINFO: certificate.cert,
    HTTPS_PROXY: `http://127.0.0.1:${proxy.port}`,
  })
  const url = (credentials, path = basename(source.folder)) => `https://${credentials}localhost:${port}/${path}`

  expect(await fetched(url('git:hunter2wrong@'))).toMatch(/^GIT_ERROR .*Authentication failed/)
  expect(await fetched(url(''))).toMatch(/^GIT_ERROR .*could not read Username/)
  for (const credentials of ['git:hunter2@', 'hunter2token@', `${awkward.map(encodeURIComponent).join(':')}@`]) {
    expect(await fetched(url(credentials))).toEqual([source.first, 'first'])
  }
  const second = source.commit({ 'README.md': 'second\n' })
  expect(await fetched(url('git:hunter2@'), 'HEAD')).toEqual([second, 'second'])
  expect(await fetched(url('git:hunter2@', `moved/${basename(source.folder)}`))).toEqual([second, 'second'])
  // The copy that others' credentials have filled is not for these.
  expect(await fetched(url('git:hunter2wrong@'), second)).toMatch(/^GIT_ERROR .*Authentication failed/)
  expect(await fetched(url('git:hunter2@', 'site.git'))).toMatch(/^GIT_ERROR .*\/site\.git\/' not found/)
  expect(await fetched(url('git:hunter2@').replace('localhost', '127.0.0.1'))).toMatch(/^GIT_ERROR .*certificate/)
  expect(proxy.asked).toContain(`CONNECT localhost:${port}`)
})

it.runIf(hasSshd)('fetches from an ssh host, and never waits at a prompt', async () => {
  const source = newRepository(folder, { 'README.md': 'first\n' })
  const host = await startSshHost(folder)
  const { user, fetched } = await startFetching({ GIT_SSH_COMMAND: host.command })
  const { username } = userInfo()
  const url = `ssh://${username}@127.0.0.1:${host.port}${source.folder}`

  host.configure('good')
  expect(await fetched(url)).toEqual([source.first, 'first'])
  const second = source.commit({ 'README.md': 'second\n' })
  expect(await fetched(url, 'HEAD')).toEqual([second, 'second'])
  expect(await fetched(`${username}@127.0.0.1:${source.folder}`)).toEqual([second, 'second'])
  expect(await fetched(`${url}-absent`)).toMatch(/^GIT_ERROR .*does not appear to be a git repository/s)
  for (const identity of ['other', 'locked']) {
    host.configure(identity)
    expect(await fetched(url)).toMatch(/^GIT_ERROR .*Permission denied/s)
  }
  for (const hostKey of [null, 'other']) {
    host.configure('good', hostKey)
    expect(await fetched(url)).toMatch(/^GIT_ERROR .*Host key verification failed/s)
  }

  // git would give it to ssh as part of the user's name, for the process list and the host's log.
  const withPassword = url.replace('@', ':hunter2@')
  expect(refusalOf(await user.attempt.node(remotesOf(withPassword))).message).toMatch(/^ssh signs in with a key/)
  expect(asSource(withPassword)).toEqual({ settings: { 'remote.source.url': url } })
})
