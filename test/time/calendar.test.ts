import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { compileCalendar } from '../../src/time/calendar.js'
import { TimeError } from '../../src/time/time-error.js'
import { CLOCK_CHANGES, DAY, MINUTE, minutesAround } from './oracle.js'
import { at, iso, refusal } from './timing.js'

const calendar = (spec) =>
  compileCalendar({ timeZone: 'Europe/Berlin', dates: [], periods: [], crons: [], ics: null, ...spec }).now()
const sample = (name) => readFileSync(new URL(`calendars/${name}.ics`, import.meta.url), 'utf8')
const file = (...lines) => ['BEGIN:VCALENDAR', ...lines.flat(), 'END:VCALENDAR'].join('\r\n')
const event = (...lines) => ['BEGIN:VEVENT', ...lines, 'END:VEVENT']

/** The stretches that an iCalendar text covers in 2027, found by asking about each half hour. */
function stretches(ics, timeZone = 'Europe/Berlin') {
  const compiled = calendar({ ics, timeZone })
  const found = []
  for (let instant = at('2027-01-01'), last = at('2028-01-01'); instant < last; instant += 30 * MINUTE) {
    const end = compiled.endOfPeriod(instant)
    if (end !== null) found.push(`${iso(instant).slice(5, 16)} ${iso((instant = end)).slice(5, 16)}`)
  }
  return found
}

describe('dates, periods and crons', () => {
  it('merges what touches, whatever its source', () => {
    const compiled = calendar({
      dates: ['2027-12-24', ' 2027-12-27 '],
      crons: ['* * * * SAT,SUN'],
      periods: [{ from: at('2027-12-27T23:00Z'), to: at('2027-12-28T08:00Z') }],
    })
    const ends = ['2027-12-23T22:59:59.999Z', '2027-12-23T23:00Z', '2027-12-28T07:59Z', '2027-12-28T08:00Z'].map(
      (text) => iso(compiled.endOfPeriod(at(text))),
    )
    expect(ends).toEqual([null, '2027-12-28T08:00Z', '2027-12-28T08:00Z', null])
  })

  it('stops a year into a stretch with no end, but gives the true end of a long period', () => {
    const now = at('2027-01-01T12:00Z')
    const endless = calendar({ timeZone: 'UTC', crons: ['*/2 * * * *', '1-59/2 * * * *'] })
    expect(iso(endless.endOfPeriod(now))).toBe('2028-01-02T00:00Z')
    expect(calendar({ periods: [{ from: 0, to: at('2040-01-01') }] }).endOfPeriod(now)).toBe(at('2040-01-01'))
  })

  it('gives the same answer whatever it was asked before', () => {
    const spec = {
      crons: ['* * * 1-11 *'],
      dates: ['2027-12-01'],
      periods: [
        { from: at('2027-11-15'), to: at('2027-11-20') },
        { from: at('2028-11-01'), to: at('2029-02-01') },
        { from: at('2029-11-01'), to: at('2031-06-01') },
      ],
    }
    const instants = fc.array(fc.integer({ min: 0, max: 2000 }).map((day) => at('2027-01-01') + day * DAY))
    const property = fc.property(instants, (instants) => {
      const used = calendar(spec)
      for (const instant of instants.flatMap((instant) => [instant, instant + 366 * DAY]))
        expect(iso(used.endOfPeriod(instant))).toBe(iso(calendar(spec).endOfPeriod(instant)))
    })
    fc.assert(property, { seed: 6, numRuns: 50 })
  })

  it.each([
    [{ dates: ['2027-01-01', '2027-02-30'] }, ['dates', '1']],
    [{ dates: ['01/02/2027'] }, ['dates', '0']],
    [{ periods: [{ from: 5, to: 5 }] }, ['periods', '0']],
    [{ crons: ['* * * * *', '* 25 * * *'] }, ['crons', '1']],
    [{ timeZone: 'Nowhere' }, ['timeZone']],
  ])('refuses %j', (spec, path) => {
    expect(refusal(() => calendar(spec)).path).toEqual(path)
  })

  it('covers the minutes that the oracle does, across clock changes', () => {
    const hours = fc.uniqueArray(fc.constantFrom(22, 23, 0, 1, 2, 3), { minLength: 1 })
    const indexes = fc.array(fc.integer({ min: 2880, max: 5760 }), { minLength: 30, maxLength: 30 })
    const property = fc.property(
      fc.constantFrom(...CLOCK_CHANGES),
      hours,
      fc.constantFrom(29, 59),
      fc.boolean(),
      indexes,
      ([timeZone, date], hours, lastMinute, withDate, indexes) => {
        // Where the clocks go back across midnight, a date is not one stretch.
        const dates = withDate && !/Johns|Kwajalein/.test(timeZone) ? [date] : []
        const compiled = calendar({ timeZone, dates, crons: [`0-${lastMinute} ${hours} * * *`] })
        const minutes = minutesAround(timeZone, date)
        const isInside = ({ wall }) => {
          const clock = new Date(wall)
          return (
            (hours.includes(clock.getUTCHours()) && clock.getUTCMinutes() <= lastMinute) ||
            (dates.length > 0 && wall - (wall % DAY) === at(date))
          )
        }
        for (const index of indexes) {
          let end = index
          while (isInside(minutes[end])) end++
          expect(compiled.endOfPeriod(minutes[index].at + 1234)).toBe(end === index ? null : minutes[end].at)
        }
      },
    )
    fc.assert(property, { seed: 4, numRuns: 150 })
  })
})

