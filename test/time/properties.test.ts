import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { compileRecurrence } from '../../src/time/recurrence.js'
import { TimeError } from '../../src/time/time-error.js'
import { CLOCK_CHANGES, DAY, expandRrule, fire, HOUR, MINUTE, minutesAround, writeRrule } from './oracle.js'
import { cron, take, timing } from './timing.js'

const between = (min, max) => fc.integer({ min, max })
const someOf = (item, maxLength = 4) => fc.uniqueArray(item, { minLength: 1, maxLength })
const maybe = (item, freq = 2) => fc.option(item, { nil: undefined, freq })
const rarely = (item) => fc.oneof({ arbitrary: fc.constant(undefined), weight: 3 }, { arbitrary: item, weight: 1 })
/** Mostly the hours in which clocks change. */
const hour = fc.oneof(fc.constantFrom(23, 0, 1, 2, 3), fc.constantFrom(23, 0, 1, 2, 3), between(0, 23))
const minute = fc.oneof(fc.constantFrom(0, 1, 15, 30, 45, 59), between(0, 59))
const policies = fc.record({
  dstGap: fc.constantFrom('RUN_AFTER', 'SKIP'),
  dstRepeat: fc.constantFrom('FIRST', 'SECOND', 'BOTH'),
})
/** Ranges within a span, as fractions of it. */
const probes = fc.array(fc.tuple(between(0, 1000), between(0, 1000), between(1, 40)), { minLength: 3, maxLength: 3 })

/** Holds `next`, `count` and `latest` against the oracle's instants in (after, through]. */
function expectAgreement(recurrence, fired, after, through, ranges) {
  const within = (from, to) => fired.filter((at) => at > from && at <= to)
  const expected = within(after, through)
  expect(
    take(recurrence, after, expected.length + 1)
      .filter((at) => at <= through)
      .join(),
  ).toBe(expected.join())
  expect(recurrence.count(after, through)).toBe(expected.length)
  for (const [a, b, limit] of ranges) {
    // Half of the bounds sit on an occurrence, where an error of one would show.
    const place = (n) =>
      (n % 2 ? expected[Math.floor((expected.length * n) / 1000)] : null) ?? after + ((through - after) * n) / 1000
    const [from, to] = [place(Math.min(a, b)), place(Math.max(a, b))]
    expect(recurrence.count(from, to)).toBe(within(from, to).length)
    expect(recurrence.latest(from, to, limit)).toEqual(within(from, to).slice(-limit))
    const following = within(from, through)[0]
    if (following) expect(recurrence.next(from)).toBe(following)
  }
}

/** Null for a rule that is refused as never firing. */
function compileUnlessNever(rule, options) {
  try {
    return compileRecurrence(timing({ kind: 'RRULE', rrule: writeRrule(rule) }, options))
  } catch (error) {
    if (error instanceof TimeError && error.message.includes('never fires')) return null
    throw error
  }
}

/** A cron field's text, with the values that it stands for. */
const field = (value, size) =>
  fc.oneof(
    someOf(value).map((values) => ({ text: values.join(), has: (n) => values.includes(n) })),
    fc.tuple(value, value).map(([from, to]) => ({
      text: `${from}-${to}`,
      has: (n) => (from <= to ? n >= from && n <= to : n >= from || n <= to),
    })),
    fc
      .tuple(value, between(1, size))
      .map(([from, step]) => ({ text: `${from}/${step}`, has: (n) => n >= from && (n - from) % step === 0 })),
    between(1, size / 2).map((step) => ({ text: step === 1 ? '*' : `*/${step}`, has: (n) => n % step === 0 })),
  )

