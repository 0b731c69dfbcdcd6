// The clock jumps a day ahead, and is corrected ten seconds later.
import { expect, it } from 'vitest'
import { brief, call, DAY, HOUR, iso, MINUTE, SECOND, startScheduler } from '../support/scheduler.js'
import { START } from '../support/server.js'
import { runningDatabase } from '../support/warm-database.js'

const HOURLY = { schedule: { cron: '0 * * * *' }, target: call('ok') }
const CORRECTED = START + 10 * SECOND

async function wrongTime(s, during = async () => {}) {
  await s.setTime(START + DAY + 5 * MINUTE)
  const result = await during()
  await s.idle()
  await s.setTime(CORRECTED)
  return result
}

const hoursOf = (runs) => runs.map(({ scheduledAt }) => (Date.parse(scheduledAt) - START) / HOUR).sort((a, b) => a - b)

it.each(['FIRE_ONCE', 'SKIP'])('fires each occurrence once, with the policy %s', async (missedRunPolicy) => {
  const s = await startScheduler()
  const { id } = await s.create({ ...HOURLY, missedRunPolicy })
  await s.must('skip', { id, at: iso(START + 3 * HOUR) })
  await wrongTime(s)
  expect((await s.activity(id)).nextRunAt).toBe(iso(START + HOUR))
  for (let hour = 1; hour <= 26; hour++) await s.setTime(START + hour * HOUR)
  const runs = await s.runs(id)
  expect(hoursOf(runs)).toEqual(Array.from({ length: 26 }, (_, n) => n + 1))
  expect(runs.filter(({ status }) => status !== 'SUCCEEDED')).toMatchObject([
    { reason: 'MARKED', scheduledAt: iso(START + 3 * HOUR) },
  ])
  expect(s.calls).toHaveLength(25)
})

it('leaves what really ran out of a later outage', async () => {
  const s = await startScheduler()
  const { id } = await s.create(HOURLY)
  await wrongTime(s)
  await s.setTime(START + 30 * HOUR + 5 * MINUTE)
  expect((await s.runs(id)).map(({ occurrenceCount }) => occurrenceCount).sort()).toEqual([1, 1, 23, 5])
})

it.each([false, true])('gives a record to what came due in those ten seconds (edited: %s)', async (edited) => {
  const s = await startScheduler()
  const { id } = await s.create({ schedule: { every: '4s' }, overlapPolicy: 'ALLOW', target: call('ok') })
  await wrongTime(s, async () => edited && s.update(id, { name: 'Renamed' }))
  const past = (await s.runs(id)).filter(({ scheduledAt }) => Date.parse(scheduledAt) < CORRECTED)
  expect(brief(past)).toEqual(edited ? ['SKIPPED/MISSED'] : ['SUCCEEDED', 'SUCCEEDED'])
  expect(past.reduce((sum, run) => sum + run.occurrenceCount, 0)).toBe(2)
  expect((await s.activity(id)).nextRunAt).toBe(iso(START + 12 * SECOND))
})

it('goes on after a restart', async () => {
  const database = await runningDatabase()
  const wrong = await startScheduler({ database })
  const { id } = await wrong.create(HOURLY)
  await wrong.advance(DAY)
  await wrong.stop()
  const s = await startScheduler({ database, now: CORRECTED })
  await s.idle()
  expect((await s.activity(id)).nextRunAt).toBe(iso(START + HOUR))
})

it('brings back activities that were created, edited or resumed meanwhile', async () => {
  const s = await startScheduler()
  const edited = await s.create({ ...HOURLY, schedule: { cron: '0 0 1 1 *' } })
  const resumed = await s.create({ ...HOURLY, enabled: false })
  const created = await wrongTime(s, async () => {
    await s.update(edited.id, { schedule: HOURLY.schedule })
    await s.setEnabled(resumed.id, true)
    return [await s.create(HOURLY), await s.create({ ...HOURLY, schedule: { every: '3590s' } })]
  })
  await s.setTime(START + HOUR)
  for (const { id } of [edited, resumed, ...created]) {
    expect(hoursOf(await s.runs(id))).toEqual([1])
    expect((await s.explain(id, START + 2 * HOUR)).verdict).toBe('NOT_YET')
  }
})

