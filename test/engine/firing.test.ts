import { describe, expect, it } from 'vitest'
import { brief, call, DAY, HOUR, iso, MINUTE, SECOND, startScheduler } from '../support/scheduler.js'
import { START } from '../support/server.js'

const hourly = { schedule: { cron: '0 * * * *' }, target: call('ok') }
const hours = (runs) => runs.map(({ scheduledAt }) => (Date.parse(scheduledAt) - START) / HOUR)

async function stepHours(s, count) {
  for (let hour = 0; hour < count; hour++) await s.settle(HOUR)
}

describe('bounds', () => {
  it('fires at the instant and not before, and an interval never drifts', async () => {
    const s = await startScheduler()
    const { id } = await s.create({ schedule: { every: '10s' }, target: call('ok') })
    await s.advance(10 * SECOND - 1)
    expect(s.calls).toEqual([])
    await s.advance(1)
    await s.advance(13 * SECOND)
    expect((await s.runs(id)).map(({ scheduledAt }) => scheduledAt)).toEqual([
      iso(START + 10 * SECOND),
      iso(START + 20 * SECOND),
    ])
    expect((await s.activity(id)).nextRunAt).toBe(iso(START + 30 * SECOND))
  })

  it('fires activities of any size that are due together, though they fill several batches', async () => {
    const s = await startScheduler()
    const sizes = Array.from({ length: 100 }, (_, n) => (n % 4 === 0 ? n : 250_000 + n))
    for (const size of sizes) await s.create({ ...hourly, target: call('ok', 'x'.repeat(size)) })
    await s.advance(HOUR)
    expect(s.calls.map(({ input }) => input.length).sort()).toEqual(sizes.sort())
  })

  it('is exhausted at maximumRunCount, which manual runs do not use, until an update gives it a future', async () => {
    const s = await startScheduler()
    const { id } = await s.create({ ...hourly, maximumRunCount: 2 })
    await s.runNow(id)
    await s.idle()
    await stepHours(s, 4)
    expect(await s.activity(id)).toMatchObject({
      enabled: false,
      disabledReason: 'EXHAUSTED',
      runCount: 2,
      nextRunAt: null,
    })
    expect((await s.tries.setEnabled({ id, enabled: true })).userErrors).toMatchObject([{ code: 'INVALID' }])
    expect((await s.explain(id, START + 3 * HOUR)).verdict).toBe('DISABLED')
    expect(await s.update(id, { maximumRunCount: 3 })).toMatchObject({
      enabled: true,
      nextRunAt: iso(START + 5 * HOUR),
    })
  })

  it('settles what is overdue even when endAt has passed', async () => {
    const s = await startScheduler()
    const { id } = await s.create({ ...hourly, startAt: iso(START + 2 * HOUR), endAt: iso(START + 4 * HOUR) })
    await s.advance(DAY)
    expect(await s.runs(id)).toMatchObject([
      { reason: 'MISSED', occurrenceCount: 2 },
      { cause: 'CATCH_UP', scheduledAt: iso(START + 4 * HOUR) },
    ])
    expect((await s.activity(id)).disabledReason).toBe('EXHAUSTED')
  })

  it('does not catch up time spent disabled, and ends a pause at its instant', async () => {
    const s = await startScheduler()
    const { id } = await s.create(hourly)
    const paused = await s.setEnabled(id, false, { until: iso(START + 2.5 * HOUR), note: 'Moving' })
    expect(paused).toMatchObject({ enabled: false, disabledNote: 'Moving', nextRunAt: iso(START + 3 * HOUR) })
    await s.advance(2.5 * HOUR)
    expect(await s.activity(id)).toMatchObject({ enabled: true, disabledUntil: null, disabledNote: null })
    await s.advance(0.5 * HOUR)
    expect(hours(await s.runs(id))).toEqual([3])
    expect(await s.explain(id, START + HOUR)).toMatchObject({
      verdict: 'DISABLED',
      message: expect.stringContaining('Moving'),
    })
  })

  it('pauses after failures in a row, and tells the creator once', async () => {
    const s = await startScheduler()
    const { id } = await s.create({
      ...hourly,
      name: 'Sync',
      target: call('fail', { error: { retryable: false } }),
      pauseAfterFailures: 3,
    })
    await stepHours(s, 5)
    expect(brief(await s.runs(id))).toEqual(['FAILED', 'FAILED', 'FAILED'])
    expect((await s.activity(id)).disabledReason).toBe('TOO_MANY_FAILURES')
    expect((await s.notifications()).map(({ title }) => title)).toEqual(['"Sync" failed', '"Sync" was disabled'])
  })

  it('delays a firing by its jitter, and keeps the nominal time', async () => {
    const s = await startScheduler()
    const activities = []
    for (let n = 0; n < 8; n++) activities.push(await s.create({ ...hourly, jitter: '5h', maximumRunCount: 1 }))
    const delays = activities.map(({ nextRunAt }) => Date.parse(nextRunAt) - START - HOUR)
    expect(new Set(delays).size).toBe(8)
    expect(delays.every((delay) => delay >= 0 && delay < HOUR)).toBe(true)
    const [{ id, nextRunAt }] = activities
    await s.setTime(Date.parse(nextRunAt) - 1)
    expect(await s.runs(id)).toEqual([])
    await s.advance(1)
    expect(await s.runs(id)).toMatchObject([{ cause: 'SCHEDULE', scheduledAt: iso(START + HOUR), firedAt: nextRunAt }])
  })

  it('runs once for one idempotency key, also while disabled, with the given input', async () => {
    const s = await startScheduler()
    const { id } = await s.create({ ...hourly, target: call('ok', 'stored'), enabled: false })
    const payloads = await Promise.all(
      [1, 2, 3].map(() => s.must('runNow', { id, input: '{{ run.id }}', idempotencyKey: 'k' })),
    )
    await s.idle()
    expect(payloads.map(({ deduplicated }) => deduplicated).sort()).toEqual([false, true, true])
    expect(await s.runs(id)).toMatchObject([{ cause: 'MANUAL', output: '{{ run.id }}' }])
  })
})