describe.each(CLOCK_CHANGES)('around the clock change in %s on %s', (timeZone, date) => {
  const after = Date.parse(date) - DAY
  const through = Date.parse(date) + 2 * DAY
  const options = { seed: Date.parse(date) / DAY, numRuns: 30 }

  it('has one to test against', () => {
    expect(
      new Set(
        minutesAround(timeZone, date)
          .filter(({ at }) => at > after && at < through)
          .map(({ at, wall }) => wall - at),
      ).size,
    ).toBe(2)
  })

  it('fires a cron as the oracle does', () => {
    const weekdays = maybe(someOf(between(0, 6), 6))
    const property = fc.property(
      field(minute, 60),
      field(hour, 24),
      weekdays,
      policies,
      probes,
      (minutes, hours, days, policy, ranges) => {
        const matches = (wall) => {
          const clock = new Date(wall)
          return (
            minutes.has(clock.getUTCMinutes()) &&
            hours.has(clock.getUTCHours()) &&
            (!days || days.includes(clock.getUTCDay()))
          )
        }
        const isFixed = minutes.text[0] !== '*' && hours.text[0] !== '*'
        const gap = isFixed && policy.dstGap === 'RUN_AFTER' ? 'AT_END' : 'SKIP'
        const fired = fire(minutesAround(timeZone, date), matches, gap, isFixed ? policy.dstRepeat : 'BOTH')
        const recurrence = cron(`${minutes.text} ${hours.text} * * ${days ?? '*'}`, { timeZone, ...policy })
        expectAgreement(recurrence, fired, after, through, ranges)
      },
    )
    fc.assert(property, options)
  })

  it('fires an RRULE as the oracle does', () => {
    const rules = fc
      .record({
        FREQ: fc.constantFrom('MINUTELY', 'HOURLY', 'DAILY', 'DAILY'),
        INTERVAL: maybe(fc.constantFrom(2, 3, 7, 25, 90)),
        COUNT: rarely(between(1, 200)),
        BYHOUR: maybe(someOf(hour)),
        BYMINUTE: maybe(someOf(minute)),
        BYDAY: rarely(someOf(fc.record({ weekday: between(0, 6) }), 6)),
        BYSETPOS: rarely(someOf(fc.constantFrom(1, 2, -1, -2))),
      })
      .filter((rule) => !rule.BYSETPOS || rule.BYMINUTE)
    const property = fc.property(rules, between(0, 4400), policies, probes, (rule, startIndex, policy, ranges) => {
      const minutes = minutesAround(timeZone, date)
      const start = minutes[startIndex]
      const walls = new Set(expandRrule(rule, start.wall, through + DAY, MINUTE, rule.BYSETPOS ? DAY : 0))
      const gap = policy.dstGap === 'SKIP' ? 'SKIP' : 'SHIFT'
      const fired = fire(minutes, (wall) => walls.has(wall), gap, policy.dstRepeat).filter((at) => at >= start.at)
      const recurrence = compileUnlessNever(rule, { timeZone, startAt: start.at, ...policy })
      if (recurrence) expectAgreement(recurrence, fired, after, through, ranges)
      else expect(fired).toEqual([])
    })
    fc.assert(property, options)
  })
})

describe('over years', () => {
  const start = between(0, 3000).map((day) => Date.UTC(2024, 0, 1, 9) + day * DAY)
  const span = 5 * 365 * DAY

  it('picks the dates of an RRULE as the oracle does', () => {
    const nth = fc.constantFrom(1, 2, 5, -1, -2)
    const rules = fc
      .record({
        FREQ: fc.constantFrom('DAILY', 'WEEKLY', 'MONTHLY', 'YEARLY'),
        INTERVAL: maybe(between(1, 5)),
        COUNT: rarely(between(1, 60)),
        WKST: maybe(between(0, 6)),
        BYMONTH: maybe(someOf(between(1, 12))),
        BYMONTHDAY: rarely(someOf(fc.oneof(between(1, 31), between(-31, -1)))),
        BYDAY: maybe(someOf(fc.record({ weekday: between(0, 6), nth: rarely(nth) }))),
        BYSETPOS: rarely(someOf(nth)),
      })
      .filter(({ FREQ, BYMONTHDAY, BYDAY, BYSETPOS, BYMONTH }) => {
        const countsInMonth = FREQ === 'MONTHLY' || (FREQ === 'YEARLY' && BYMONTH)
        return (
          !(FREQ === 'WEEKLY' && BYMONTHDAY) &&
          (!BYSETPOS || BYDAY) &&
          (countsInMonth || !BYDAY?.some(({ nth }) => nth))
        )
      })
    const property = fc.property(rules, start, probes, (rule, startAt, ranges) => {
      const fired = expandRrule(rule, startAt, startAt + span + HOUR, DAY, 366 * DAY)
      const recurrence = compileUnlessNever(rule, { startAt })
      if (recurrence) expectAgreement(recurrence, fired, startAt - 1, startAt + span, ranges)
      else expect(fired).toEqual([])
    })
    fc.assert(property, { seed: 1, numRuns: 300 })
  })

  it('keeps an interval on its grid, within its bounds', () => {
    const property = fc.property(
      start,
      between(1000, 40 * DAY),
      between(0, 90),
      probes,
      (startAt, every, last, ranges) => {
        const fired = Array.from({ length: last + 1 }, (_, index) => startAt + index * every)
        const recurrence = compileRecurrence(timing({ kind: 'EVERY', every }, { startAt, endAt: fired.at(-1) }))
        expectAgreement(recurrence, fired, startAt - 10 * every, startAt + 100 * every, ranges)
      },
    )
    fc.assert(property, { seed: 2, numRuns: 100 })
  })
})