it('takes back the end of a pause, of a schedule and of a trigger, but not a one-off that ran', async () => {
  const s = await startScheduler()
  const paused = await s.create(HOURLY)
  await s.setEnabled(paused.id, false, { until: iso(START + 5 * HOUR), note: 'Incident' })
  const once = { schedule: { runAt: iso(START + HOUR) }, target: call('ok') }
  const ran = await s.create(once)
  const ended = [
    await s.create({ ...once, missedRunPolicy: 'SKIP' }),
    await s.create({ ...HOURLY, endAt: iso(START + 2 * HOUR) }),
    await s.create({ ...HOURLY, schedule: { onEvent: { source: 'shop' } }, endAt: iso(START + 2 * HOUR) }),
  ]
  await wrongTime(s)
  expect(await s.activity(paused.id)).toMatchObject({
    disabledUntil: iso(START + 5 * HOUR),
    disabledNote: 'Incident',
    nextRunAt: iso(START + 5 * HOUR),
  })
  for (const { id } of ended) expect((await s.activity(id)).enabled).toBe(true)
  await s.setTime(START + HOUR)
  for (const { id } of [ran, ended[0]]) expect(brief(await s.runs(id))).toEqual(['SUCCEEDED'])
})

it('goes on with occurrences that a calendar defers or shifts', async () => {
  const s = await startScheduler()
  await s.must('saveCalendar', { input: { code: 'holidays', dates: ['2030-01-08'] } })
  const input = { ...HOURLY, schedule: { cron: '0 0,12 * * *' }, missedRunPolicy: 'SKIP', missedAfter: '10m' }
  const deferring = await s.create({ ...input, calendars: [{ code: 'holidays', defer: true }] })
  const shifting = await s.create({ ...input, calendars: [{ code: 'holidays', shift: 'NEXT_DAY' }] })
  await wrongTime(s)
  for (let hour = 12; hour <= 60; hour += 12) await s.setTime(START + hour * HOUR)
  for (const { id } of [deferring, shifting]) {
    const runs = await s.runs(id)
    expect(runs.filter(({ reason }) => reason === 'MISSED')).toEqual([])
    expect(runs.reduce((sum, run) => sum + run.occurrenceCount, 0)).toBe(5)
  }
})

it.each(['30s', '5m'])('counts a backoff of %s from the correction', async (initialInterval) => {
  const s = await startScheduler()
  const execution = { retryPolicy: { initialInterval } }
  const { id } = await s.create({ ...HOURLY, enabled: false, target: call('fail', { until: 2 }), execution })
  await wrongTime(s, () => s.runNow(id))
  await s.advance(29 * SECOND)
  expect(await s.runs(id)).toMatchObject([{ status: 'RETRYING' }])
  await s.advance(5 * MINUTE)
  expect(await s.runs(id)).toMatchObject([{ status: 'SUCCEEDED', attempt: 2 }])
})

it("brings back a sleep, a queued run, a worker's lease and a timeout", async () => {
  const s = await startScheduler()
  await s.must('publishWorkflow', { input: { code: 'nap', steps: [{ id: 'a', target: { sleep: '1m' } }] } })
  for (const code of ['taken', 'queued', 'late']) await s.must('registerAction', { input: { code } })
  const runOf = async (target, execution?) =>
    s.runNow((await s.create({ ...HOURLY, enabled: false, target, execution })).id)
  const [nap, taken, late] = await wrongTime(s, async () => {
    const runs = [
      await runOf({ workflow: { code: 'nap' } }),
      await runOf(call('taken'), { retryPolicy: { maximumAttempts: 1 } }),
      await runOf(call('late'), { scheduleToStartTimeout: '1m' }),
      await runOf(call('queued')),
    ]
    await s.must('claim', { actions: ['taken'] })
    return runs
  })
  expect((await s.must('claim', { actions: ['queued'] })).claimed).toHaveLength(1)
  await s.advance(2 * MINUTE)
  expect(brief([await s.run(nap.id), await s.run(taken.id), await s.run(late.id)])).toEqual([
    'SUCCEEDED',
    'FAILED/WORKER_LOST',
    'TIMED_OUT/SCHEDULE_TO_START',
  ])
})
