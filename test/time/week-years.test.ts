import { expect, it } from 'vitest'
import { at, iso, rrule, take } from './timing.js'

it.each([
  ['INTERVAL=2;BYWEEKNO=1;BYDAY=MO', '2029-12-31', ['2029-12-31', '2031-12-29', '2034-01-02', '2035-12-31']],
  ['INTERVAL=2;BYWEEKNO=1;BYDAY=MO,FR', '2028-01-03', ['2028-01-03', '2028-01-07', '2029-12-31', '2030-01-04']],
  ['INTERVAL=2;BYWEEKNO=-1;BYDAY=SU', '2027-01-03', ['2027-01-03', '2028-12-31', '2030-12-29', '2033-01-02']],
  ['INTERVAL=3;BYWEEKNO=1;BYDAY=SU;WKST=SU', '2029-12-30', ['2029-12-30', '2033-01-02', '2035-12-30']],
  ['BYWEEKNO=1;BYDAY=MO,FR;BYSETPOS=1', '2029-01-01', ['2029-01-01', '2029-12-31', '2030-12-30']],
  // That start lies in the last week of 2026.
  ['INTERVAL=2;BYWEEKNO=20;BYDAY=MO', '2027-01-01', ['2027-05-17', '2029-05-14']],
])('counts the years of %s by their weeks', (parts, start, expected) => {
  const fired = take(rrule(`FREQ=YEARLY;${parts}`, start), at(start) - 1, expected.length)
  expect(fired.map((each) => iso(each).slice(0, 10))).toEqual(expected)
})
