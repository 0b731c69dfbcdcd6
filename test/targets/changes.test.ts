import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, describe, expect, it, onTestFinished, vi } from 'vitest'
import { hideCredentials, scrubbed, withoutCredentials } from '../../src/catalog/git-remotes.js'
import { RemoteCache } from '../../src/targets/change/remote-cache.js'
import { removeFolder, temporaryFolder } from '../support/database.js'
import { startReceiver } from '../support/receiver.js'
import { startTestServer } from '../support/server.js'
import { runningDatabase } from '../support/warm-database.js'
import { newRepository } from './repository.js'
import { logOf, refusalOf, schedulingOn } from './scheduling.js'

const parent = await temporaryFolder()
const inputSchema = { properties: { overrides: { properties: { replicas: { type: 'integer' } } } } }
const server = await startTestServer({
  config: {
    actions: {
      deploy: { command: ['sh', 'deploy.sh'] },
      read: {
        handler: (input, ctx) => ({ input, readme: readFileSync(join(ctx.checkoutDir, 'README.md'), 'utf8') }),
        inputSchema,
      },
    },
  },
})
afterAll(() => server.close().then(() => removeFolder(parent)))
const admin = schedulingOn(server)
const inData = (...path) => join(server.database.dataDir, ...path)
let projects = 0

async function project(script = 'true', remoteUrl?) {
  const repository = newRepository(parent, { 'README.md': 'first', 'deploy.sh': script })
  const path = `/projects/p${projects++}`
  await admin.node({ path, gitRemotes: [{ name: 'origin', url: remoteUrl ?? repository.url }] })
  const targetOf = (change) => ({ change: { action: 'deploy', gitRemote: 'origin', gitRev: 'main', ...change } })
  const create = (change = {}, more = {}) => admin.create(targetOf(change), { nodePath: path, ...more })
  return {
    ...repository,
    path,
    targetOf,
    create,
    run: async (change?, more?) => admin.fire(await create(change, more)),
  }
}