describe('missed occurrences', () => {
  it('records one catch-up run after a weekend of downtime', async () => {
    const s = await startScheduler()
    const { id } = await s.create(hourly)
    await s.advance(2 * DAY + 30 * MINUTE)
    expect(await s.runs(id)).toMatchObject([
      { status: 'SKIPPED', reason: 'MISSED', occurrenceCount: 47, scheduledAt: iso(START + HOUR) },
      { status: 'SUCCEEDED', cause: 'CATCH_UP', scheduledAt: iso(START + 48 * HOUR) },
    ])
    expect((await s.explain(id, START + 20 * HOUR)).verdict).toBe('DEDUPLICATED')
  })

  it('drops only what is older than missedAfter under SKIP', async () => {
    const s = await startScheduler()
    const { id } = await s.create({ ...hourly, missedRunPolicy: 'SKIP', missedAfter: '10m' })
    await s.advance(3 * HOUR + 10 * MINUTE)
    expect(await s.runs(id)).toMatchObject([
      { reason: 'MISSED', occurrenceCount: 2 },
      { status: 'SUCCEEDED', cause: 'SCHEDULE' },
    ])
    expect((await s.explain(id, START + HOUR)).verdict).toBe('SKIPPED')
  })

  it('runs the latest 1,000 in order under FIRE_ALL, one at a time', async () => {
    const s = await startScheduler()
    const { id } = await s.create({ schedule: { every: '1s' }, target: call('hold'), missedRunPolicy: 'FIRE_ALL' })
    await s.settle(365 * DAY)
    await s.release(0)
    const [missed, ...queued] = await s.runs(id, 'status reason occurrenceCount')
    expect(missed.occurrenceCount).toBe(365 * 86_400 - 1000)
    expect(brief(queued)).toEqual(['SUCCEEDED', 'RUNNING', ...Array(998).fill('QUEUED/OVERLAP')])
    expect(s.held.map(({ scheduledAt }) => +new Date(scheduledAt) - s.clock.now())).toEqual([-999_000, -998_000])
  })
})

