import { fork } from 'node:child_process'
import { once } from 'node:events'
import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, it, onTestFinished } from 'vitest'
import { createPunctual } from '../../src/app/index.js'
import { defineAction } from '../../src/index.js'
import { administer, freshDatabase, migratedDatabase, postgresUrl } from '../support/database.js'

const HOST = `
  import { defineAction } from 'punctual'
  import { createPunctual } from 'punctual/app'
  const events = ['SIGINT', 'SIGTERM', 'uncaughtException', 'unhandledRejection']
  let action
  const ran = new Promise((handler) => (action = defineAction({ code: 'ring', handler })))
  const punctual = await createPunctual({ actions: [action], ...JSON.parse(process.argv[1]) })
  await punctual.schedule(action, 'far', { in: '3d' })
  await punctual.schedule(action, 'now', { in: '0s' })
  const facts = { input: await ran, url: punctual.url, listeners: events.map((name) => process.listenerCount(name)) }
  facts.listens = process.getActiveResourcesInfo().includes('TCPServerWrap')
  await punctual.stop()
  console.log(JSON.stringify(facts))`

it('takes no port, signal, handler or output of its host, which exits by itself after stop()', async () => {
  const { url, dataDir, drop } = await migratedDatabase()
  onTestFinished(drop)
  const env = { PORT: 'of the host', DATABASE_URL: 'of the host' }
  const options = JSON.stringify({ databaseUrl: url, dataDir })
  const { stdout, stderr } = await execa(process.execPath, ['--input-type=module', '-e', HOST, options], { env })
  expect(JSON.parse(stdout)).toEqual({ input: 'now', listeners: [0, 0, 0, 0], listens: false })
  expect(stderr).toBe('')
  expect(await readdir(dataDir)).not.toContain('server.json')
})

it.each([
  [{ databaseURL: 'postgres://' }, /no option `databaseURL`/],
  [{ databaseUrl: 'mysql://db' }, /^`databaseUrl` is wrong: Write it like postgres:/],
  [{ schema: 'My Jobs' }, /^`schema` \(PUNCTUAL_SCHEMA\) is wrong/],
  [{ port: 70_000 }, /^`port` is wrong/],
  [{ actions: [() => {}] }, /^actions\.0: .*defineAction/],
  [{ actions: Array(2).fill(defineAction({ code: 'a', handler() {} })) }, /"a" is in the list twice/],
  [{ actions: [defineAction({ code: 'a', input: { type: 'object' }, handler() {} })] }, /goes in `inputSchema`/],
])('refuses the options %o', (options, message) => expect(createPunctual(options)).rejects.toThrow(message))

it.runIf(postgresUrl)('fires what was committed and nothing else, through kill -9', async () => {
  const { url, drop } = await freshDatabase()
  onTestFinished(drop)
  await administer(url, 'create table fired (text text)')
  async function startHost() {
    const child = fork(join(import.meta.dirname, 'host.mjs'), [url], { env: { PUNCTUAL_LEASE: '2s' }, execArgv: [] })
    const exited = once(child, 'exit')
    onTestFinished(() => child.kill('SIGKILL') && exited)
    await once(child, 'message')
    return (order) => (child.send(order), order.end === 'commit' ? exited : once(child, 'message'))
  }
  const order = await startHost()
  await order({ text: 'rolled back', end: 'rollback' })
  await order({ text: 'open at the kill' })
  expect(await order({ text: 'committed at the kill', end: 'commit' })).toEqual([null, 'SIGKILL'])
  await administer(url, `select jobs.schedule_action('note', '"committed with no server"', '{"in": "0s"}')`)

  await startHost()
  const left = 'select from jobs.stored_call union all select from jobs.activity where deleted_at is null'
  await expect.poll(() => administer(url, left), { timeout: 45_000 }).toEqual([])
  expect(await administer(url, 'select distinct text from fired order by 1')).toEqual([
    { text: 'committed at the kill' },
    { text: 'committed with no server' },
  ])
})