describe('a change', () => {
  it('runs a command in a private checkout, which is removed afterwards', async () => {
    const { path, first, url, run } = await project('pwd; git rev-parse HEAD; git remote get-url origin; touch x; cat')
    const nodePath = `${path}/environments/dev`
    await admin.node({ path: nodePath })
    const done = await run({ overrides: { by: '{{ activity.key }}' } }, { nodePath, key: 'k', metadata: { a: 1 } })
    expect(done).toMatchObject({ status: 'SUCCEEDED', commitSha: first })
    expect(done.output).toEqual({ nodePath, commitSha: first, overrides: { by: 'k' }, metadata: { a: 1 } })
    const [folder, head, origin] = logOf(done)
    expect([existsSync(folder), head, origin]).toEqual([false, first, url])
  })

  it('resolves branches, tags, commits and HEAD when it fires', async () => {
    const { first, git, commit, run } = await project()
    await run()
    git('tag', '--annotate', '--message=v1', 'v1')
    const second = commit({ 'README.md': 'second' })
    const expected = {
      main: second,
      HEAD: second,
      'HEAD~1': first,
      '@~': first,
      v1: first,
      [first.slice(0, 10)]: first,
    }
    for (const [gitRev, commitSha] of Object.entries(expected)) {
      const readme = commitSha === first ? 'first' : 'second'
      expect(await run({ action: 'read', gitRev })).toMatchObject({ commitSha, output: { readme } })
    }
  })

  it('works where the default branch has no commit, and forgets a branch that was deleted', async () => {
    const { git, run } = await project()
    git('symbolic-ref', 'HEAD', 'refs/heads/unborn')
    expect((await run()).status).toBe('SUCCEEDED')
    git('branch', '--move', 'main', 'trunk')
    expect(await run()).toMatchObject({ status: 'FAILED', attempt: 1, error: { type: 'UNKNOWN_REVISION' } })
  })

  it('works on a remote that is shallow', async () => {
    const source = newRepository(parent, { 'deploy.sh': 'true' })
    const commitSha = source.commit({ a: '1' })
    const shallow = `${source.folder}-shallow`
    source.git('clone', '--depth=1', source.url, shallow)
    const { run } = await project('', shallow)
    expect(await run()).toMatchObject({ status: 'SUCCEEDED', commitSha })
    source.git('-C', shallow, 'switch', '--detach')
    source.git('-C', shallow, 'commit', '--allow-empty', '--message=on no branch')
    const head = source.git('-C', shallow, 'rev-parse', 'HEAD')
    expect(await run({ gitRev: 'HEAD' })).toMatchObject({ status: 'SUCCEEDED', commitSha: head })
  })

  it('works on a remote that is empty at first, and names its commits by SHA-256', async () => {
    vi.stubEnv('GIT_DEFAULT_HASH', 'sha256')
    const source = newRepository(parent, { 'deploy.sh': 'true' })
    const remote = `${source.folder}-remote`
    source.git('init', '--bare', remote)
    vi.unstubAllEnvs()
    const { run } = await project('', remote)
    expect((await run()).error.type).toBe('UNKNOWN_REVISION')
    source.git('push', remote, 'main')
    expect(await run()).toMatchObject({ status: 'SUCCEEDED', commitSha: expect.stringMatching(/^\w{64}$/) })
  })

  it.each([
    { GIT_DEFAULT_HASH: 'sha256' },
    { GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'safe.bareRepository', GIT_CONFIG_VALUE_0: 'explicit' },
    { GIT_LITERAL_PATHSPECS: '1' },
  ])("is not put out by %j in the server's environment", async (variables) => {
    const { create, commit } = await project()
    const activity = await create({ newCommitsOnly: true, commitFilter: ['src/**'] })
    onTestFinished(() => void vi.unstubAllEnvs())
    for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value)
    expect((await admin.fire(activity)).status).toBe('SUCCEEDED')
    const commitSha = commit({ 'src/a': '1' })
    expect(await admin.fire(activity)).toMatchObject({ status: 'SUCCEEDED', commitSha })
  })

  it('never takes a repository around the data folder for a damaged cache', async () => {
    const around = newRepository(parent)
    around.git('branch', 'unpushed')
    around.git('switch', '--detach')
    const branches = around.git('for-each-ref')
    const caches = join(around.folder, '.punctual/git')
    const cache = new RemoteCache(caches, newRepository(parent, { other: '1' }).url)
    const { signal } = new AbortController()
    await cache.fetch(signal)
    rmSync(join(caches, readdirSync(caches)[0], 'HEAD'))
    await expect(cache.fetch(signal)).rejects.toThrow('not a git repository')
    expect(around.git('for-each-ref')).toBe(branches)
  })

  it('treats a revision that looks like an option or a range as text', async () => {
    const { run } = await project()
    const marker = join(parent, 'marker')
    for (const gitRev of [`--upload-pack=touch ${marker}`, `--output=${marker}`, '--all', '^main', 'main..main']) {
      expect((await run({ gitRev })).error).toEqual({ type: 'UNKNOWN_REVISION', message: expect.any(String) })
    }
    expect(existsSync(marker)).toBe(false)
  })

  it('retries at the commit that it began with', async () => {
    const { first, commit, run } = await project('cat README.md; test "$PUNCTUAL_ATTEMPT" = 2')
    const { id } = await run({}, { execution: { retryPolicy: { maximumAttempts: 2 } } })
    commit({ 'README.md': 'second' })
    await server.advance(2000)
    const done = await admin.read(id)
    expect([done.status, done.commitSha, logOf(done)]).toEqual(['SUCCEEDED', first, ['first', 'first']])
  })

  it('shares one cache among the activities of a remote, and recovers from a stale lock in it', async () => {
    const { create, commit, run } = await project()
    const before = existsSync(inData('git')) ? readdirSync(inData('git')) : []
    const runAt = new Date(server.clock.now() + 1000).toISOString()
    const activities = await Promise.all([1, 2, 3, 4].map(() => create({}, { schedule: { runAt } })))
    await server.advance(1000)
    for (const activity of activities) expect(await admin.runsOf(activity)).toMatchObject([{ status: 'SUCCEEDED' }])
    const added = readdirSync(inData('git')).filter((name) => !before.includes(name))
    expect([added.length, readdirSync(inData('checkouts'))]).toEqual([1, []])

    const lock = inData('git', added[0], 'refs/heads/main.lock')
    writeFileSync(lock, '')
    utimesSync(lock, 0, 0)
    const commitSha = commit({ a: '1' })
    expect(await run()).toMatchObject({ status: 'SUCCEEDED', commitSha })
  })

  it('hands a remote action the resolved commit', async () => {
    const { first, path, create } = await project()
    await admin.action({ code: 'remote.deploy' })
    const id = await admin.start(await create({ action: 'remote.deploy' }))
    const { claimed } = await admin.query(`mutation {
      claimRuns(actions: ["remote.deploy"], wait: "30s") { claimed { lease run { id input commitSha attempt } } } }`)
    const input = { nodePath: path, commitSha: first, overrides: null, metadata: null }
    expect(claimed).toMatchObject([{ run: { id, input, commitSha: first, attempt: 1 } }])
    await admin.query(
      'mutation ($lease: String!) { finishRun(lease: $lease, result: { succeeded: {} }) { run { id } } }',
      {
        lease: claimed[0].lease,
      },
    )
    expect((await admin.read(id)).status).toBe('SUCCEEDED')
  })

  it.each([
    [{ gitRemote: 'upstream' }, 'gitRemote'],
    [{ gitRev: ' ' }, 'gitRev'],
    [{ action: 'cron.x' }, 'action'],
    [{ commitFilter: ['src/**'] }, 'commitFilter'],
    [{ newCommitsOnly: true, commitFilter: ['../x'] }, 'commitFilter.0'],
    [{ action: 'read', overrides: { replicas: 'two' } }, 'overrides'],
  ])('is refused when saved with %j', async (change, field) => {
    const { path, targetOf } = await project()
    const refusal = refusalOf(await admin.attempt.create(targetOf(change), { nodePath: path }))
    expect(refusal.field).toBe(`input.target.change.${field}`)
  })

  it('is rejected once its remote has gone', async () => {
    const { path, create } = await project()
    const activity = await create()
    await admin.node({ path, gitRemotes: null })
    expect(await admin.fire(activity)).toMatchObject({ status: 'REJECTED', reason: 'INVALID_TARGET' })
  })

  it('has its leftovers removed when a server starts', async () => {
    const database = await runningDatabase()
    const [dead, alive] = [2 ** 30, process.ppid].map((pid) => join(database.dataDir, 'checkouts', `${pid}-abc`))
    for (const folder of [dead, alive]) mkdirSync(join(folder, 'src'), { recursive: true })
    await (await startTestServer({ database })).close()
    expect([dead, alive].map(existsSync)).toEqual([false, true])
  })
})

