import { describe, expect, it } from 'vitest'
import { parseCronFields } from '../../src/time/cron-syntax.js'
import { describeTiming } from '../../src/time/describe.js'
import { compileRecurrence, defaultStartAt } from '../../src/time/recurrence.js'
import { at, cron, iso, refusal, rrule, take, timing } from './timing.js'

const NEW_YORK = { timeZone: 'America/New_York' }
const list = (recurrence, after, count) => take(recurrence, at(after), count).map(iso)
const dates = (recurrence, count) => list(recurrence, '2000-01-01', count).map((text) => text.slice(0, 10))

describe('bounds', () => {
  it('fires a one-off once', () => {
    const runAt = at('2027-05-01T10:00:00.123Z')
    const once = compileRecurrence(timing({ kind: 'ONCE', runAt }))
    expect([once.next(-Infinity), once.next(runAt - 1), once.next(runAt)]).toEqual([runAt, runAt, null])
    expect([once.count(0, runAt), once.count(0, runAt - 1), once.count(runAt, Infinity)]).toEqual([1, 0, 0])
    expect(once.latest(0, Infinity, 5)).toEqual([runAt])
  })

  it('includes both startAt and endAt, and keeps them apart for activities that share a cron', () => {
    const bounded = cron('0 9 * * *', { startAt: at('2027-05-02T09:00Z'), endAt: at('2027-05-03T09:00Z') })
    expect(list(bounded, '2027-01-01', 5)).toEqual(['2027-05-02T09:00Z', '2027-05-03T09:00Z'])
    expect(list(cron('0 9 * * *'), '2027-01-01', 1)).toEqual(['2027-01-01T09:00Z'])
  })

  it('takes an endAt before the first occurrence as an empty schedule', () => {
    expect(rrule('FREQ=DAILY', '2027-05-01T09:00Z', { endAt: at('2027-04-01') }).next(0)).toBeNull()
  })

  it('ends with the year 9999, and answers null for what is no instant', () => {
    expect(list(cron('@yearly', NEW_YORK), '9998-06-01', 3)).toEqual(['9999-01-01T05:00Z'])
    for (const after of [NaN, Infinity, 1e300]) expect(cron('@daily', NEW_YORK).next(after)).toBeNull()
  })

  it('refuses an interval under a second, or with no start', () => {
    expect(refusal(() => compileRecurrence(timing({ kind: 'EVERY', every: 999 }, { startAt: 0 }))).path).toEqual([
      'schedule',
      'every',
    ])
    expect(refusal(() => compileRecurrence(timing({ kind: 'EVERY', every: 1000 }))).path).toEqual(['startAt'])
  })
})

describe("a year's outage", () => {
  const [from, to] = [at('2027-01-01'), at('2028-01-01')]

  it.each([
    [{ kind: 'EVERY', every: 1000 }, 365 * 86_400, 1000],
    [{ kind: 'CRON', cron: '* * * * *' }, 365 * 1440, 60_000],
    // On wall times, the repeated hour fires once, and the lost hour falls on the next.
    [{ kind: 'RRULE', rrule: 'FREQ=SECONDLY' }, 365 * 86_400 - 3600, 1000],
  ])('is counted for %o', (rule, count, step) => {
    const recurrence = compileRecurrence(timing(rule, { ...NEW_YORK, startAt: at('2017-01-01') }))
    expect(recurrence.count(from, to)).toBe(count)
    expect(recurrence.latest(from, to, 1000)).toEqual(
      Array.from({ length: 1000 }, (_, index) => to - (999 - index) * step),
    )
  })

  it('finds the end of a burst that lies months back', () => {
    const january = rrule('FREQ=SECONDLY;BYMONTH=1', '2027-01-01')
    expect(january.latest(from, to - 1, 2)).toEqual([at('2027-01-31T23:59:58Z'), at('2027-01-31T23:59:59Z')])
  })
})

describe('cron', () => {
  it.each([
    ['0/15 * * * *', 'minutes', [0, 15, 30, 45]],
    ['0 22-2 * * *', 'hours', [0, 1, 2, 22, 23]],
    ['0 22-3/2 * * *', 'hours', [0, 2, 22]],
    ['0 0 * nov-February *', 'months', [1, 2, 11, 12]],
    ['0 0 30-2 * *', 'monthDays', [1, 2, 30, 31]],
    ['0 0 * * FRI-MON', 'weekdays', [5, 6, 0, 1].map((weekday) => ({ weekday }))],
    ['0 0 13 * friL', 'weekdays', [{ weekday: 5, nth: -1 }]],
  ])('reads %s', (text, field, values) => {
    expect(parseCronFields(text)[field]).toEqual(values)
  })

  it.each([
    ['0 0 9 * * *', 'Leave out the seconds: "0 9 * * *"'],
    ['0 9 * * * 2028', 'Leave out the year: "0 9 * * *"'],
    ['0, 30 9 * * *', 'spaces around commas'],
    ['0 9 13 * 5', 'two activities: "0 9 13 * *" and "0 9 * * 5"'],
    ['*/90 * * * *', 'use `every`'],
    ['0 24 * * *', 'The hour "24" is out of range. Use 0 to 23.'],
    ['0 9 * * FUN', 'or SUN to SAT'],
    ['FREQ=DAILY', 'Give it as `rrule`'],
  ])('gives the cure for %s', (text, cure) => {
    expect(refusal(() => cron(text)).message).toContain(cure)
  })

  it('suggests an RRULE that does what both day fields meant', () => {
    const [, suggested] = /RRULE "(.+)"/.exec(refusal(() => cron('0 9 13 * 5')).message)
    expect(list(rrule(suggested, '2027-01-01'), '2027-01-01', 2)).toEqual(['2027-08-13T09:00Z', '2028-10-13T09:00Z'])
  })

  it('refuses a time that the clocks always skip', () => {
    expect(refusal(() => cron('30 2 * 3 0#2', { ...NEW_YORK, dstGap: 'SKIP' })).message).toContain('always skip')
    expect(list(cron('30 2 * 3 0#2', NEW_YORK), '2027-01-01', 1)).toEqual(['2027-03-14T07:00Z'])
  })
})

