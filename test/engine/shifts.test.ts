import { expect, it } from 'vitest'
import { call, DAY, HOUR, startScheduler } from '../support/scheduler.js'

const at = (text: string) => `2027-${text}:00.000Z`
const RECORD = 'scheduledAt occurrenceCount reason'
const ran = (time, occurrenceCount = 1, reason = null) => ({ scheduledAt: at(time), occurrenceCount, reason })

/** From Monday 24 May 2027, with a holiday on Monday the 31st. */
async function start(cron, shift, more = {}) {
  const s = await startScheduler({ now: at('05-24T00:00') })
  const setHolidays = (...dates) => s.must('saveCalendar', { input: { code: 'holidays', dates } })
  await s.must('saveCalendar', { input: { code: 'weekends', crons: ['* * * * SAT,SUN'] } })
  await setHolidays('2027-05-31')
  const calendars = ['weekends', 'holidays'].map((code) => ({ code, shift }))
  const input = {
    schedule: { cron },
    calendars,
    missedAfter: '99d',
    overlapPolicy: 'ALLOW',
    target: call('ok'),
    ...more,
  }
  const { id, nextRunAt } = await s.create(input)
  const next = async () => (await s.activity(id, 'nextRunAt')).nextRunAt
  const recordsBy = async (time) => {
    await s.setTime(at(time))
    return s.runs(id, RECORD)
  }
  return { s, id, input, nextRunAt, next, setHolidays, recordsBy }
}

it('runs on the last business day, and not again when the holiday is removed', async () => {
  const { s, id, nextRunAt, next, setHolidays, recordsBy } = await start('0 9 L * *', 'PREVIOUS_DAY')
  expect(nextRunAt).toBe(at('05-28T09:00'))
  expect((await s.activity(id, 'upcoming(count: 3) { at shiftedFrom }')).upcoming).toEqual([
    { at: at('05-28T09:00'), shiftedFrom: at('05-31T09:00') },
    { at: at('06-30T09:00'), shiftedFrom: null },
    { at: at('07-30T09:00'), shiftedFrom: at('07-31T09:00') },
  ])
  const explainBoth = () =>
    Promise.all(['05-28T09:00', '05-31T09:00'].map((time) => s.explain(id, Date.parse(at(time)))))
  for (const { verdict, message } of await explainBoth())
    expect([verdict, message]).toEqual(['NOT_YET', expect.stringContaining(`It will fire at ${at('05-28T09:00')}`)])
  expect(await recordsBy('05-29T00:00')).toEqual([ran('05-28T09:00')])
  await setHolidays()
  await s.update(id, { calendars: null })
  expect(await next()).toBe(at('06-30T09:00'))
  expect((await s.tries.skip({ id, at: at('05-31T09:00') })).userErrors[0].message).toContain('has fired early')
  expect(await recordsBy('06-02T00:00')).toEqual([ran('05-28T09:00')])
  expect((await explainBoth()).map(({ verdict }) => verdict)).toEqual(['SUCCEEDED', 'SUCCEEDED'])
  expect(await s.must('backfill', { id, from: at('05-30T00:00'), to: at('06-01T00:00') })).toMatchObject({
    queued: 0,
    deduplicated: 1,
  })
})

it.each([
  ['PREVIOUS_DAY', [ran('05-28T09:00', 4), ran('05-28T17:00', 4), ran('06-01T09:00'), ran('06-01T17:00')]],
  ['NEXT_DAY', [ran('05-28T09:00'), ran('05-28T17:00'), ran('06-01T09:00', 4), ran('06-01T17:00', 4)]],
])('makes one run of the occurrences that land together, with %s', async (shift, expected) => {
  const { s, id, recordsBy } = await start('0 9,17 * * *', shift, { startAt: at('05-28T00:00') })
  expect(await recordsBy('06-02T00:00')).toEqual(expected)
  expect(await s.must('backfill', { id, from: at('05-28T00:00'), to: at('06-02T00:00') })).toMatchObject({
    queued: 0,
    deduplicated: 10,
  })
})

it('follows a new holiday at once, and skips what it would move into the past', async () => {
  const { s, next, setHolidays, recordsBy } = await start('0 9 * * THU', 'PREVIOUS_DAY')
  await setHolidays('2027-05-27')
  expect(await next()).toBe(at('05-26T09:00'))
  await setHolidays()
  expect(await next()).toBe(at('05-27T09:00'))
  await s.setTime(at('05-26T09:01'))
  await setHolidays('2027-05-27')
  expect(await recordsBy('05-28T00:00')).toEqual([ran('05-27T09:00', 1, 'CALENDAR')])
})

it('still runs one that waits for a later day when its holiday is removed, or its endAt changed', async () => {
  const { s, id, setHolidays, recordsBy } = await start('0 9 L * *', 'NEXT_DAY')
  await s.setTime(at('05-31T12:00'))
  await setHolidays()
  await s.update(id, { endAt: at('12-01T00:00') })
  expect(await s.must('backfill', { id, from: at('05-31T00:00'), to: at('05-31T12:00') })).toMatchObject({ queued: 0 })
  expect(await recordsBy('06-02T00:00')).toEqual([ran('06-01T09:00')])
})

