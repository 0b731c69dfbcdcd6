import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, it, onTestFinished } from 'vitest'
import { BIN } from '../support/process.js'
import { startTestServer } from '../support/server.js'
import { newRepository } from './repository.js'
import { logOf, schedulingOn } from './scheduling.js'

async function startExample(name) {
  const folder = join(import.meta.dirname, '../../examples', name)
  const config = join(folder, 'punctual.config.js')
  const server = await startTestServer({ config: existsSync(config) ? config : {} })
  onTestFinished(() => server.close())
  const admin = schedulingOn(server)
  const env = { PUNCTUAL_URL: server.url, PUNCTUAL_TOKEN: server.token }
  return {
    folder,
    server,
    env,
    punctual: (...args) => execa(process.execPath, [BIN, ...args], { env }),
    setUp: (...args) => execa(process.execPath, [join(folder, 'setup.js'), ...args], { env }),
    runs: async () => admin.runsOf((await admin.query('{ scheduledActivities { nodes { id } } }')).nodes[0]),
    titles: async () => (await admin.query('{ notifications { nodes { title } } }')).nodes.map(({ title }) => title),
  }
}

it('nightly-report adds up the orders at half past two in Berlin', async () => {
  const { folder, server, punctual, runs, titles } = await startExample('nightly-report')
  await punctual('apply', join(folder, 'punctual.yaml'))
  const asOf = '2030-01-07T01:30:00.000Z'
  await server.setTime(asOf)
  expect(await runs()).toMatchObject([{ output: { asOf, cents: { north: 5250, south: 990 } } }])
  expect(await titles()).toHaveLength(1)
})

it('deploy-on-commit deploys each commit that changes more than Markdown', async () => {
  const { server, setUp, runs } = await startExample('deploy-on-commit')
  const { folder, commit } = newRepository(server.database.dataDir)
  await setUp(folder)
  for (const file of ['index.html', 'NOTES.md', 'style.css']) {
    commit({ [file]: 'text' })
    await server.advance(60_000)
  }
  expect((await runs()).map((run) => [run.reason ?? logOf(run)[0], run.output])).toEqual([
    ['Deploying: style.css', { files: 4 }],
    ['NO_NEW_COMMITS', null],
    ['Deploying: index.html', { files: 2 }],
  ])
})

it('release deploys a commit once it is approved, and rolls back one that fails its check', async () => {
  const { server, setUp, punctual, titles } = await startExample('release')
  const { folder, commit } = newRepository(server.database.dataDir)
  await setUp(folder)
  const admin = schedulingOn(server)
  async function release(file, answer) {
    commit({ [file]: 'text' })
    await server.advance(60_000)
    const [{ id, title }] = (await admin.query('{ approvals { nodes { id title } } }')).nodes
    const { stdout } = await punctual(answer, id, '--note', 'As agreed')
    expect(stdout).toBe(`${answer === 'deny' ? 'Denied' : 'Approved'}: ${title}`)
    await server.idle()
    const run = await admin.read((await admin.query(`{ run(id: "${id}") { parent { id } } }`)).parent.id)
    return run.children.nodes.map(({ stepId, status }) => `${stepId} ${status}`).join(', ')
  }
  expect(await release('index.html', 'approve')).toMatch(/check FAILED, rollback SUCCEEDED, warn SUCCEEDED$/)
  expect((await titles())[0]).toMatch(/^\w{7} failed its check, and was rolled back$/)
  expect(await release('style.css', 'deny')).toBe('approve FAILED')
  expect(await release('LICENSE', 'approve')).toMatch(/check SUCCEEDED, rollback SKIPPED, warn SKIPPED$/)
  commit({ 'about.html': 'text' })
  await server.advance(60_000)
  expect((await punctual('approvals')).stdout).toMatch(/^APPROVAL +REQUESTED +EXPIRES +TITLE\n.* Release \w{7}\?$/)
})

it('fan-out-workflow invoices each paying customer', async () => {
  const { server, setUp, runs, titles } = await startExample('fan-out-workflow')
  await setUp()
  await server.setTime('2030-02-01T06:00:00Z')
  await server.advance(2000)
  expect(await runs()).toMatchObject([{ status: 'SUCCEEDED', children: { totalCount: 2 } }])
  expect((await titles()).sort()).toEqual(['Shop A owes 48', 'Shop B owes 132'])
})

it('remote-worker counts primes in a process of its own, and stops on SIGTERM', async () => {
  const { folder, env, punctual } = await startExample('remote-worker')
  const worker = execa(process.execPath, [join(folder, 'worker.js')], { env, reject: false })
  onTestFinished(() => void worker.kill('SIGKILL'))
  await once(worker.stdout, 'data')
  await punctual('apply', join(folder, 'punctual.yaml'))
  const { stdout, stderr } = await punctual('run', 'count-primes', '--wait', '--json')
  expect(JSON.parse(stdout)).toMatchObject({ status: 'SUCCEEDED', output: { primes: 78_498 } })
  expect(stderr).toBe('Counting the primes below 1000000')
  worker.kill()
  expect((await worker).exitCode).toBe(0)
})