describe('RRULE', () => {
  it('is read in any letter case and spacing', () => {
    expect(dates(rrule(' rrule: freq=weekly; byday = mo, we ;\r\n', '2027-03-01'), 2)).toEqual([
      '2027-03-01',
      '2027-03-03',
    ])
  })

  it.each([
    ['UNTIL=20270303', 3],
    ['UNTIL=20270303T230000', 3],
    ['UNTIL=20270303T225959', 2],
    ['UNTIL=20270303T230000Z', 2],
  ])('reads %s in the zone unless it ends in Z', (until, count) => {
    expect(rrule(`FREQ=DAILY;${until}`, '2027-03-01T23:00-05:00', NEW_YORK).count(0, Infinity)).toBe(count)
  })

  it('drops the milliseconds of its start', () => {
    expect(list(rrule('FREQ=DAILY', '2027-03-01T09:00:00.750Z'), '2027-01-01', 1)).toEqual(['2027-03-01T09:00Z'])
  })

  it('takes the weekday of BYWEEKNO from its start', () => {
    expect(dates(rrule('FREQ=YEARLY;BYWEEKNO=53', '2026-01-02'), 2)).toEqual(['2027-01-01', '2032-12-31'])
  })

  it('takes a huge COUNT or INTERVAL', () => {
    expect(rrule('FREQ=SECONDLY;COUNT=1000000000', '2000-01-01').latest(0, at('2040-01-01'), 1)).toEqual([
      at('2000-01-01') + 999_999_999_000,
    ])
    for (const frequency of ['DAILY', 'MONTHLY', 'YEARLY']) {
      expect(dates(rrule(`FREQ=${frequency};INTERVAL=1000000000`, '2027-03-01'), 2)).toEqual(['2027-03-01'])
    }
  })

  it.each([
    ['DTSTART:20270301T090000Z\nRRULE:FREQ=DAILY', '`startAt`'],
    ['RRULE:FREQ=DAILY\nEXDATE:20270302', 'use a calendar'],
    ['FREQ=DAILY;BYHOUR=9;BYHOUR=10', 'BYHOUR is given twice'],
    ['FREQ=DAILY;UNTIL=20280230', 'UNTIL "20280230"'],
    ['FREQ=DAILY;UNTIL=20270101', 'UNTIL is before its start'],
    ['FREQ=MONTHLY;BYWEEKNO=2', 'Use FREQ=YEARLY'],
    ['FREQ=MONTHLY;BYSETPOS=1', 'another BY part'],
    ['FREQ=HOURLY;INTERVAL=2;BYHOUR=10', 'INTERVAL and BYHOUR'],
  ])('names what is wrong with %j', (text, cure) => {
    expect(refusal(() => rrule(text, '2027-03-01T09:00Z')).message).toContain(cure)
  })
})

describe('the default start', () => {
  const started = (text, timeZone, created, count) => {
    const rule = { kind: 'RRULE', rrule: text }
    const startAt = defaultStartAt(rule, timeZone, at(created))
    return list(compileRecurrence(timing(rule, { timeZone, startAt })), created, count)
  }

  it('is one interval on for EVERY, and absent for a cron or a one-off', () => {
    expect(defaultStartAt({ kind: 'EVERY', every: 5000 }, 'UTC', 1123)).toBe(6000)
    expect(defaultStartAt({ kind: 'CRON', cron: '@daily' }, 'UTC', 123)).toBeUndefined()
    expect(defaultStartAt({ kind: 'ONCE', runAt: 1 }, 'UTC', 123)).toBeUndefined()
  })

  it("is an RRULE's first occurrence, counted from local midnight", () => {
    expect(
      iso(
        defaultStartAt(
          { kind: 'RRULE', rrule: 'FREQ=HOURLY;INTERVAL=5' },
          'Asia/Kolkata',
          at('2027-03-01T11:11+05:30'),
        ),
      ),
    ).toBe('2027-03-01T09:30Z')
  })

  it('leaves the whole COUNT to run', () => {
    expect(started('FREQ=HOURLY;COUNT=2', 'UTC', '2027-03-01T15:20Z', 5)).toEqual([
      '2027-03-01T16:00Z',
      '2027-03-01T17:00Z',
    ])
  })

  it('does not let a gap move every later occurrence', () => {
    expect(started('FREQ=DAILY', 'America/Santiago', '2023-09-02T15:00Z', 2)).toEqual([
      '2023-09-03T04:00Z',
      '2023-09-04T03:00Z',
    ])
  })

  it('refuses a rule that is over', () => {
    expect(refusal(() => started('FREQ=DAILY;UNTIL=20270101', 'UTC', '2027-03-01', 1)).path).toEqual([
      'schedule',
      'rrule',
    ])
  })
})

