import { LIMITS } from '../../model/limits.js'
import { quoted } from '../../model/text.js'
import { dayOf, WEEKDAY_NAMES, weekdayOf } from '../../time/civil.js'
import { ZONE_IN_FRONT } from '../../time/cron-syntax.js'
import { describeTiming } from '../../time/describe.js'
import { compileRecurrence, defaultStartAt, type Rule, type Timing } from '../../time/recurrence.js'
import { canonicalZone, formatLocal, zoneNamed } from '../../time/zone.js'
import { WrongUsage } from '../exit.js'
import { type Output, printResult, table } from '../terminal.js'
import { readTime, showTime } from '../times.js'

export async function next(expression: string, options: Output & { tz: string; after?: string; count: number }) {
  if (options.count > LIMITS.previewedOccurrences)
    throw new WrongUsage(`--count is over the limit of ${LIMITS.previewedOccurrences} occurrences. Ask for fewer.`)
  const timeZone = canonicalZone(options.tz)
  const after = readTime(options.after ?? 'now', { now: Date.now(), timeZone, toward: 'future' })
  const { zone, cron } = ZONE_IN_FRONT.exec(expression.trim())?.groups ?? {}
  if (zone && cron)
    throw new WrongUsage(`Give the zone ${quoted(zone)} as --tz, and ${quoted(cron)} as the expression.`)
  const rule: Rule = expression.includes('=')
    ? { kind: 'RRULE', rrule: expression }
    : { kind: 'CRON', cron: expression }
  const startAt = defaultStartAt(rule, timeZone, after)
  const timing: Timing = { rule, timeZone, startAt, dstGap: 'RUN_AFTER', dstRepeat: 'FIRST' }
  const recurrence = compileRecurrence(timing)
  const occurrences: { at: string; local: string; note: string | null }[] = []
  for (let at = recurrence.next(after); at !== null && occurrences.length < options.count; at = recurrence.next(at)) {
    occurrences.push({ at: new Date(at).toISOString(), local: formatLocal(at, timeZone), note: recurrence.note(at) })
  }
  const description = describeTiming(timing)
  printResult(options, { description, occurrences }, () => {
    const rows = table(occurrences, {
      DAY: ({ at }) => WEEKDAY_NAMES[weekdayOf(dayOf(zoneNamed(timeZone).wallAt(Date.parse(at))))],
      TIME: ({ at }) => showTime(at, timeZone),
      NOTE: ({ note }) => note,
    })
    return `${description}\n${rows}`
  })
}
