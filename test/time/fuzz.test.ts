import fc from 'fast-check'
import { expect, it } from 'vitest'
import { describeTiming } from '../../src/time/describe.js'
import { formatDuration, parseDuration } from '../../src/time/duration.js'
import { compileRecurrence } from '../../src/time/recurrence.js'
import { TimeError } from '../../src/time/time-error.js'
import { at, take, timing } from './timing.js'

const START = at('2027-03-01T09:00Z')
const joined = (item, glue, minLength, maxLength) =>
  fc.array(item, { minLength, maxLength }).map((items) => items.join(glue))
const tokens = (text) => fc.constantFrom(...text.split(' '))

/** Each text is either refused with a TimeError or passes `check`, and both happen often. */
function fuzz(texts, numRuns, read, check) {
  let accepted = 0
  const property = fc.property(
    fc.oneof({ arbitrary: texts, weight: 9 }, { arbitrary: fc.string({ unit: 'binary' }), weight: 1 }),
    (text) => {
      let result
      try {
        result = read(text)
      } catch (error) {
        if (error instanceof TimeError) return
        throw error
      }
      accepted++
      check(result, text)
    },
  )
  fc.assert(property, { seed: 3, numRuns })
  expect(accepted).toBeGreaterThan(numRuns / 20)
  expect(accepted).toBeLessThan(numRuns * 0.9)
}

function fuzzRule(texts, numRuns, toRule) {
  const toTiming = (text) => timing(toRule(text), { timeZone: 'America/Santiago', startAt: START })
  fuzz(
    texts,
    numRuns,
    (text) => compileRecurrence(toTiming(text)),
    (recurrence, text) => {
      const found = take(recurrence, START - 1, 3)
      expect(found.length).toBeGreaterThan(0)
      expect(found.every((instant, index) => instant > (found[index - 1] ?? START - 1))).toBe(true)
      expect(describeTiming(toTiming(text))).toMatch(/^(?!.*(undefined|NaN|null)).+ \(America\/Santiago\)$/)
    },
  )
}

it('reads or refuses any cron', () => {
  const noise = joined(tokens('* ? , - / # L W 0 1 5 7 12 31 60 99999999999999999999 . MON feb friday @ é'), '', 1, 4)
  const sound = tokens('* * * * * * 1 5 7 */2 1-5 5-1 3/2 1,7 2-6/3 6-2/2 1,3-5,*/4')
  const field = (own) =>
    fc.oneof({ arbitrary: sound, weight: 8 }, { arbitrary: tokens(own), weight: 3 }, { arbitrary: noise, weight: 1 })
  const fields = fc.tuple(
    field('0 59 0/15'),
    field('0 22-2'),
    field('L ? 31 1,L ?/3'),
    field('feb NOV-Feb june JAN/3'),
    field('5L sun#5 ? 7L FRI-MON 1#1,friL'),
  )
  fuzzRule(
    fields.map((all) => all.join(' ')),
    2000,
    (cron) => ({ kind: 'CRON', cron }),
  )
})

it('reads or refuses any RRULE', () => {
  const values = joined(
    fc.oneof({ arbitrary: tokens('1 2 5 7 12'), weight: 6 }, tokens('0 -1 +3 31 53 366 -366 999999999 1e3 1.5 =')),
    ',',
    1,
    2,
  )
  const part = fc.oneof(
    {
      arbitrary: fc
        .tuple(tokens('INTERVAL COUNT BYSECOND BYMINUTE BYHOUR BYMONTHDAY BYYEARDAY BYWEEKNO BYMONTH BYSETPOS'), values)
        .map((pair) => pair.join('=')),
      weight: 3,
    },
    tokens(
      'BYDAY=MO,FR BYDAY=-1SU byday=53TU BYDAY=0MO WKST=SU UNTIL=20280101 UNTIL=99991231T235959Z UNTIL=20280230 ; FREQ',
    ),
  )
  const rules = fc.tuple(tokens('SECONDLY MINUTELY HOURLY DAILY WEEKLY MONTHLY YEARLY'), joined(part, ';', 0, 4))
  fuzzRule(
    rules.map(([frequency, parts]) => `FREQ=${frequency};${parts}`),
    1000,
    (rrule) => ({ kind: 'RRULE', rrule }),
  )
})

it('reads or refuses any duration', () => {
  const term = fc
    .tuple(tokens('0 1 30 1.5 0,5 999999999999 -1 . 1e9'), tokens('ms s m h d w S M H D y T'))
    .map((pair) => pair.join(''))
  const texts = fc.tuple(fc.constantFrom('', '', 'P', 'pt', ' '), joined(term, '', 1, 3)).map((pair) => pair.join(''))
  fuzz(texts, 3000, parseDuration, (ms) => {
    expect(Number.isSafeInteger(ms) && ms >= 0).toBe(true)
    expect(parseDuration(formatDuration(ms))).toBe(ms)
  })
})

it('refuses huge texts with a short message', () => {
  for (const text of ['1'.repeat(1e6), '1s'.repeat(1e5), '* '.repeat(1e5), `FREQ=DAILY;BYHOUR=${'1,'.repeat(1e5)}1`]) {
    const short = /^.{20,300}$/
    expect(() => parseDuration(text)).toThrow(short)
    expect(() => compileRecurrence(timing({ kind: 'CRON', cron: text }))).toThrow(short)
    expect(() => compileRecurrence(timing({ kind: 'RRULE', rrule: text }, { startAt: START }))).toThrow(short)
  }
})
