// iCalendar as vendors really write it. The expected values in vendors.json are model-labelled, from RFC 5545 and the
// test suites of python-recurring-ical-events and icalendar.
import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { compileCalendar } from '../../src/time/calendar.js'
import { zoneNamed } from '../../src/time/zone.js'
import { DAY, HOUR } from './oracle.js'
import { at, iso, refusal } from './timing.js'

const CASES = JSON.parse(readFileSync(new URL('calendars/vendors.json', import.meta.url), 'utf8'))

const calendar = (ics, timeZone = 'UTC') => compileCalendar({ timeZone, dates: [], periods: [], crons: [], ics }).now()
const file = (...lines) => ['BEGIN:VCALENDAR', ...lines.flat(), 'END:VCALENDAR'].join('\r\n')
const event = (...lines) => ['BEGIN:VEVENT', ...lines, 'END:VEVENT']
const written = (instant) => new Date(instant).toISOString().replace(/[-:]|\.000/g, '')
const zoneAt = (offset, tzid = 'Own') => [
  ...['BEGIN:VTIMEZONE', `TZID:${tzid}`, 'BEGIN:STANDARD', 'DTSTART:16010101T000000'],
  ...[`TZOFFSETFROM:${offset}`, `TZOFFSETTO:${offset}`, 'END:STANDARD', 'END:VTIMEZONE'],
]

/** The days of March 2030 whose noon is covered. */
function march(ics, timeZone = 'UTC') {
  const compiled = calendar(ics, timeZone)
  const noonOf = (day) => zoneNamed(timeZone).instantOf(Date.UTC(2030, 2, day, 12))
  return Array.from({ length: 31 }, (_, index) => index + 1).filter((day) => compiled.holds(noonOf(day)))
}

it.each(CASES)('has no such fault: $kind', ({ ics, timeZone, covered, free, warns = false }) => {
  const compiled = calendar(ics, timeZone)
  expect([...covered, ...free].filter((instant) => compiled.holds(at(instant)))).toEqual(covered)
  expect(compiled.warnings.length > 0).toBe(warns)
})

describe('the dates of an all-day series, written as times', () => {
  const offsets = ['-1100', '-1000', '-0800', '-0330', '+0000', '+0100', '+0545', '+1000', '+1200', '+1300', '+1400']
  const readers = ['UTC', 'Pacific/Honolulu', 'America/New_York', 'Europe/Berlin', 'Asia/Tokyo', 'Pacific/Auckland']

  it("are the author's, whatever the calendar's zone", () => {
    const property = fc.property(
      fc.constantFrom(...offsets),
      fc.constantFrom(...readers),
      fc.constantFrom(0, DAY - 60_000, DAY - 1000),
      fc.boolean(),
      (offset, timeZone, timeOfDay, namesZone) => {
        const day = (day) => written(at(`2030-03-${day}T00:00${offset.replace(/\d\d$/, ':$&')}`) + timeOfDay)
        const rule = `RRULE:FREQ=DAILY;UNTIL=${day(15)}`
        const ics = file(
          namesZone || Math.abs(Number(offset)) >= 1000 ? zoneAt(offset) : [],
          event('UID:a', 'DTSTART;VALUE=DATE:20300310', rule, `EXDATE:${day(11)}`, `RDATE:${day(20)}`),
          event('UID:a', `RECURRENCE-ID:${day(13)}`, 'DTSTART;VALUE=DATE:20300325'),
        )
        expect(march(ics, timeZone)).toEqual([10, 12, 14, 15, 20, 25])
      },
    )
    fc.assert(property, { seed: 1, numRuns: 500 })
  })

  it.each(['20300312T120000Z', '20300312T183412Z', '20300312T090000'])('end on the date of UNTIL=%s', (until) => {
    const ics = file(event('DTSTART;VALUE=DATE:20300310', `RRULE:FREQ=DAILY;UNTIL=${until}`))
    for (const timeZone of ['UTC', 'Asia/Tokyo', 'Pacific/Honolulu']) expect(march(ics, timeZone)).toEqual([10, 11, 12])
  })
})

describe('an instance that was moved from the 11th to the 12th', () => {
  const timed = (day) => [`DTSTART:203003${day}T110000Z`, 'DURATION:PT2H']
  const moved = event('UID:m', 'SEQUENCE:1', 'RECURRENCE-ID:20300311T110000Z', ...timed('12'))
  const weekly = 'RRULE:FREQ=WEEKLY;COUNT=3'

  it.each([
    ['goes with an EXDATE', 2, [weekly, 'EXDATE:20300311T110000Z'], [4, 18]],
    ['goes with an earlier UNTIL', 2, ['RRULE:FREQ=WEEKLY;UNTIL=20300310'], [4]],
    ['goes with a lower COUNT', 2, ['RRULE:FREQ=WEEKLY;COUNT=1'], [4]],
    ['goes with another rule', 2, ['RRULE:FREQ=WEEKLY;INTERVAL=2'], [4, 18]],
    ['goes with the rule', 2, [], [4]],
    ['stays while the rule has it', 2, [weekly], [4, 12, 18]],
    ['stays while an RDATE has it', 2, ['RDATE:20300311T110000Z'], [4, 12]],
    ['stays beside an EXDATE that is no later', 1, [weekly, 'EXDATE:20300311T110000Z'], [4, 12, 18]],
  ])('%s', (_, sequence, lines, days) => {
    expect(march(file(moved, event('UID:m', `SEQUENCE:${sequence}`, ...timed('04'), ...lines)))).toEqual(days)
  })

  it('gives way to a later move that names it on another clock', () => {
    const later = event('UID:m', 'SEQUENCE:2', 'RECURRENCE-ID;TZID=Europe/Berlin:20300311T120000', ...timed('13'))
    expect(march(file(moved, later, event('UID:m', ...timed('04'), weekly)))).toEqual([4, 13, 18])
  })

  it('stays in a file without its series', () => expect(march(file(moved))).toEqual([12]))
})