describe('newCommitsOnly', () => {
  const outcomeOf = async (activity) => {
    const run = await admin.fire(activity)
    return run.status === 'SUCCEEDED' ? run.commitSha : (run.reason ?? run.status)
  }

  it('compares with the last commit that succeeded', async () => {
    const { first, commit, create } = await project()
    const activity = await create({ newCommitsOnly: true })
    expect([await outcomeOf(activity), await outcomeOf(activity)]).toEqual([first, 'NO_NEW_COMMITS'])
    commit({ 'deploy.sh': 'false' })
    expect([await outcomeOf(activity), await outcomeOf(activity)]).toEqual(['FAILED', 'FAILED'])
    commit({ 'deploy.sh': 'true' })
    const latest = commit({ a: '1' })
    expect([await outcomeOf(activity), await outcomeOf(activity)]).toEqual([latest, 'NO_NEW_COMMITS'])
  })

  it('counts only the commits that touch the filter, but runs after a force-push', async () => {
    const { first, git, commit, create } = await project()
    const activity = await create({ newCommitsOnly: true, commitFilter: ['./src/**', '*.json', '!**/*.md'] })
    expect(await outcomeOf(activity)).toBe(first)
    git('branch', 'docs')
    commit({ 'docs/a.json': '1', 'src/notes.md': '1' })
    expect(await outcomeOf(activity)).toBe('NO_NEW_COMMITS')
    commit({ 'src/deep/a.ts': '1' })
    const latest = commit({ 'docs/b': '1' })
    expect(await outcomeOf(activity)).toBe(latest)

    git('switch', 'docs')
    commit({ 'docs/c': '1' })
    git('switch', 'main')
    git('merge', '--no-edit', 'docs')
    expect(await outcomeOf(activity)).toBe('NO_NEW_COMMITS')

    git('reset', '--hard', first)
    expect(await outcomeOf(activity)).toBe(first)
  })

  it('counts a merge that drops what the last commit changed', async () => {
    const { git, commit, create } = await project()
    const activity = await create({ newCommitsOnly: true, commitFilter: ['src/**'] })
    git('branch', 'other')
    const last = commit({ 'src/a.ts': '1' })
    expect(await outcomeOf(activity)).toBe(last)
    git('switch', 'other')
    commit({ 'docs/a': '1' })
    git('merge', '--strategy=ours', '--no-edit', 'main')
    git('branch', '--force', 'main')
    expect(await outcomeOf(activity)).toBe(git('rev-parse', 'main'))
  })
})

