import { describe, expect, it } from 'vitest'
import { brief, call, DAY, HOUR, iso, MINUTE, SECOND, startScheduler } from '../support/scheduler.js'
import { START } from '../support/server.js'

const HOURLY = { schedule: { cron: '0 * * * *' }, missedAfter: '9d', target: call('ok') }

describe('an occurrence that waits when the timing is edited', () => {
  it.each([
    [{ endAt: iso(START + 9 * DAY) }, 'SUCCEEDED'],
    [{ schedule: { cron: '0 1,5 * * *' } }, 'SUCCEEDED'],
    [{ schedule: { cron: '0 5 * * *' } }, 'SKIPPED/MISSED'],
  ])('fires after its jitter if the new timing has it: %j', async (edit, outcome) => {
    const s = await startScheduler()
    const { id } = await s.create({ ...HOURLY, jitter: '30m' })
    await s.advance(HOUR)
    await s.update(id, edit)
    await s.advance(30 * MINUTE)
    expect(brief(await s.runs(id))).toEqual([outcome])
  })

  it('does not bring the past of the new timing with it', async () => {
    const s = await startScheduler()
    const { id, nextRunAt } = await s.create({ ...HOURLY, schedule: { cron: '0 1 1 2 *' }, jitter: '300d' })
    const nominal = Date.parse('2030-02-01T01:00:00Z')
    await s.setTime(Date.parse(nextRunAt) - 1)
    await s.update(id, { schedule: { every: '1s' }, startAt: iso(nominal), jitter: null })
    await s.idle()
    expect(await s.runs(id, 'scheduledAt')).toEqual([{ scheduledAt: iso(nominal) }])
  })

  it.each([
    [{ endAt: iso(START + 9 * DAY) }, 'SUCCEEDED'],
    [{ schedule: { cron: '0 2 * * *' } }, 'SUCCEEDED'],
    [{ schedule: { cron: '30 2 * * *' } }, 'SKIPPED/CALENDAR'],
  ])('fires at the end of its calendar if the new timing has it: %j', async (edit, outcome) => {
    const s = await startScheduler()
    await s.must('saveCalendar', {
      input: { code: 'freeze', periods: [{ from: iso(START), to: iso(START + 3.5 * HOUR) }] },
    })
    const { id } = await s.create({ ...HOURLY, calendars: [{ code: 'freeze', defer: true }] })
    await s.advance(3 * HOUR)
    await s.update(id, edit)
    await s.advance(HOUR / 2)
    expect(brief(await s.runs(id))).toEqual([outcome])
  })
})

describe('a time that is typed in whole seconds', () => {
  it("is an interval's default start", async () => {
    const s = await startScheduler({ now: START + 437 })
    expect((await s.create({ ...HOURLY, schedule: { every: '1h' } })).nextRunAt).toBe(iso(START + HOUR))
  })

  it('names an occurrence with milliseconds, to explain, marks and backfill', async () => {
    const s = await startScheduler()
    const { id } = await s.create({
      ...HOURLY,
      schedule: { every: '10s' },
      startAt: iso(START + 437),
      overlapPolicy: 'ALLOW',
    })
    await s.must('skip', { id, at: iso(START + 10 * SECOND) })
    await s.advance(15 * SECOND)
    expect((await s.explain(id, START)).verdict).toBe('SUCCEEDED')
    expect((await s.explain(id, START + 10 * SECOND)).verdict).toBe('SKIPPED')
    expect(await s.must('backfill', { id, from: iso(START), to: iso(START + 10 * SECOND) })).toMatchObject({
      queued: 1,
      deduplicated: 1,
    })
  })
})

it.each([
  [[], 2],
  [[{ code: 'quiet' }], 3],
])('explains that nothing fires beyond maximumRunCount, with the calendars %j', async (calendars, last) => {
  const s = await startScheduler()
  await s.must('saveCalendar', { input: { code: 'quiet', crons: ['* 1 * * *'] } })
  const { id } = await s.create({ ...HOURLY, maximumRunCount: 2, calendars })
  expect((await s.explain(id, START + last * HOUR)).message).toContain('It will fire')
  expect(await s.explain(id, START + (last + 1) * HOUR)).toMatchObject({
    verdict: 'DISABLED',
    message: expect.stringContaining('maximumRunCount of 2'),
  })
})

it('refuses an edit that leaves no future, and saves none of it', async () => {
  const s = await startScheduler()
  const input = { ...HOURLY, key: 'hourly', endAt: iso(START + DAY) }
  const { id } = await s.create(input)
  await s.advance(HOUR)
  const late = { schedule: { runAt: iso(START + 2 * DAY) } }
  const fieldOf = async (edit) => (await s.tries.update({ id, input: edit })).userErrors[0]?.field
  expect(await fieldOf(late)).toEqual(['input', 'endAt'])
  expect(await fieldOf({ endAt: iso(START) })).toEqual(['input', 'endAt'])
  expect(await fieldOf({ maximumRunCount: 1 })).toEqual(['input', 'maximumRunCount'])
  const { userErrors } = await s.tries.apply({ input: { activities: [{ ...input, ...late }] } })
  expect(userErrors).toMatchObject([{ field: ['input', 'activities', '0', 'endAt'] }])
  expect(await s.activity(id)).toMatchObject({ revision: 1, enabled: true })
  await s.advance(DAY)
  expect(await fieldOf(late)).toEqual(['input', 'endAt'])
  expect(await fieldOf({ name: 'Over', timeZone: 'Asia/Tokyo' })).toBeUndefined()
})

describe('a one-off', () => {
  const once = (at) => ({ schedule: { runAt: iso(at) } })

  it('that is moved while it runs waits its turn', async () => {
    const s = await startScheduler()
    const input = { key: 'reminder', target: call('hold') }
    const [{ id }] = await s.apply([{ ...input, ...once(START) }])
    await s.settle()
    await s.apply([{ ...input, ...once(START + SECOND) }])
    await s.settle(SECOND)
    await s.release(0)
    await s.release(1)
    expect(brief(await s.runs(id))).toEqual(['SUCCEEDED', 'SUCCEEDED'])
  })

  it.each([
    [undefined, 'QUEUE', 'SKIP'],
    ['SKIP', 'SKIP', 'SKIP'],
    ['QUEUE', 'QUEUE', 'QUEUE'],
  ])('keeps only a chosen overlap policy across a change of kind: %s', async (overlapPolicy, asOneOff, asCron) => {
    const s = await startScheduler()
    const { id } = await s.create({ ...HOURLY, overlapPolicy })
    expect((await s.update(id, once(START + DAY))).overlapPolicy).toBe(asOneOff)
    expect((await s.update(id, { schedule: HOURLY.schedule })).overlapPolicy).toBe(asCron)
  })

  it('that has finished does not fire again for another zone', async () => {
    const s = await startScheduler()
    const { id } = await s.create({ ...once(START + HOUR), target: call('ok') })
    await s.advance(HOUR)
    await s.update(id, { timeZone: 'America/New_York' })
    await s.advance(DAY)
    expect(brief(await s.runs(id))).toEqual(['SUCCEEDED'])
  })
})
