import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { startServerProcess, type ServerProcess } from '../support/process.js'
import { call, operationsOf } from '../support/scheduler.js'
import { numbered } from './operations.js'

const KiB = 1024
const MiB = 1024 * KiB
const CONFIG = new URL('limits.config.js', import.meta.url).pathname
const NEVER = { runAt: '2099-01-01T00:00:00Z' }
const SLOWLY = { timeout: 180_000, interval: 200 }

// One process serves all of this file, so a limit that let memory run away would end it.
let server: ServerProcess
beforeAll(async () => {
  server = await startServerProcess({ env: { NODE_OPTIONS: '--max-old-space-size=256', PUNCTUAL_CONFIG: CONFIG } })
})
afterAll(() => server.close())

/** A document of exactly this many bytes as JSON. */
const sized = (bytes: number) => 'x'.repeat(bytes - 2)
const nested = (depth: number) => JSON.parse(`${'['.repeat(depth)}${']'.repeat(depth)}`)
const tooLarge = (limit: RegExp) => ({ userErrors: [{ code: 'TOO_LARGE', message: expect.stringMatching(limit) }] })

function over(transport: string) {
  let socket
  const gql = async (query, variables) => {
    const send = transport === 'HTTP' ? server.raw : (socket ??= server.connect()).request
    const { data, errors } = await send(query, variables)
    expect(errors).toBeUndefined()
    return data
  }
  const api = operationsOf({ gql })
  async function ended(target, input, fields = 'status message') {
    const { id } = await api.runNow((await api.create({ schedule: NEVER, target })).id, { input })
    await expect.poll(async () => (await api.run(id, 'finishedAt')).finishedAt, SLOWLY).not.toBeNull()
    return api.run(id, fields)
  }
  return { ...api, ended }
}

describe.each(['HTTP', 'socket'])('with a heap of 256 MiB, over %s', (transport) => {
  const api = over(transport)
  let sent = 0

  it.each([
    ['metadata', (metadata) => api.tries.create({ input: { schedule: NEVER, target: call('echo'), metadata } })],
    ['a stored input', (input) => api.tries.create({ input: { schedule: NEVER, target: call('echo', input) } })],
    [
      'the input of runNow',
      async (input) =>
        api.tries.runNow({ id: (await api.create({ schedule: NEVER, target: call('echo') })).id, input }),
    ],
    [
      'a payload',
      (payload) =>
        api.tries.publishEvent({
          input: { projectCode: 'default', source: transport, sourceEventId: `${sent++}`, payload },
        }),
    ],
    [
      "a worker's output",
      async (output) => {
        const code = `remote.${transport.toLowerCase()}${sent++}`
        await api.must('registerAction', { input: { code } })
        await api.runNow((await api.create({ schedule: NEVER, target: call(code) })).id)
        const [{ lease }] = (await api.must('claim', { actions: [code], wait: '20s' })).claimed
        return api.tries.finish({ lease, result: { succeeded: { output } } })
      },
    ],
  ])('takes 256 KiB and 64 levels as %s, and refuses more', async (_, send) => {
    expect((await send(sized(256 * KiB))).userErrors).toEqual([])
    expect((await send(nested(64))).userErrors).toEqual([])
    expect(await send(sized(256 * KiB + 1))).toMatchObject(tooLarge(/256 KiB/))
    expect(await send(Array(MiB).fill(0))).toMatchObject(tooLarge(/256 KiB/))
    expect(await send(nested(65))).toMatchObject(tooLarge(/64 levels/))
  })

  it('takes a workflow of 200 steps, and refuses 201', async () => {
    const publish = (count) =>
      api.tries.publishWorkflow({
        input: { code: 'long', steps: numbered('s', count).map((id) => ({ id, needs: [], target: call('echo') })) },
      })
    expect((await publish(200)).userErrors).toEqual([])
    expect(await publish(201)).toMatchObject(tooLarge(/200/))
    expect(await api.ended({ workflow: { code: 'long' } }, null, 'status children { totalCount }')).toEqual({
      status: 'SUCCEEDED',
      children: { totalCount: 200 },
    })
  })

  it('applies 1,000 activities, and refuses 1,001', async () => {
    const activities = (count) =>
      numbered(transport, count).map((key) => ({ key, schedule: NEVER, target: call('echo') }))
    expect(await api.apply(activities(1000))).toHaveLength(1000)
    expect(await api.tries.apply({ input: { activities: activities(1001) } })).toMatchObject(tooLarge(/1,?000/))
  })
})

describe('with a heap of 256 MiB, a run', { timeout: 240_000 }, () => {
  const api = over('HTTP')

  it('may return 256 KiB, and fails with more', async () => {
    expect(await api.ended(call('text'), 256 * KiB - 2)).toMatchObject({ status: 'SUCCEEDED' })
    expect(await api.ended(call('text'), 256 * KiB - 1)).toEqual({
      status: 'FAILED',
      message: expect.stringMatching(/256 KiB/),
    })
  })

  it('is rejected when a template would multiply its input past 256 KiB', async () => {
    const target = call('echo', Array(10_000).fill('{{ input }} '))
    await api.must('publishWorkflow', { input: { code: 'multiplying', steps: [{ id: 'only', target }] } })
    const workflow = { workflow: { code: 'multiplying' } }
    expect(await api.ended(workflow, 'x')).toMatchObject({ status: 'SUCCEEDED' })
    expect(await api.ended(workflow, sized(256 * KiB))).toEqual({
      status: 'FAILED',
      message: expect.stringMatching(/256 KiB/),
    })
  })

  it('may log 300 MiB, and keeps the last one', async () => {
    const { status, log } = await api.ended(call('chatter'), 300 * KiB, 'status log { text }')
    expect(status).toBe('SUCCEEDED')
    expect(log.at(-1).text).toMatch(new RegExp(`^${300 * KiB} `))
    expect(log.length).toBeGreaterThan(900)
    expect(log.length).toBeLessThanOrEqual(KiB)
  })

  it('may fan out to 10,000 inputs, and fails with more', async () => {
    await api.must('publishWorkflow', { input: { code: 'each', steps: [{ id: 'only', target: call('echo') }] } })
    const fanOut = (count) =>
      api.ended({ workflow: { code: 'each', inputsFrom: 'list' } }, count, 'status message children { totalCount }')
    expect(await fanOut(10_000)).toMatchObject({ status: 'SUCCEEDED', children: { totalCount: 10_000 } })
    expect(await fanOut(10_001)).toEqual({
      status: 'FAILED',
      message: expect.stringMatching(/10,?000/),
      children: { totalCount: 0 },
    })
  })

  it('waits behind 9,999 others of its activity, and is rejected behind 10,000', async () => {
    await api.must('registerAction', { input: { code: 'unattended' } })
    const start = Date.now() - 86_400_000
    const second = (index) => new Date(start + index * 1000).toISOString()
    const input = { schedule: { every: '1s' }, startAt: second(0), enabled: false, overlapPolicy: 'QUEUE' }
    const { id } = await api.create({ ...input, target: call('unattended') })
    for (let first = 0; first < 9999; first += 1000)
      await api.must('backfill', { id, from: second(first), to: second(Math.min(first + 999, 9998)) })
    expect(await api.runNow(id)).toMatchObject({ status: 'QUEUED' })
    expect(await api.runNow(id)).toMatchObject({
      status: 'REJECTED',
      reason: 'QUEUE_FULL',
      message: expect.stringMatching(/10,?000/),
    })
  })
})
