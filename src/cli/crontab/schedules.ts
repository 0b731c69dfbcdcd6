// From a crontab's time fields to schedules that fire when cron would, and never twice for one minute.
import type { CreateScheduledActivityInput } from '../../client/index.js'
import { quoted } from '../../model/text.js'
import { range } from '../../time/civil.js'
import { type Cron, parseCronFields, toRrule } from '../../time/cron-syntax.js'
import { compileRecurrence, type Rule as AnyRule } from '../../time/recurrence.js'
import { TimeError } from '../../time/time-error.js'
import { LineError } from './lines.js'

export type Scheduling = Pick<CreateScheduledActivityInput, 'schedule' | 'dstGap' | 'dstRepeat'>

type Rule = Extract<AnyRule, { kind: 'CRON' | 'RRULE' }>

const CYCLES = [60, 24, 31, 12, 7]

/** Cron takes a step that is larger than its field, and then matches the first value alone. */
const withStepsCut = (timing: string) =>
  timing
    .split(' ')
    .map((field, index) => field.replace(/\/(\d+)/g, (_, step) => `/${Math.min(Number(step), CYCLES[index]!)}`))
    .join(' ')

function refuseBackwardRanges({ fields }: Cron): void {
  for (const [index, field] of fields.entries()) {
    const valueOf = (text: string) => {
      const alone = parseCronFields(['*', '*', '*', '*', '*'].with(index, text).join(' '))
      return [alone.minutes, alone.hours, alone.monthDays, alone.months, alone.weekdays?.map(({ weekday }) => weekday)][
        index
      ]![0]!
    }
    for (const [item, from, to] of field.matchAll(/\b(?!L-)(\w+)-(\w+)/g)) {
      const endsOnSunday = index === 4 && valueOf(to!) === 0
      if (valueOf(from!) <= valueOf(to!) || endsOnSunday) continue
      throw new LineError(
        `The range ${quoted(item)} runs backward, which crons read in different ways. Write it as two ranges.`,
      )
    }
  }
}

function everFires(rule: Rule): boolean {
  try {
    return Boolean(compileRecurrence({ rule, timeZone: 'UTC', startAt: 0, dstGap: 'RUN_AFTER', dstRepeat: 'FIRST' }))
  } catch (error) {
    if (error instanceof TimeError) return false
    throw error
  }
}

function rulesOf(cron: Cron): Rule[] {
  const { fields, monthDays, weekdays } = cron
  const [, , dayOfMonth, , dayOfWeek] = fields
  if (!monthDays || !weekdays) return [{ kind: 'CRON', cron: fields.join(' ') }]
  if (/[LW]/.test(dayOfMonth) || weekdays.some(({ nth }) => nth !== undefined))
    throw new LineError('Cron knows no L, W or # in a day field. Restrict only one of the two day fields.')
  // Cron asks for both days as soon as one field starts with a star, as "*/2" does.
  if (dayOfMonth.startsWith('*') || dayOfWeek.startsWith('*'))
    return [{ kind: 'RRULE', rrule: toRrule(cron, monthDays, weekdays) }]
  const otherDays = range(1, 31).filter((day) => !monthDays.includes(day))
  const byDate: Rule = { kind: 'CRON', cron: fields.with(4, '*').join(' ') }
  return otherDays.length === 0 ? [byDate] : [byDate, { kind: 'RRULE', rrule: toRrule(cron, otherDays, weekdays) }]
}

/** None when the days never come, and two when either day field may match. */
export function schedulingsOf(timing: string): Scheduling[] {
  const cron = parseCronFields(withStepsCut(timing))
  refuseBackwardRanges(cron)
  return rulesOf(cron)
    .filter(everFires)
    .map((rule) =>
      rule.kind === 'RRULE'
        ? { schedule: { rrule: rule.rrule }, ...(cron.followsElapsedTime && { dstGap: 'SKIP', dstRepeat: 'BOTH' }) }
        : { schedule: { cron: rule.cron } },
    )
}
