import fc from 'fast-check'
import { expect, it } from 'vitest'
import { DAY, MINUTE } from '../../src/time/civil.js'
import { compileRecurrence } from '../../src/time/recurrence.js'

const CHANGES = [
  ['Europe/Berlin', '2030-03-31T01:00:00Z'],
  ['Europe/Berlin', '2030-10-27T01:00:00Z'],
  ['Australia/Lord_Howe', '2030-10-05T15:30:00Z'],
  ['America/Santiago', '2030-04-07T03:00:00Z'],
  ['Antarctica/Troll', '2030-10-27T01:00:00Z'],
]
const some = (most) => fc.uniqueArray(fc.nat(most), { minLength: 1, maxLength: 3 })
const rules = fc.oneof(
  fc.tuple(some(59), some(4)).map(([minutes, hours]) => ({ kind: 'CRON', cron: `${minutes} ${hours} * * *` })),
  some(59).map((minutes) => ({ kind: 'CRON', cron: `${minutes} * * * *` })),
  fc.tuple(fc.constantFrom('DAILY', 'HOURLY'), some(59), some(4)).map(([frequency, minutes, hours]) => ({
    kind: 'RRULE',
    rrule: `FREQ=${frequency};BYMINUTE=${minutes};BYHOUR=${hours}`,
  })),
  fc.integer({ min: MINUTE, max: 2 * DAY }).map((every) => ({ kind: 'EVERY', every })),
)

it('is never passed, also around a change of the clocks', () => {
  const policies = fc.record({
    dstGap: fc.constantFrom('RUN_AFTER', 'SKIP'),
    dstRepeat: fc.constantFrom('FIRST', 'SECOND', 'BOTH'),
  })
  fc.assert(
    fc.property(
      rules,
      fc.constantFrom(...CHANGES),
      policies,
      fc.nat(2 * DAY),
      (rule, [timeZone, change], policy, back) => {
        const recurrence = compileRecurrence({ rule, timeZone, startAt: Date.UTC(2030, 0, 1), ...policy })
        const first = recurrence.next(Date.parse(change) - back)
        expect(recurrence.count(first - 1, first + DAY - 1)).toBeLessThanOrEqual(recurrence.mostInADay)
      },
    ),
    { seed: 1, numRuns: 500 },
  )
})
