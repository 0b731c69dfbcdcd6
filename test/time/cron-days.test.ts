import fc from 'fast-check'
import { expect, it } from 'vitest'
import { compileCalendar } from '../../src/time/calendar.js'
import { describeTiming } from '../../src/time/describe.js'
import { at, cron, iso, refusal, take, timing } from './timing.js'

const dates = (expression, after, count) =>
  take(cron(expression), at(after), count).map((each) => iso(each).slice(0, 10))

it.each([
  ['15W', '2027-05-01', ['2027-05-14', '2027-06-15', '2027-07-15', '2027-08-16']],
  ['1w', '2027-04-30', ['2027-05-03', '2027-06-01']],
  ['31W', '2027-09-01', ['2027-10-29', '2027-12-31']],
  ['LW', '2027-01-01', ['2027-01-29', '2027-02-26', '2027-03-31']],
  ['L-2', '2028-01-01', ['2028-01-29', '2028-02-27', '2028-03-29', '2028-04-28']],
  ['L-30', '2027-01-02', ['2027-03-01', '2027-05-01']],
  ['L-1W', '2027-01-01', ['2027-01-29', '2027-02-26', '2027-03-30']],
  ['1,15W,L', '2027-05-01', ['2027-05-01', '2027-05-14', '2027-05-31']],
])('fires on the day of month %s', (day, after, expected) => {
  expect(dates(`0 9 ${day} * ?`, after, expected.length)).toEqual(expected)
})

it("takes the month's nearest weekday, in any month", () => {
  const property = fc.property(fc.nat(400), fc.integer({ min: 1, max: 31 }), fc.boolean(), (months, nth, fromEnd) => {
    const first = new Date(Date.UTC(2027, months))
    const days = Array.from({ length: 31 }, (_, index) => new Date(Date.UTC(2027, months, index + 1, 9))).filter(
      (day) => day.getUTCMonth() === first.getUTCMonth(),
    )
    const aim = days.at(fromEnd ? -nth : nth - 1)
    const weekdays = days.filter((day) => day.getUTCDay() % 6 !== 0)
    const expected = aim ? weekdays.sort((a, b) => Math.abs(a - aim) - Math.abs(b - aim)).slice(0, 1) : []
    const fired = take(cron(`0 9 ${fromEnd ? `L-${nth - 1}` : nth}W * *`), +first, 2)
    expect(fired.filter((each) => each <= days.at(-1))).toEqual(expected.map(Number))
  })
  fc.assert(property, { seed: 1, numRuns: 1000 })
})

it("takes them in a calendar's crons", () => {
  const calendar = compileCalendar({ timeZone: 'UTC', dates: [], periods: [], crons: ['* * LW * *'], ics: null }).now()
  expect(['2027-01-29', '2027-01-31'].map((date) => calendar.holds(at(date)))).toEqual([true, false])
})

it.each([
  ['15W *', 'on the weekday nearest the 15th day of the month'],
  ['LW *', 'on the last weekday of the month'],
  ['L-2 3', 'on the 3rd-to-last day of the month, only in March'],
  ['1,15W *', 'on the 1st day and the weekday nearest the 15th day of the month'],
])('describes %s', (fields, words) => {
  expect(describeTiming(timing({ kind: 'CRON', cron: `0 9 ${fields} *` }))).toBe(`At 09:00, ${words} (UTC)`)
})

it.each([
  ['0 9 1-5W * *', 'a W goes after one day'],
  ['0 9 W * *', 'a W goes after one day'],
  ['0 9 32W * *', 'out of range'],
  ['0 9 L-31 * *', 'goes up to 30'],
  ['0 9 30W 2 *', 'never fires'],
  ['0 9 L-29 2 *', 'never fires'],
  ['0 9 15W * MON', 'restricts both'],
  ['CRON_TZ=Asia/Tokyo 30 7 * * *', 'Give "Asia/Tokyo" as `timeZone`, and "30 7 * * *" as the cron.'],
  ['TZ=UTC @daily', 'Give "UTC" as `timeZone`, and "@daily" as the cron.'],
  ['30 7 * * * Asia/Tokyo', 'Give "Asia/Tokyo" as `timeZone`, and "30 7 * * *" as the cron.'],
  ['0 12 LW * ? *', 'Leave out the year: "0 12 LW * ?".'],
  ['0 0 12 LW * ?', 'Leave out the seconds: "0 12 LW * ?".'],
  ['0 12 ? * 2-6 *', 'Write its weekdays as names'],
  ['cron(0 12 * * ? *)', 'Leave out "cron(", the year'],
])('says what is wrong with %s', (expression, words) => {
  expect(refusal(() => cron(expression)).message).toContain(words)
})