describe('overlap', () => {
  it.each([
    ['SKIP', ['RUNNING', 'SKIPPED/OVERLAP', 'SKIPPED/OVERLAP'], ['SUCCEEDED', 'SKIPPED/OVERLAP', 'SKIPPED/OVERLAP']],
    ['ALLOW', ['RUNNING', 'RUNNING', 'RUNNING'], ['SUCCEEDED', 'RUNNING', 'RUNNING']],
    ['QUEUE', ['RUNNING', 'QUEUED/OVERLAP', 'QUEUED/OVERLAP'], ['SUCCEEDED', 'RUNNING', 'QUEUED/OVERLAP']],
    ['QUEUE_LATEST', ['RUNNING', 'SKIPPED/OVERLAP', 'QUEUED/OVERLAP'], ['SUCCEEDED', 'SKIPPED/OVERLAP', 'RUNNING']],
    [
      'REPLACE',
      ['CANCELLING/OVERLAP', 'SKIPPED/OVERLAP', 'QUEUED/OVERLAP'],
      ['CANCELLED/OVERLAP', 'SKIPPED/OVERLAP', 'RUNNING'],
    ],
  ])('%s', async (overlapPolicy, whileActive, afterFirst) => {
    const s = await startScheduler()
    const { id } = await s.create({
      ...hourly,
      target: call('hold'),
      overlapPolicy,
      execution: { startToCloseTimeout: '1d' },
    })
    await stepHours(s, 3)
    expect(brief(await s.runs(id))).toEqual(whileActive)
    await s.release(0)
    expect(brief(await s.runs(id))).toEqual(afterFirst)
  })

  it('starts those that wait once the policy becomes ALLOW, and passes over a cancelled one', async () => {
    const s = await startScheduler()
    const { id } = await s.create({ ...hourly, target: call('hold'), overlapPolicy: 'QUEUE' })
    const runs = []
    for (let n = 0; n < 5; n++) runs.push(await s.runNow(id))
    await s.cancel(runs[1].id)
    await s.settle()
    await s.release(0)
    expect(brief(await s.runs(id))).toEqual(['SUCCEEDED', 'CANCELLED', 'RUNNING', 'QUEUED/OVERLAP', 'QUEUED/OVERLAP'])
    await s.update(id, { allowParallelExecution: true })
    await s.settle()
    expect(brief(await s.runs(id)).slice(2)).toEqual(['RUNNING', 'RUNNING', 'RUNNING'])
  })
})

describe('calendars and marks', () => {
  const freeze = (from, to) => ({
    input: { code: 'freeze', periods: [{ from: iso(START + from * HOUR), to: iso(START + to * HOUR) }] },
  })

  it('skips what the preview says that it will', async () => {
    const s = await startScheduler()
    await s.must('saveCalendar', freeze(2, 3.5))
    const { id } = await s.create({ ...hourly, calendars: [{ code: 'freeze' }] })
    for (const hour of [4, 5]) await s.must('skip', { id, at: iso(START + hour * HOUR) })
    await s.must('skip', { id, at: iso(START + 5 * HOUR), skip: false })
    expect((await s.tries.skip({ id, at: iso(START + 90 * MINUTE) })).userErrors[0].message).toContain(
      iso(START + 2 * HOUR),
    )
    const { upcoming } = await s.activity(id, 'upcoming { at skipReason }')
    await stepHours(s, 5)
    expect(upcoming.map(({ skipReason }) => skipReason)).toEqual([null, 'CALENDAR', 'CALENDAR', 'MARKED', null])
    expect((await s.runs(id)).map(({ scheduledAt, reason }) => ({ at: scheduledAt, skipReason: reason }))).toEqual(
      upcoming,
    )
  })

  it('makes one run of the occurrences that it defers', async () => {
    const s = await startScheduler()
    await s.must('saveCalendar', freeze(0.5, 3.5))
    const { id } = await s.create({ ...hourly, calendars: [{ code: 'freeze', defer: true }] })
    await stepHours(s, 3)
    expect((await s.explain(id, START + 2 * HOUR)).verdict).toBe('NOT_YET')
    await s.advance(HOUR / 2)
    expect(await s.runs(id)).toMatchObject([
      { status: 'SUCCEEDED', occurrenceCount: 3, scheduledAt: iso(START + HOUR), firedAt: iso(START + 3.5 * HOUR) },
    ])
    expect((await s.explain(id, START + 2 * HOUR)).verdict).toBe('SUCCEEDED')
  })

  it('takes a saved calendar into account at once, also for what it had deferred', async () => {
    const s = await startScheduler()
    await s.must('saveCalendar', freeze(0.5, 100))
    const { id } = await s.create({
      schedule: { runAt: iso(START + HOUR) },
      target: call('ok'),
      calendars: [{ code: 'freeze', defer: true }],
    })
    await s.advance(HOUR)
    await s.must('saveCalendar', freeze(0.5, 200))
    await s.idle()
    expect((await s.activity(id)).nextRunAt).toBe(iso(START + 200 * HOUR))
    await s.must('saveCalendar', freeze(50, 60))
    await s.idle()
    expect(brief(await s.runs(id))).toEqual(['SUCCEEDED'])
  })
})