describe('notes', () => {
  const note = (recurrence, after) => recurrence.note(recurrence.next(at(after)))

  it('tell where a lost time went', () => {
    const gap = 'The clocks go forward from 02:00 to 03:00, so there is no 02:30.'
    expect(note(cron('30 2 * * *', NEW_YORK), '2027-03-14')).toBe(`${gap} It runs at 03:00 instead.`)
    expect(note(rrule('FREQ=DAILY', '2027-03-01T07:30Z', NEW_YORK), '2027-03-14')).toBe(
      `${gap} It runs at 03:30 instead.`,
    )
    expect(note(rrule('FREQ=DAILY;BYHOUR=2,3', '2027-03-01T07:30Z', NEW_YORK), '2027-03-14')).toBe(
      `${gap} It shares one run with 03:30.`,
    )
  })

  it('tell which pass of a repeated time fires', () => {
    const repeat = 'The clocks go back from 02:00 to 01:00, so 01:30 comes twice.'
    expect(note(cron('30 1 * * *', NEW_YORK), '2027-11-07')).toBe(`${repeat} It runs the first time only.`)
    expect(note(cron('30 1 * * *', { ...NEW_YORK, dstRepeat: 'SECOND' }), '2027-11-07')).toBe(
      `${repeat} It runs the second time only.`,
    )
    expect(note(cron('30 * * * *', NEW_YORK), '2027-11-07T06:00Z')).toBe(
      `${repeat} It runs both times; this is the second.`,
    )
  })

  it('are absent where a clock change did nothing', () => {
    expect(note(cron('0 3 * * *', NEW_YORK), '2027-03-14')).toBeNull()
    expect(note(cron('0 2 * * *', NEW_YORK), '2027-11-07')).toBeNull()
  })
})

describe('descriptions', () => {
  const options = { timeZone: 'Europe/Berlin', startAt: at('2027-03-01T09:00+01:00') }

  it.each([
    ['0 9 * * mon-fri', 'At 09:00, Monday through Friday'],
    ['@hourly', 'Every hour'],
    ['0 9 * January Monday', 'At 09:00, only on Monday, only in January'],
  ])('word the cron %s', (cron, words) => {
    expect(describeTiming(timing({ kind: 'CRON', cron }, options))).toBe(`${words} (Europe/Berlin)`)
  })

  it.each([
    ['FREQ=WEEKLY;INTERVAL=2;COUNT=6', 'Every 2 weeks on Monday at 09:00, 6 times'],
    ['FREQ=DAILY;BYHOUR=9,17;UNTIL=20280101', 'Every day at 09:00 and 17:00, until 1 January 2028'],
    ['FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1', 'Every month on the last weekday at 09:00'],
    ['FREQ=MONTHLY;BYMONTHDAY=1,-1', 'Every month on the 1st and last day at 09:00'],
    ['FREQ=MONTHLY;BYDAY=FR;BYMONTHDAY=13', 'Every month on the 13th (if it is a Friday) at 09:00'],
    ['FREQ=YEARLY;BYMONTH=11;BYDAY=4TH', 'Every year on the fourth Thursday of November at 09:00'],
    ['FREQ=MINUTELY;INTERVAL=20;BYHOUR=9,10,11', 'Every 20 minutes during hours 9 to 11'],
  ])('word the RRULE %s', (rrule, words) => {
    expect(describeTiming(timing({ kind: 'RRULE', rrule }, options))).toBe(`${words} (Europe/Berlin)`)
  })

  it('word intervals and one-offs', () => {
    const every = (every) => describeTiming(timing({ kind: 'EVERY', every }, options))
    expect([1000, 5_400_000, 86_400_000].map(every)).toEqual([
      'Every second',
      'Every 1 hour 30 minutes',
      'Every 24 hours',
    ])
    expect(describeTiming(timing({ kind: 'ONCE', runAt: options.startAt }, options))).toBe(
      'Once, on 1 March 2027 at 09:00 (Europe/Berlin)',
    )
  })
})

it('counts a huge COUNT for a thousand years and no further, whatever is asked', () => {
  const huge = rrule('FREQ=DAILY;COUNT=100000000', '2027-01-01T09:00Z')
  expect(huge.next(at('9000-01-01'))).toBeNull()
  expect(iso(huge.next(at('3026-01-01')))).toBe('3026-01-01T09:00Z')
})
