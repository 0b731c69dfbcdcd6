import { mkdir, readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, it, onTestFinished, vi } from 'vitest'
import { heard, PATIENT, terminal } from '../cli/punctual.js'
import { startTestServer } from '../support/server.js'
import { logOf, schedulingOn } from './scheduling.js'

const SCRIPT = 'set -e; echo one > /dev/stderr; echo two > /dev/stderr; echo three > /dev/stdout; cat /dev/stdin'
const actions = {
  paths: { command: ['sh', '-c', SCRIPT] },
  long: { command: ['echo', '{"id": 1234567890123456789, "n": 12}'] },
  absent: { command: ['./no-such-program'] },
}
const call = (action, input?) => ({ actionCall: { action, input } })

async function serving(options) {
  const server = await startTestServer(options)
  onTestFinished(() => server.close())
  return { server, admin: schedulingOn(server) }
}

async function checkCommands(admin) {
  const ended = async (target) => admin.until(await admin.start(await admin.create(target)), { status: 'SUCCEEDED' })
  const run = await ended(call('paths', { a: 'é' }))
  expect([run.output, logOf(run).sort()]).toEqual([{ a: 'é' }, ['one', 'three', 'two', '{"a":"é"}']])
  expect((await ended(call('long'))).output).toEqual({ id: '1234567890123456789', n: 12 })
}

it("lets a server's command open its streams by path, and keeps its long integers", async () => {
  await checkCommands((await serving({ config: { actions } })).admin)
})

it("does the same for a worker's command", async () => {
  const { server, admin } = await serving({ realClock: true })
  const { punctual, write } = await terminal(server)
  await write('punctual.config.mjs', `export default ${JSON.stringify({ actions })}`)
  await expect.poll(heard(punctual('worker').stderr), PATIENT).toContain('Working on')
  await checkCommands(admin)
})

it('leaves no file and no descriptor behind, and names a temporary folder that is missing', async () => {
  const { server, admin } = await serving({ config: { actions } })
  const folder = join(server.database.dataDir, 'tmp')
  vi.stubEnv('TMPDIR', folder)
  onTestFinished(() => void vi.unstubAllEnvs())
  expect((await admin.run(call('long'))).error.message).toMatch(/pipes could not be made \(ENOENT\).*TMPDIR/)
  await mkdir(folder)
  const before = (await readdir('/dev/fd')).length
  for (let count = 0; count < 20; count++) for (const action of ['long', 'absent']) await admin.run(call(action))
  expect(await readdir(folder)).toEqual([])
  // The server may have opened more connections to its database.
  expect((await readdir('/dev/fd')).length).toBeLessThan(before + 20)
})
