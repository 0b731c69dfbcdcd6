import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { busiestDayOver } from '../../src/services/quotas/busiest-day.js'
import { compileRecurrence } from '../../src/time/recurrence.js'
import { DAY, HOUR, iso, MINUTE } from './people.js'

const NOW = Date.parse('2030-01-07T00:00:30Z')

const load = (rule, { remaining = undefined, ...timing } = {}) => ({
  recurrence: compileRecurrence({ rule, timeZone: 'UTC', dstGap: 'RUN_AFTER', dstRepeat: 'FIRST', ...timing }),
  after: NOW,
  remaining,
})
const cron = (text: string, options?) => load({ kind: 'CRON', cron: text }, options)
const every = (step: number, options?) => load({ kind: 'EVERY', every: step }, { startAt: NOW + step, ...options })
const rrule = (text: string, options?) => load({ kind: 'RRULE', rrule: text }, { startAt: NOW + 1000, ...options })
const once = (at: string) => load({ kind: 'ONCE', runAt: Date.parse(at) })
const peak = (added, others = []) => busiestDayOver(0, added, others)?.fires ?? 0

describe('the busiest 24 hours', () => {
  it.each([
    ['each minute', cron('* * * * *'), 1440],
    ['each ten minutes', cron('*/10 * * * *'), 144],
    ['a daily cron', cron('0 9 * * *'), 1],
    ['a daily cron on the day that lasts 23 hours', cron('0 9 * * *', { timeZone: 'Europe/Berlin' }), 2],
    ['one busy day a year', cron('* 9-12 25 12 *'), 240],
    ['one busy day in four years', cron('* 9-12 29 2 *'), 240],
    ['a burst across midnight', cron('* 0,23 1,31 * *'), 120],
    ['each second', every(1000), 86_400],
    ['an interval that does not divide the day', every(7 * HOUR), 4],
    ['an RRULE by the second', rrule('FREQ=SECONDLY;INTERVAL=2'), 43_200],
    ['an RRULE with a COUNT', rrule('FREQ=MINUTELY;COUNT=30'), 30],
    ['a run count that ends it', cron('* * * * *', { remaining: 17 }), 17],
    ['a run count that is used up', cron('* * * * *', { remaining: 0 }), 0],
    ['a run count that is never reached', cron('0 * * * *', { remaining: 2 ** 31 - 1 }), 24],
    ['an endAt that ends it', cron('* * * * *', { endAt: NOW + HOUR }), 60],
    ['a start in five years', cron('* * * * *', { startAt: NOW + 5 * 365 * DAY }), 1440],
  ])('of %s', (_name, added, fires) => expect(peak([added])).toBe(fires))

  it('adds up only the schedules that fire within a day of each other', () => {
    expect(peak([cron('* 9 * * MON')], [cron('* 9 * * THU')])).toBe(60)
    expect(peak([cron('* 9 * * MON')], [cron('* 20 * * SUN')])).toBe(120)
  })

  it('meets a schedule that starts years later', () => {
    expect(peak([cron('0 * * * *')], [cron('30 * * * *', { startAt: NOW + 1000 * DAY })])).toBe(48)
  })

  it('does not blame a one-off for a peak on another day', () => {
    const others = [cron('* * 1 6 *')]
    expect(peak([once('2030-03-01T12:00:00Z')], others)).toBe(1)
    expect(peak([once('2030-06-01T12:00:30Z')], others)).toBe(1441)
  })

  it('says when it begins, and passes a schedule that is exactly at the limit', () => {
    expect(iso(busiestDayOver(239, [cron('* 9-12 25 12 *')], [])!.from)).toBe('2030-12-25T09:00:00.000Z')
    expect(busiestDayOver(240, [cron('* 9-12 25 12 *')], [])).toBeNull()
    expect(busiestDayOver(86_400, [every(1000)], [])).toBeNull()
  })

  it('finds one crowded day among a year of days that are just under the limit', () => {
    expect(busiestDayOver(200, [cron('*/10 * * * *'), cron('5 * * * *')], [cron('* 3 2 11 *')])?.fires).toBe(228)
  })

  it('agrees with counting every window', () => {
    const endAt = NOW + 6 * DAY
    const remaining = fc.option(fc.integer({ min: 0, max: 60 }), { nil: undefined })
    const anyLoad = fc.oneof(
      fc
        .tuple(fc.integer({ min: 20, max: 3000 }), remaining)
        .map(([minutes, remaining]) => every(minutes * MINUTE, { endAt, remaining })),
      fc
        .tuple(
          fc.constantFrom('0', '*/20', '5,6,7'),
          fc.constantFrom('*', '9-17', '0,23', '12'),
          fc.constantFrom('*', '1', '2,3', '5'),
          fc.constantFrom('UTC', 'Asia/Kolkata', 'America/New_York'),
          remaining,
        )
        .map(([minute, hour, day, timeZone, remaining]) =>
          cron(`${minute} ${hour} * * ${day}`, { timeZone, endAt, remaining }),
        ),
    )
    const firings = ({ recurrence, remaining = Infinity }) => {
      const all = []
      for (let at = recurrence.next(NOW); at !== null && all.length < remaining; at = recurrence.next(at)) all.push(at)
      return all
    }
    fc.assert(
      fc.property(anyLoad, fc.array(anyLoad, { maxLength: 3 }), (added, others) => {
        const own = firings(added)
        const all = [...own, ...others.flatMap(firings)]
        const inside = (list, start) => list.filter((at) => at >= start && at < start + DAY).length
        const most = Math.max(0, ...all.filter((start) => inside(own, start)).map((start) => inside(all, start)))
        expect(peak([added], others)).toBe(most)
      }),
      { seed: 5, numRuns: 150 },
    )
  })
})