it.each([
  ['2027-07-01', ran('07-01T09:00')],
  ['2027-07-02', ran('05-31T09:00', 1, 'CALENDAR')],
])('moves one by 31 days at most: a closure until %s', async (end, expected) => {
  const { s, recordsBy } = await start('0 9 31 5 *', 'NEXT_DAY')
  await s.must('saveCalendar', {
    input: { code: 'holidays', periods: [{ from: at('05-30T00:00'), to: `${end}T00:00:00Z` }] },
  })
  expect(await recordsBy('07-09T00:00')).toEqual([expected])
})

it('lets skipping win over shifting, and shifting over deferring', async () => {
  const { s, id, setHolidays, recordsBy } = await start('0 9 * * SAT', 'NEXT_DAY')
  await setHolidays('2027-05-31', '2027-06-05')
  await s.must('saveCalendar', { input: { code: 'freeze', dates: ['2027-05-29', '2027-06-01'] } })
  await s.update(id, {
    calendars: [{ code: 'freeze', defer: true }, { code: 'weekends', shift: 'NEXT_DAY' }, { code: 'holidays' }],
  })
  expect(await recordsBy('06-09T00:00')).toEqual([ran('06-02T09:00'), ran('06-05T09:00', 1, 'CALENDAR')])
})

it('marks by original times, and by a time that occurrences are only moved to', async () => {
  const daily = await start('0 9 * * *', 'PREVIOUS_DAY', { startAt: at('05-28T00:00') })
  for (const time of ['05-28T09:00', '05-30T09:00']) await daily.s.must('skip', { id: daily.id, at: at(time) })
  expect(await daily.recordsBy('06-01T00:00')).toEqual([
    ran('05-28T09:00', 1, 'MARKED'),
    ran('05-28T09:00', 2),
    ran('05-30T09:00', 1, 'MARKED'),
  ])

  const { s, id, next } = await start('0 9 L * *', 'PREVIOUS_DAY')
  await s.must('skip', { id, at: at('05-28T09:00') })
  expect((await s.activity(id, 'upcoming(count: 1) { at skipReason }')).upcoming).toEqual([
    { at: at('05-31T09:00'), skipReason: 'MARKED' },
  ])
  await s.must('skip', { id, at: at('05-28T09:00'), skip: false })
  expect(await next()).toBe(at('05-28T09:00'))
})

it('catches up once after an outage, and backfills only what was missed', async () => {
  const { s, id, recordsBy } = await start('0 9 * * *', 'NEXT_DAY', { missedAfter: '1m' })
  expect(await recordsBy('06-01T12:00')).toEqual([ran('05-24T09:00', 5, 'MISSED'), ran('06-01T09:00', 4)])
  expect((await s.explain(id, Date.parse(at('05-26T09:00')))).verdict).toBe('DEDUPLICATED')
  expect(await s.must('backfill', { id, from: at('05-24T00:00'), to: at('06-01T12:00') })).toMatchObject({
    queued: 5,
    deduplicated: 4,
  })
})

it('keeps the wall time across a change of the clocks, also for a one-off', async () => {
  const { s, input } = await start('0 9 * * *', 'NEXT_DAY')
  const { nextRunAt } = await s.create({ ...input, schedule: { runAt: at('10-30T07:00') }, timeZone: 'Europe/Berlin' })
  expect(nextRunAt).toBe(at('11-01T08:00'))
})

it('shows the shift in the definition, and applies that unchanged', async () => {
  const { s, id } = await start('0 9 L * *', 'PREVIOUS_DAY', { key: 'payroll' })
  const { definition, attributesJson } = await s.activity(id)
  expect(definition.calendars[0]).toEqual({ code: 'weekends', defer: false, shift: 'PREVIOUS_DAY' })
  expect(JSON.parse(attributesJson).calendars).toEqual(definition.calendars)
  expect(await s.apply([definition])).toMatchObject([{ kind: 'UNCHANGED' }])
  expect(await s.apply([{ ...definition, calendars: [{ code: 'weekends', shift: 'NEXT_DAY' }] }])).toMatchObject([
    { fields: ['calendars'] },
  ])
})

it('refuses what cannot shift', async () => {
  const { s, input } = await start('0 9 * * *', 'NEXT_DAY')
  const refusalOf = async (more) => (await s.tries.create({ input: { ...input, ...more } })).userErrors[0]?.message
  expect(await refusalOf({ calendars: [{ code: 'weekends', shift: 'NEXT_DAY', defer: true }] })).toContain(
    'either defers',
  )
  expect(await refusalOf({ calendars: [...input.calendars, { code: 'weekends', shift: 'PREVIOUS_DAY' }] })).toContain(
    'one direction',
  )
  expect(await refusalOf({ schedule: { onEvent: { source: 'shop' } } })).toContain('an event has none')
  expect(await refusalOf({ schedule: { cron: '* * * 12 *' } })).toContain('is 100')
  expect(await refusalOf({ schedule: { cron: '*/15 * * * *' } })).toBeUndefined()
})

it('finds the next slot after a pause, in which a calendar changed', async () => {
  const { s, id, next, setHolidays, recordsBy } = await start('0 9 L * *', 'PREVIOUS_DAY')
  await s.setEnabled(id, false, { until: at('05-26T00:00') })
  await s.advance(DAY + HOUR)
  await setHolidays('2027-05-28', '2027-05-31')
  expect([await next(), (await s.activity(id)).enabled]).toEqual([at('05-27T09:00'), false])
  expect(await recordsBy('06-01T00:00')).toEqual([ran('05-27T09:00')])
})
