import { expect, it, onTestFinished } from 'vitest'
import { calendarOf } from '../../src/catalog/calendars.js'
import { readEvents } from '../../src/time/ics-events.js'
import { workSoFar } from '../../src/time/work-meter.js'
import { UTC } from '../../src/time/zone.js'
import { brief, call, DAY, HOUR, iso, startScheduler } from '../support/scheduler.js'

const NOW = Date.parse('2027-06-01T00:00:00Z')
const basic = (at) => iso(at).replace(/[-:]|\.000/g, '')
const repeating = (start, frequency) =>
  `BEGIN:VEVENT\nDTSTART:${basic(start)}\nDURATION:PT1S\nRRULE:FREQ=${frequency}\nEND:VEVENT`
/** One second in every ten, from 01:00 to about 15:00 each day. */
const MANY = Array.from({ length: 5000 }, (_, index) => repeating(NOW + HOUR + index * 10_000, 'DAILY'))
const CHAIN = [repeating(NOW, 'SECONDLY')]

/** Watches the calendar's count of searches, which unlike a time is the same on a busy machine. */
async function startWith(events) {
  const s = await startScheduler({ now: iso(NOW) })
  await s.must('saveCalendar', {
    input: { code: 'large', ics: `BEGIN:VCALENDAR\n${events.join('\n')}\nEND:VCALENDAR` },
  })
  const calendar = calendarOf(s.app.configCache, 'large')
  const effort = { total: 0, inOneTurn: 0 }
  let turn = setImmediate(function watch() {
    effort.inOneTurn = Math.max(effort.inOneTurn, calendar.effort - effort.total)
    effort.total = calendar.effort
    turn = setImmediate(watch)
  })
  onTestFinished(() => clearImmediate(turn))
  return { ...s, effort }
}

const preview = async (s, input) =>
  (
    await s.gql(
      'query ($input: PreviewScheduleInput!) { previewSchedule(input: $input) { occurrences { skipReason deferredUntil } } }',
      { input },
    )
  ).previewSchedule.occurrences

it('shares the event loop while it previews, lists and catches up against 5,000 repeating events', async () => {
  const s = await startWith(MANY)
  const when = { schedule: { cron: '0 2 * * *' }, calendars: [{ code: 'large' }] }
  const skipped = Array(60).fill({ skipReason: 'CALENDAR' })
  expect(await preview(s, { ...when, count: 60 })).toMatchObject(skipped)
  const { id } = await s.create({ ...when, target: call('ok'), missedRunPolicy: 'FIRE_ALL' })
  expect((await s.activity(id, 'upcoming(count: 60) { skipReason }')).upcoming).toEqual(skipped)
  const { upcomingOccurrences } = await s.gql(
    `{ upcomingOccurrences(first: 60, until: "2030-01-01T00:00:00Z") { occurrence { skipReason } } }`,
  )
  expect(upcomingOccurrences.map(({ occurrence }) => occurrence)).toEqual(skipped)
  await s.setTime(NOW + 60 * DAY)
  expect(brief(await s.runs(id))).toEqual(Array(60).fill('SKIPPED/CALENDAR'))
  expect(s.effort.inOneTurn).toBeLessThan(50_000)
})

it("projects a member's busiest day with a bounded effort", async () => {
  const s = await startWith(MANY)
  await s.must('saveUser', { input: { username: 'ann', role: 'MEMBER' } })
  const { secret } = await s.must('createToken', { input: { username: 'ann' } })
  const input = (cron) => ({ schedule: { cron }, calendars: [{ code: 'large' }], target: { notify: { title: 'Hi' } } })
  await s.must('create', { input: input('0,30 * * * *') }, secret)
  const { userErrors } = await s.tries.create({ input: input('*/10 * * * *') }, secret)
  expect(userErrors).toMatchObject([{ code: 'QUOTA_EXCEEDED' }])
  expect(s.effort.total).toBeLessThan(150_000)
})

