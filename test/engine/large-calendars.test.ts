import { expect, it, onTestFinished } from 'vitest'
import { calendarOf } from '../../src/catalog/calendars.js'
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
  const calendar = calendarOf(s.app.rules, 'large')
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