it('leaves out a series that ends before it starts, and says so', () => {
  const ics = file(event('DTSTART;VALUE=DATE:20300304', 'RRULE:FREQ=WEEKLY;UNTIL=20300303'))
  expect(march(ics)).toEqual([])
  expect(calendar(ics).warnings).toEqual(['Line 4: this series was left out, since its UNTIL is before its start.'])
})

it.each([
  [['RRULE:', 'EXRULE:', 'DTEND:', 'DURATION:', 'RECURRENCE-ID:', 'EXDATE:', 'RDATE;VALUE=DATE:'], [4]],
  [['RRULE:FREQ=WEEKLY;COUNT=0'], [4, 11, 18, 25]],
  [['RRULE:FREQ=WEEKLY;UNTIL=20300311;COUNT=-1'], [4, 11]],
  [['RRULE:FREQ=WEEKLY;COUNT=;BYDAY=;X-VENDOR=1;UNTIL=20300311Z'], [4, 11]],
  [
    ['DTEND;VALUE=DATE:20300306Z', 'RRULE:FREQ=WEEKLY;COUNT=2', 'EXDATE:20300304Z'],
    [11, 12],
  ],
])('reads %j', (lines, days) => {
  const ics = file(event('DTSTART:20300304Z', ...lines))
  expect([march(ics, 'Pacific/Auckland'), calendar(ics).warnings]).toEqual([days, []])
})

describe('a TZID', () => {
  const meeting = (tzid) => event(`DTSTART;TZID="${tzid}":20300304T120000`, 'DURATION:PT1H')
  const endOf = (ics, hour) => iso(calendar(ics).endOfPeriod(at('2030-03-04') + hour * HOUR))

  it.each([
    ['/mozilla.org/20050126_1/America/New_York', 17],
    ['/freeassociation.sourceforge.net/Tzfile/America/Argentina/Salta', 15],
    ['citadel.org/Europe/Oslo', 11],
    ['/UTC', 12],
    ['tzone://Microsoft/Tokyo Standard Time', 3],
  ])('is found in %s', (tzid, hour) => {
    expect(endOf(file(meeting(tzid)), hour)).toBe(iso(at('2030-03-04') + (hour + 1) * HOUR))
  })

  it("goes by today's rules behind a prefix, and by the file's where it names no zone", () => {
    const [stale, custom] = ['/mozilla.org/20050126_1/America/Vancouver', 'tzone://Microsoft/Custom']
    expect(endOf(file(zoneAt('-0800', stale), meeting(stale)), 19)).toBe('2030-03-04T20:00Z')
    expect(endOf(file(zoneAt('-0800', custom), meeting(custom)), 20)).toBe('2030-03-04T21:00Z')
  })

  it.each(['tzone://Microsoft/Custom', '/Europe/Atlantis', 'Mars/EST'])('is not guessed from %s', (tzid) => {
    expect(refusal(() => calendar(file(meeting(tzid)))).message).toContain('is neither an IANA nor a Windows name')
  })
})

describe('a stray line', () => {
  const start = 'DTSTART;VALUE=DATE:20300304'

  it.each([
    [file(event('DESCRIPTION:Closed for', 'the rest of 2030, sorry', start)), 4],
    [file(event('DESCRIPTION:Party', 'End: 5 pm', start)), 4],
    [file(event('DESCRIPTION:Party', 'End of term', start)), 4],
    [file(event(start, 'loose words')), 4],
    [file(event(start), '-----'), 5],
    [`Holidays 2030\n${file(event(start))}`, 1],
    [`${file(event(start))}\n<!-- cached -->`, 6],
  ])('is named and left out: %#', (ics, line) => {
    expect(march(ics)).toEqual([4])
    expect(calendar(ics).warnings).toEqual([expect.stringMatching(`^Line ${line}: ".*" was left out`)])
  })

  it.each([
    [file(event(start, 'RRULE:FREQ=DAILY;COUNT=1', '0')), 5],
    [file(event(start, 'RRULE:FREQ=DAILY;', 'COUNT=3')), 5],
    [file(event(start, 'RDATE:20300305,', '20300306, 20300307')), 5],
    [file(event(start, 'UID:040000008200', 'E00074C5')), 5],
    [file(event(start, 'SUMMARY:Closed', 'RRULE FREQ=DAILY')), 5],
    [file(event(start, 'SUMMARY:Closed', '>dtend:20300309')), 5],
    [file(event(start, 'SUMMARY:Closed', '\u200bSTATUS:CANCELLED')), 5],
    [file(event(start), 'BEGIN VEVENT', start, 'END VEVENT'), 5],
    [[file(event(start)), ...event(start)].join('\n'), 6],
  ])('refuses the file if it may be about time: %#', (ics, line) => {
    expect(refusal(() => calendar(ics)).message).toMatch(new RegExp(`^Line ${line}: `))
  })
})
