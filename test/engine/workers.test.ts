import { expect, it } from 'vitest'
import { call, iso, SECOND, startScheduler } from '../support/scheduler.js'
import { START } from '../support/server.js'

async function setUp(more = {}) {
  const s = await startScheduler()
  await s.must('registerAction', { input: { code: 'render' } })
  const { secret } = await s.must('createToken', { input: { workerActions: ['render'] } })
  const { id } = await s.create({
    schedule: { cron: '0 0 1 1 *' },
    target: call('render', { page: 1 }),
    allowParallelExecution: true,
    ...more,
  })
  const claim = async (variables = {}) => (await s.must('claim', { actions: ['render'], ...variables }, secret)).claimed
  return { s, id, secret, claim }
}

it('wakes a long poll when a run comes, and records what the worker reports', async () => {
  const { s, id, secret, claim } = await setUp({ execution: { headers: { tenant: 'a' } } })
  const waiting = claim({ wait: '50s' })
  await s.idle()
  const { id: runId } = await s.runNow(id)
  const [{ lease, ...claimed }] = await waiting
  expect(claimed).toMatchObject({
    action: 'render',
    headers: { tenant: 'a' },
    leaseExpiresAt: iso(START + 30 * SECOND),
    run: { id: runId, input: { page: 1 }, attempt: 1 },
  })
  for (let beat = 0; beat < 3; beat++) {
    await s.advance(20 * SECOND)
    await s.must('heartbeat', { lease, progress: beat }, secret)
  }
  await s.must('finish', { lease, result: { succeeded: { output: 'done' } } }, secret)
  expect(await s.run(runId)).toMatchObject({ status: 'SUCCEEDED', attempt: 1, progress: 2, output: 'done' })
})

it('retries a run whose lease lapsed, and refuses the old holder', async () => {
  const { s, id, secret, claim } = await setUp()
  const { id: runId } = await s.runNow(id)
  const [first] = await claim()
  await s.advance(30 * SECOND)
  expect(await s.run(runId)).toMatchObject({ status: 'RETRYING', error: { type: 'WORKER_LOST' } })
  await s.advance(SECOND)
  const [second] = await claim()
  expect(second.run).toMatchObject({ id: runId, attempt: 2 })
  const late = await s.tries.finish({ lease: first.lease, result: { succeeded: {} } }, secret)
  expect(late.userErrors).toMatchObject([{ code: 'CONFLICT' }])
  await s.must('finish', { lease: second.lease, result: { failed: { message: 'No ink', retryable: false } } }, secret)
  expect(await s.run(runId)).toMatchObject({ status: 'FAILED', error: { type: 'Error', message: 'No ink' } })
})

it('asks a worker to stop through its heartbeat', async () => {
  const { s, id, secret, claim } = await setUp()
  const { id: runId } = await s.runNow(id)
  const [{ lease }] = await claim()
  await s.cancel(runId)
  expect((await s.must('heartbeat', { lease }, secret)).run.status).toBe('CANCELLING')
  expect((await s.must('finish', { lease, result: { cancelled: true } }, secret)).run.status).toBe('CANCELLED')
})

it('gives each run to one of many workers', async () => {
  const { s, id, claim } = await setUp()
  for (let n = 0; n < 20; n++) await s.runNow(id)
  const claimed = (await Promise.all(Array.from({ length: 8 }, () => claim({ limit: 3 })))).flat()
  claimed.push(...(await claim({ limit: 100 })))
  expect(claimed).toHaveLength(20)
  expect(new Set(claimed.map(({ run }) => run.id)).size).toBe(20)
})

it('takes one result for each run when many arrive together, and refuses the rest', async () => {
  const { s, id, secret, claim } = await setUp()
  for (let n = 0; n < 12; n++) await s.runNow(id)
  const claimed = await claim({ limit: 12 })
  const answers = await Promise.all(
    claimed.map(({ lease }) =>
      Promise.all([
        ...['first', 'second'].map((output) => s.tries.finish({ lease, result: { succeeded: { output } } }, secret)),
        s.tries.finish({ lease, result: { succeeded: { output: 'a stranger' } } }),
      ]),
    ),
  )
  for (const [index, [first, second, stranger]] of answers.entries()) {
    const [taken, refused] = first.run ? [first, second] : [second, first]
    expect([refused.userErrors, stranger.userErrors]).toMatchObject([[{ code: 'CONFLICT' }], [{ code: 'CONFLICT' }]])
    expect(await s.run(claimed[index].run.id)).toMatchObject({ status: 'SUCCEEDED', output: taken.run.output })
  }
})

it('stores many results in one call, and names the leases that it refused', async () => {
  const s = await startScheduler()
  await s.must('registerAction', { input: { code: 'many' } })
  const { id } = await s.create({ schedule: { cron: '0 0 1 1 *' }, target: call('many'), overlapPolicy: 'ALLOW' })
  await Promise.all(Array.from({ length: 104 }, (_, input) => s.runNow(id, { input })))
  const text = 'mutation { claimRuns(actions: ["many"], limit: 200) { claimed { lease input context } } }'
  const { claimed } = (await s.gql(text)).claimRuns
  const finish = async (results) =>
    (
      await s.gql(
        'mutation ($results: [FinishRunInput!]!) { finishRuns(results: $results) { refused userErrors { code } } }',
        { results },
      )
    ).finishRuns
  const results = claimed.map(({ lease, input }) => ({ lease, result: { succeeded: { output: input } } }))
  results[0].result = { succeeded: { output: 'x'.repeat(300_000) } }
  results[1].result = { failed: { message: 'No.', retryable: false } }
  await s.must('finish', results[2])
  expect(await finish([...results, { ...results[3], lease: 'junk' }])).toEqual({
    refused: [results[0].lease, results[2].lease, 'junk'],
    userErrors: [],
  })
  const runs = new Map((await s.runs(id)).map((run) => [run.id, run]))
  expect(claimed.map(({ context }) => runs.get(context.runId))).toMatchObject([
    { status: 'RUNNING' },
    { status: 'FAILED' },
    ...claimed.slice(2).map(({ input }) => ({ status: 'SUCCEEDED', input, output: input })),
  ])
  expect(await finish(Array(1001).fill(results[3]))).toMatchObject({ userErrors: [{ code: 'TOO_LARGE' }] })
})