describe('backfill and explain', () => {
  it('queues what never ran, oldest first, once', async () => {
    const s = await startScheduler()
    const { id } = await s.create({ ...hourly, missedRunPolicy: 'SKIP' })
    await s.advance(HOUR)
    await s.advance(2.5 * HOUR)
    await s.setEnabled(id, false)
    await s.advance(2 * HOUR)
    const range = { id, from: iso(START + HOUR), to: iso(START + 9 * HOUR) }
    expect(await s.must('backfill', range)).toMatchObject({ queued: 4, deduplicated: 1 })
    await s.idle()
    expect(await s.must('backfill', range)).toMatchObject({ queued: 0, deduplicated: 5 })
    const backfilled = (await s.runs(id)).filter(({ cause }) => cause === 'BACKFILL')
    expect(hours(backfilled)).toEqual([2, 3, 4, 5])
    expect(s.calls.slice(1).map(({ runId }) => runId)).toEqual(backfilled.map((run) => run.id))
    expect(await s.explain(id, START + 3 * HOUR)).toMatchObject({ verdict: 'SUCCEEDED', run: { id: backfilled[1].id } })
    expect((await s.activity(id)).runCount).toBe(1)
    expect((await s.tries.backfill({ ...range, from: iso(START - 40 * DAY) })).userErrors).toMatchObject([
      { field: ['from'] },
    ])
  })

  it('answers by the revision that was in force', async () => {
    const s = await startScheduler()
    const { id } = await s.create(hourly)
    await s.advance(HOUR)
    await s.update(id, { schedule: { cron: '30 * * * *' } })
    const verdictAt = async (minutes) => (await s.explain(id, START + minutes * MINUTE)).verdict
    expect(await Promise.all([-60, 30, 60, 60.9, 61, 90, 120].map(verdictAt))).toEqual([
      'NOT_DUE',
      'NOT_DUE',
      'SUCCEEDED',
      'SUCCEEDED',
      'NOT_DUE',
      'NOT_YET',
      'NOT_DUE',
    ])
  })
})

describe('retention', () => {
  it('keeps active runs and the latest ten, and expires old cursors', async () => {
    const s = await startScheduler({ settings: { keepRuns: 2 * DAY, keepEvents: HOUR } })
    const { eventCursor } = await s.gql('{ eventCursor }')
    const { id } = await s.create({
      ...hourly,
      target: call('hold'),
      allowParallelExecution: true,
      maximumRunCount: 15,
      execution: { startToCloseTimeout: '99d' },
    })
    for (let hour = 0; hour < 15; hour++) {
      await s.settle(HOUR)
      if (hour > 0) await s.release(hour)
    }
    await s.settle(10 * DAY)
    expect(hours(await s.runs(id))).toEqual([1, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15])
    expect((await s.explain(id, START + 3 * HOUR)).verdict).toBe('UNKNOWN')
    const late = await s.subscribe('subscription ($after: String) { runEvents(after: $after) { type } }', {
      after: eventCursor,
    })
    expect((await late.failure()).code).toBe('CURSOR_EXPIRED')
    await s.release(0)
    await s.advance(10 * DAY)
    expect(await s.runs(id)).toHaveLength(10)
  })
})