describe('iCalendar', () => {
  const google = [
    '03-16T13:00 03-16T14:00',
    '03-25T23:00 03-29T22:00',
    '03-30T12:00 03-30T13:00',
    '04-07T07:00 04-07T07:30',
    '04-20T12:00 04-20T13:00',
  ]

  it.each([
    ['as it is', (text) => text],
    ['with CRLF and a byte-order mark', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
    ['with CR', (text) => text.replaceAll('\n', '\r')],
    ['in lower case', (text) => text.toLowerCase()],
    ['with empty lines and trailing spaces', (text) => `\n  \n${text.replaceAll('\n', ' \n\n')}`],
    ['folded at every tenth character', (text) => text.replace(/.{10}(?=.)/g, '$&\n ')],
    ['twice over', (text) => text + text],
  ])('reads a series with exceptions and cancelled events %s', (_, change) => {
    expect(stretches(change(sample('google-style')))).toEqual(google)
  })

  it("reads Windows zone names and a file's own zones", () => {
    expect(stretches(sample('outlook-style'), 'America/New_York')).toEqual([
      '03-27T08:00 03-27T09:00',
      '03-28T07:00 03-28T08:00',
      '07-01T16:00 07-01T17:00',
      '08-02T04:00 08-03T04:00',
      '08-16T04:00 08-17T04:00',
    ])
  })

  it.each([
    ['a floating time', ['DTSTART:20270601T090000', 'DURATION:PT1H30M'], ['06-01T07:00 06-01T08:30']],
    ['a date with no end', ['DTSTART:20270328'], ['03-27T23:00 03-28T22:00']],
    [
      'a date that ends as it starts',
      ['DTSTART;VALUE=DATE:20270601', 'DTEND;VALUE=DATE:20270601'],
      ['05-31T22:00 06-01T22:00'],
    ],
    ['a time with no end, which takes up none', ['DTSTART:20270601T090000Z'], []],
    ['a day by the wall clock', ['DTSTART:20270327T120000', 'DURATION:P1D'], ['03-27T11:00 03-28T10:00']],
    ['24 elapsed hours', ['DTSTART:20270327T120000', 'DURATION:PT24H'], ['03-27T11:00 03-28T11:00']],
    ['an old yearly date', ['DTSTART;VALUE=DATE:19001031', 'RRULE:FREQ=YEARLY'], ['10-30T22:00 10-31T23:00']],
    [
      'days that touch',
      ['DTSTART;VALUE=DATE:20270601', 'RRULE:FREQ=DAILY;UNTIL=20270604T235959Z', 'EXDATE;VALUE=DATE:20270603'],
      ['05-31T22:00 06-02T22:00', '06-03T22:00 06-04T22:00'],
    ],
    [
      'a start that its rule would not give',
      ['DTSTART:20270601T090000Z', 'DURATION:PT1H', 'RRULE:FREQ=WEEKLY;BYDAY=FR;COUNT=2'],
      ['06-01T09:00 06-01T10:00', '06-04T09:00 06-04T10:00'],
    ],
    [
      'instances that overlap an exception',
      [
        'DTSTART:20270601T090000Z',
        'DURATION:P3D',
        'RRULE:FREQ=DAILY;COUNT=3',
        'EXDATE:20270601T090000Z,20270603T090000Z',
      ],
      ['06-02T09:00 06-05T09:00'],
    ],
    [
      'a date that excepts a timed instance',
      ['DTSTART:20270601T090000Z', 'DURATION:PT1H', 'RRULE:FREQ=DAILY;COUNT=2', 'EXDATE;VALUE=DATE:20270602'],
      ['06-01T09:00 06-01T10:00'],
    ],
    [
      'extra times and periods',
      [
        'DTSTART:20270601T090000Z',
        'DURATION:PT1H',
        'RDATE:20270602T100000Z',
        'RDATE;VALUE=PERIOD:20270603T100000Z/PT2H,20270604T100000Z/20270604T103000Z',
      ],
      ['06-01T09:00 06-01T10:00', '06-02T10:00 06-02T11:00', '06-03T10:00 06-03T12:00', '06-04T10:00 06-04T10:30'],
    ],
    [
      'an event with a flawed location',
      ['DTSTART:20270601', 'X-APPLE-STRUCTURED-LOCATION;X-TITLE="Hall:geo:1,2'],
      ['05-31T22:00 06-01T22:00'],
    ],
  ])('reads %s', (_, lines, expected) => {
    expect(stretches(file(event(...lines)))).toEqual(expected)
  })

  it('keeps the latest revision of an event, and nothing of a cancelled series', () => {
    const ics = file(
      event('UID:a', 'SEQUENCE:2', 'DTSTART:20270602'),
      event('UID:a', 'SEQUENCE:1', 'DTSTART:20270610'),
      event('UID:b', 'DTSTART:20270701', 'RRULE:FREQ=DAILY', 'STATUS:CANCELLED'),
      event('UID:b', 'RECURRENCE-ID:20270702', 'DTSTART:20270801'),
    )
    expect(stretches(ics)).toEqual(['06-01T22:00 06-02T22:00'])
  })

  it('gives up on an endless chain of one-second events with an instant that is covered', () => {
    const compiled = calendar({ ics: file(event('DTSTART:20270101T000000Z', 'DURATION:PT1S', 'RRULE:FREQ=SECONDLY')) })
    const end = compiled.endOfPeriod(at('2027-06-01'))
    expect(end).toBeGreaterThan(at('2027-06-01T02:30Z'))
    expect(compiled.effort).toBeLessThan(10_500)
    expect(compiled.holds(end)).toBe(true)
  })

  it.each([
    [' \n', 'Line 1: the iCalendar text is empty'],
    [JSON.stringify(file(event('DTSTART:20270102'))), 'stands where BEGIN:VCALENDAR should'],
    ['<html>', 'Line 1: "<html>" stands where BEGIN:VCALENDAR should'],
    ['BEGIN:VCALENDAR\nBEGIN:VEVENT\nDTSTART:20270101', 'Line 2: "BEGIN:VEVENT" has no END'],
    [file('BEGIN:VEVENT', 'DTSTART:20270101'), 'Line 4: "END:VCALENDAR" does not end what line 2 began'],
    [file(event('SUMMARY:Party')), 'The event "Party" can\'t be read. Line 2: this VEVENT has no DTSTART'],
    [file(event('DTSTART:20270230')), 'Line 3: DTSTART "20270230" is not a date'],
    [file(event('DTSTART:20270101', 'DTSTART:20270102')), 'Line 4: this VEVENT has a second DTSTART'],
    [file(event('DTSTART;TZID="Mars:20270101T090000')), 'Line 3: "DTSTART;TZID='],
    [file(event('DTSTART;TZID=Mars:20270101T090000')), 'Line 3: the time zone "Mars"'],
    [file(event('DTSTART:20270102', 'DTEND:20270101')), 'Line 4: DTEND "20270101" ends before the start'],
    [file(event('DTSTART:20270102', 'DURATION:-PT1H')), 'Line 4, DURATION: "-PT1H" is negative'],
    [file(event('DTSTART:20270102', 'RRULE:RSCALE=HEBREW;FREQ=YEARLY')), 'Line 4, RRULE: "RSCALE" is not a rule part'],
    [file(event('DTSTART:20270102', 'EXRULE:FREQ=DAILY')), 'Line 4: EXRULE'],
    [
      file(event('DTSTART:20270102', 'RECURRENCE-ID;RANGE=THISANDFUTURE:20270102')),
      'Line 4: a RECURRENCE-ID with a RANGE',
    ],
    [file(event('DTSTART:20270102', 'T090000')), 'Line 4: "T090000" is not a NAME:VALUE line'],
    [file(event('DTSTART:20270102'), 'BEGIN:VFREEBUSY', 'END:VFREEBUSY'), 'Line 5: "VFREEBUSY" can\'t be read'],
    [file('BEGIN:VTODO', 'END:VTODO'), 'Line 2: "VTODO" can\'t be read'],
  ])('names what it cannot read: %#', (ics, message) => {
    const error = refusal(() => calendar({ ics }))
    expect(error.message).toContain(message)
    expect(error.path).toEqual(['ics'])
  })

  it('names the to-dos and journal entries that it leaves out, twenty at most', () => {
    const todo = ['BEGIN:VTODO', 'END:VTODO']
    const warningsOf = (...parts) => calendar({ ics: file(event('DTSTART:20270102'), ...parts) }).warnings
    expect(warningsOf()).toEqual([])
    expect(warningsOf(todo, 'BEGIN:VJOURNAL', 'END:VJOURNAL')).toEqual([
      expect.stringMatching(/^Line 5: this "VTODO" was left out/),
      expect.stringMatching(/^Line 7: this "VJOURNAL" was left out/),
    ])
    expect(warningsOf(...Array(25).fill(todo)).slice(20)).toEqual(['5 more such parts were left out.'])
  })

  it('compiles a large file in slices, and finishes at once for a caller who cannot wait', async () => {
    const ics = file(...Array(20_000).fill(event('DTSTART:20270102')))
    const work = compileCalendar({ timeZone: 'UTC', dates: [], periods: [], crons: [], ics })
    let done = false
    const sliced = work.inSlices().finally(() => (done = true))
    for (let turn = 0; turn < 3; turn++) await new Promise(setImmediate)
    expect(done).toBe(false)
    expect(work.now().endOfPeriod(at('2027-01-02'))).toBe(at('2027-01-03'))
    expect(await sliced).toBe(work.now())
  })

  it('reads or refuses any damaged file', () => {
    const damage = fc.tuple(
      fc.nat(1200),
      fc.nat(12),
      fc.constantFrom('', ';', ':', '"', '=', ',', '\n', '0', '9', '/', '-'),
    )
    const property = fc.property(
      fc.constantFrom(sample('google-style'), sample('outlook-style')),
      damage,
      (text, [place, length, insert]) => {
        let compiled
        try {
          compiled = calendar({ ics: text.slice(0, place) + insert + text.slice(place + length) })
        } catch (error) {
          return error instanceof TimeError && error.path[0] === 'ics' && /Line \d+/.test(error.message)
        }
        const instant = at('2027-03-28T07:30Z')
        return (compiled.endOfPeriod(instant) ?? Infinity) > instant
      },
    )
    fc.assert(property, { seed: 5, numRuns: 1000 })
  })
})
