// Work whose documents add up to more than the heap, on a real server that has 400 MB of it.
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { migratedDatabase } from '../support/database.js'
import { startServerProcess } from '../support/process.js'
import { call, operationsOf } from '../support/scheduler.js'

const LARGE = 'x'.repeat(240_000)
const SLOW = 300_000
const CONFIG = `export default { actions: {
  length: async (input) => JSON.stringify(input).length,
  many: async () => Array.from({ length: 2000 }, (_, n) => n),
  large: async (n) => Buffer.alloc(240_000, 'x').toString(),
} }`

async function smallServer() {
  const database = await migratedDatabase()
  const PUNCTUAL_CONFIG = join(database.dataDir, 'config.mjs')
  await writeFile(PUNCTUAL_CONFIG, CONFIG)
  const server = await startServerProcess({
    database,
    env: { PUNCTUAL_CONFIG, NODE_OPTIONS: '--max-old-space-size=400' },
  })
  onTestFinished(async () => {
    await server.close()
    await database.drop()
    expect(server.output().stderr).not.toContain('"level":50')
  })
  const s = operationsOf(server)
  const count = async (statuses) =>
    (
      await server.gql('query ($statuses: [RunStatus!]) { runs(filter: { statuses: $statuses }) { totalCount } }', {
        statuses,
      })
    ).runs.totalCount
  return {
    ...s,
    gql: server.gql,
    reaches: (status, wanted) => expect.poll(() => count([status]), { timeout: SLOW, interval: 250 }).toBe(wanted),
    publish: (source, payload) =>
      s.must('publishEvent', { input: { projectCode: 'default', source, sourceEventId: '1', payload } }),
  }
}

it.each([
  ['is its input', undefined, 240_011],
  ['is filled into a template', { copy: '{{ event.payload.text }}' }, 240_011],
])(
  'fires 2,000 triggers for one event whose large payload %s',
  async (_, input, length) => {
    const s = await smallServer()
    const trigger = { schedule: { onEvent: { source: 'big' } }, target: call('length', input) }
    for (let part = 0; part < 4; part++)
      await s.apply(Array.from({ length: 500 }, (_, n) => ({ key: `${part} ${n}`, ...trigger })))
    await s.publish('big', { text: LARGE })
    await s.reaches('SUCCEEDED', 2000)
    expect(new Set((await s.runs(undefined, 'output')).map(({ output }) => output))).toEqual(new Set([length]))
  },
  SLOW,
)

it(
  'fans out to 2,000 workflows whose steps have large outputs and inputs',
  async () => {
    const s = await smallServer()
    const steps = [
      { id: 'make', target: call('large') },
      { id: 'use', target: call('length', '{{ steps.make.output }}') },
    ]
    await s.must('publishWorkflow', { input: { code: 'pair', steps } })
    await s.create({
      schedule: { onEvent: { source: 'go' } },
      target: { workflow: { code: 'pair', inputsFrom: 'many' } },
    })
    await s.publish('go', null)
    await s.reaches('SUCCEEDED', 1)
  },
  SLOW,
)

it(
  'keeps the large input of a run that is locked, retried and claimed again',
  async () => {
    const s = await smallServer()
    await s.must('registerAction', { input: { code: 'remote' } })
    const execution = { retryPolicy: { initialInterval: '1ms' } }
    const { id } = await s.create({ schedule: { onEvent: { source: 'none' } }, target: call('remote'), execution })
    await s.runNow(id, { input: LARGE })
    for (const attempt of [1, 2]) {
      const [{ lease, run }] = (await s.must('claim', { actions: ['remote'], wait: '30s' })).claimed
      expect([run.attempt, run.input === LARGE]).toEqual([attempt, true])
      await s.must('finish', { lease, result: { failed: { message: 'Again.' } } })
    }
  },
  SLOW,
)