it('follows an endless chain of one-second events only to defer, and once for all that wait for one end', async () => {
  const s = await startWith(CHAIN)
  const every = { schedule: { every: '1s' }, count: 20 }
  expect(await preview(s, { ...every, calendars: [{ code: 'large' }] })).toHaveLength(20)
  expect(s.effort.total).toBeLessThan(50)
  const deferred = await preview(s, { ...every, calendars: [{ code: 'large', defer: true }] })
  expect(new Set(deferred.map(({ deferredUntil }) => deferredUntil)).size).toBe(1)
  expect(s.effort.total).toBeLessThan(10_500)
})

const icsOf = (...parts) => `BEGIN:VCALENDAR\n${parts.flat().join('\n')}\nEND:VCALENDAR`
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index))
const eventOf = (...lines) => ['BEGIN:VEVENT', ...lines, 'END:VEVENT'].join('\n')

it('refuses a calendar that would hold up firings, after a bounded amount of work', async () => {
  const s = await startScheduler({ now: iso(NOW) })
  const hours = many(20_000, (index) => basic(NOW - index * HOUR))
  const barren = 'RRULE:FREQ=YEARLY;BYYEARDAY=366;BYMONTHDAY=1'
  const observance = `BEGIN:STANDARD\nDTSTART:00010101T000000\nTZOFFSETFROM:+0100\nTZOFFSETTO:+0100\n${barren}\nEND:STANDARD`
  const extremes = {
    'long counts': many(100, (index) => repeating(NOW + index * 1000, 'DAILY;COUNT=1000000')),
    'long events that never repeat': many(200, () => eventOf('DTSTART:19000101T000000Z', 'DURATION:P30000D', barren)),
    'overlaps that are all excepted': many(3, () =>
      eventOf('DTSTART:20200101T000000Z', 'DURATION:P830D', 'RRULE:FREQ=HOURLY', `EXDATE:${hours}`),
    ),
    'a zone that is slow to ask': [
      `BEGIN:VTIMEZONE\nTZID:Own\n${many(50, () => observance).join('\n')}\nEND:VTIMEZONE`,
      eventOf('DTSTART;TZID=Own:20270101T000000'),
    ],
  }
  for (const [name, parts] of Object.entries(extremes)) {
    const before = workSoFar()
    const { userErrors } = await s.tries.saveCalendar({ input: { code: 'extreme', ics: icsOf(parts) } })
    expect(userErrors, name).toMatchObject([
      { field: ['input', 'ics'], message: expect.stringMatching(/more than the limit of \d+ steps/) },
    ])
    expect(workSoFar() - before, name).toBeLessThan(6_000_000)
  }
  expect(s.app.configCache.calendars.size).toBe(0)

  // Its activities must go on firing if one like it is stored all the same.
  const spec = {
    timeZone: 'UTC',
    dates: [],
    periods: [],
    crons: [],
    ics: icsOf(extremes['a zone that is slow to ask']),
  }
  expect(calendarOf({ calendars: new Map([['stored', { spec }]]) }, 'stored').holds(NOW)).toBe(false)
})

it('has counted what there is to count before a firing first asks', async () => {
  const s = await startWith(many(200, (index) => repeating(NOW - 3650 * DAY + index * 1000, 'DAILY;COUNT=5000')))
  const before = workSoFar()
  expect(calendarOf(s.app.configCache, 'large').holds(NOW + 12 * HOUR)).toBe(false)
  expect(workSoFar() - before).toBeLessThan(50_000)
})

it("reads one event's long lists of dates in many steps", () => {
  const dates = many(5000, (index) => basic(NOW + index * DAY))
  const steps = readEvents(icsOf(eventOf(`DTSTART:${dates[0]}`, `RDATE:${dates}`, `EXDATE:${dates}`)), UTC)
  expect([...steps].length).toBeGreaterThan(10_000)
})