describe("a remote's URL", () => {
  it.each(['--upload-pack=x', 'ext::sh -c x', 'http://example.invalid/r', 'ssh://-oProxyCommand=x/r', '../r', '/a\nb'])(
    'is not %j',
    async (url) => {
      const refusal = refusalOf(
        await admin.attempt.node({ path: '/projects/x', gitRemotes: [{ name: 'origin', url }] }),
      )
      expect(refusal.field).toBe('input.gitRemotes.0.url')
    },
  )

  it.each([
    ['https://token@host/r', 'https://***@host/r', 'https://host/r'],
    ['https://me:p@ss@host/r@1', 'https://***@host/r@1', 'https://host/r@1'],
    ['ssh://git:pass@host/r', 'ssh://git:***@host/r', 'ssh://git@host/r'],
    ['ssh://git@host:22/r', 'ssh://git@host:22/r', 'ssh://git@host:22/r'],
    ['git@host:r.git', 'git@host:r.git', 'git@host:r.git'],
  ])('%s reads back as %s', (url, hidden, bare) => {
    expect([hideCredentials(url), withoutCredentials(url)]).toEqual([hidden, bare])
  })

  it("is taken out of git's words, also where git decodes it", () => {
    expect(scrubbed('no access for a+b%21c or a+b!c', 'https://a+b%21c@host/r')).toBe('no access for *** or ***')
  })

  it('keeps its credentials out of errors, logs, the audit log and its definition', async () => {
    // It speaks no TLS, so the fetch fails.
    const receiver = await startReceiver()
    onTestFinished(() => receiver.close())
    const url = `${receiver.url.replace('http://', 'https://deploy:hunter2@')}/r.git`
    const { path, run } = await project('true', url)
    const { definition } = await admin.node({ path })
    await admin.node(definition)
    expect(server.app.configCache.nodes.get(path).gitRemotes).toEqual([{ name: 'origin', url }])
    const failed = await run()
    expect(failed.error).toEqual({ type: 'GIT_ERROR', message: expect.stringContaining('127.0.0.1') })
    const audit = await admin.query('{ auditLog { nodes { changes } } }')
    expect(JSON.stringify([definition, failed, audit, server.logs])).not.toContain('hunter2')
    const moved = [{ name: 'origin', url: 'https://***@example.invalid/r.git' }]
    expect(refusalOf(await admin.attempt.node({ path, gitRemotes: moved })).message).toMatch(/Give them again/)
  })
})
