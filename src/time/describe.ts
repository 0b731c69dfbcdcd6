import cronstrue from 'cronstrue'
import { formatClock, formatWall, HOUR, MONTH_NAMES, WEEKDAY_NAMES } from './civil.js'
import { parseCron, type WeekdayRule } from './cron-syntax.js'
import { describeDuration } from './duration.js'
import type { Timing } from './recurrence.js'
import { combine, SHORT_PERIODS, withDefaults } from './rrule-plan.js'
import { endOfRule } from './rrule-series.js'
import { type Frequency, parseRrule, type Rrule } from './rrule-syntax.js'
import { type Zone, zoneNamed } from './zone.js'

const UNITS: Record<Frequency, string> = {
  SECONDLY: 'second',
  MINUTELY: 'minute',
  HOURLY: 'hour',
  DAILY: 'day',
  WEEKLY: 'week',
  MONTHLY: 'month',
  YEARLY: 'year',
}
const ORDINALS = ['first', 'second', 'third', 'fourth', 'fifth']
const ORDINAL_SUFFIXES: Record<string, string> = { one: 'st', two: 'nd', few: 'rd', other: 'th' }
const MOST_TIMES_LISTED = 8

const ordinalRules = new Intl.PluralRules('en', { type: 'ordinal' })
const allOf = new Intl.ListFormat('en-GB', { type: 'conjunction' })
const anyOf = new Intl.ListFormat('en-GB', { type: 'disjunction' })

/** The schedule in words, with its zone. An interval is elapsed time, which no zone changes, so it names none. */
export function describeTiming({ rule, timeZone, startAt = 0 }: Timing): string {
  const zone = zoneNamed(timeZone)
  switch (rule.kind) {
    case 'ONCE':
      return `Once, on ${describeMoment(zone.wallAt(rule.runAt))} (${timeZone})`
    case 'EVERY':
      // "Every day" would promise one time of day, which a clock change breaks.
      return `Every ${describeDuration(rule.every)
        .replace(/^1 day$/, '24 hours')
        .replace(/^1 (\w+)$/, '$1')}`
    case 'CRON':
      return `${describeCron(rule.cron)} (${timeZone})`
    case 'RRULE':
      return `${describeRrule(withDefaults(parseRrule(rule.rrule), zone.wallAt(startAt)), zone)} (${timeZone})`
  }
}

function describeCron(text: string): string {
  const { fields, minutes, hours, monthDays, nearestWeekdays, months, weekdays } = parseCron(text)
  const days = weekdays && [
    ...new Set(weekdays.map(({ weekday, nth }) => `${weekday}${!nth ? '' : nth < 0 ? 'L' : `#${nth}`}`)),
  ]
  const spelledOut = [minutes, hours, monthDays?.map((day) => (day < 0 ? 'L' : day)), months, days]
  // cronstrue knows no full names, and misstates steps inside lists or over weekdays; those go to it as plain lists.
  const plain = fields.map((field, index) => {
    const isSimple = index < 4 ? /^(\*|\w{1,3}-\w{1,3})(\/\d+)?$/ : /^\w{1,3}-\w{1,3}$/
    return isSimple.test(field) || (index < 2 && /^[\d,-]+$|^\d+\/\d+$/.test(field))
      ? field
      : (spelledOut[index]?.join() ?? '*')
  })
  const inWords = (fields: string[]) => cronstrue.toString(fields.join(' '), { use24HourTimeFormat: true })
  if (!/W|L-/.test(fields[2])) return inWords(plain)
  // It also reads W and L- only where they stand alone.
  const dates = [
    ...(monthDays!.length > 0 ? [`the ${listPositions(monthDays!, ordinal)} day`] : []),
    ...nearestWeekdays.map((day) =>
      day === -1 ? 'the last weekday' : `the weekday nearest the ${listPositions([day], ordinal)} day`,
    ),
  ]
  return inWords(plain.with(2, 'L')).replace('the last day', allOf.format(dates))
}

function describeRrule(rule: Rrule, zone: Zone): string {
  const { frequency, interval, positions, count, until } = rule
  const unit = UNITS[frequency]
  const picked = describePickedWeekdays(rule)
  const words = [
    interval === 1 ? `Every ${unit}` : `Every ${interval} ${unit}s`,
    picked ?? describeDays(rule),
    describeTimes(rule),
  ]
  const clauses = [words.filter(Boolean).join(' ')]
  if (positions && !picked)
    clauses.push(`but only the ${listPositions(positions, ordinalWord)} of these in each ${unit}`)
  if (count) clauses.push(count === 1 ? 'once' : `${count} times`)
  if (until) {
    const last = zone.wallAt(endOfRule(rule, zone) - 1)
    clauses.push(`until ${formatWall(last).includes('T23:59:59') ? describeDate(last) : describeMoment(last)}`)
  }
  return clauses.join(', ')
}

/** BYSETPOS in its usual use: "on the last weekday". */
function describePickedWeekdays(rule: Rrule): string | null {
  const { frequency, positions, weekdays, months, hours, minutes, seconds } = rule
  if (!positions || !weekdays || weekdays.some(({ nth }) => nth) || rule.monthDays || rule.yearDays || rule.weeks)
    return null
  if (frequency !== 'MONTHLY' && !(frequency === 'YEARLY' && (months?.length ?? 1) === 1)) return null
  if ([hours, minutes, seconds].some((values) => values?.length !== 1)) return null
  const which = `on the ${listPositions(positions, ordinalWord)} ${nameWeekdayGroup(weekdays) ?? anyOf.format(weekdays.map(nameWeekday))}`
  return months ? `${which} of ${listMonths(months)}` : which
}

function describeDays({ frequency, weekdays, monthDays, yearDays, weeks, months }: Rrule): string {
  const parts: string[] = []
  const nthOfYear = frequency === 'YEARLY' && !months && weekdays?.some(({ nth }) => nth)
  if (monthDays) {
    const ofMonth = months ? ` of ${listMonths(months)}` : frequency === 'MONTHLY' ? '' : ' of each month'
    parts.push(`on the ${listPositions(monthDays, ordinal)}${monthDays[0]! < 0 ? ' day' : ''}${ofMonth}`)
  }
  if (yearDays) parts.push(`${monthDays ? 'when it is' : 'on'} the ${listPositions(yearDays, ordinal)} day of the year`)
  if (weekdays) {
    const group = nameWeekdayGroup(weekdays)
    const names = weekdays.map(nameWeekday)
    if (parts.length === 0) parts.push(`on ${group ? `${group}s` : allOf.format(names)}`)
    else parts.push(`(if it is ${weekdays[0]?.nth ? '' : 'a '}${group ?? anyOf.format(names)})`)
    if (nthOfYear) parts.push('of the year')
  }
  if (weeks) parts.push(`in the ${listPositions(weeks, ordinal)} week of the year`)
  if (months && !monthDays) parts.push(`${weekdays?.every(({ nth }) => nth) ? 'of' : 'in'} ${listMonths(months)}`)
  return parts.join(' ')
}

function describeTimes({ frequency, hours, minutes, seconds }: Rrule): string {
  const period = SHORT_PERIODS[frequency]
  if (!period && hours!.length * minutes!.length * seconds!.length <= MOST_TIMES_LISTED) {
    return `at ${allOf.format(combine(hours, minutes, seconds).map(formatClock))}`
  }
  const name = (unit: string, values: number[]) => `${unit}${values.length > 1 ? 's' : ''} ${listRuns(values)}`
  const onTheMinute = frequency !== 'SECONDLY' && seconds?.join() === '0'
  const parts = [
    seconds && !onTheMinute && name('second', seconds),
    minutes && name('minute', minutes),
    hours && name('hour', hours),
  ]
  const given = parts.filter(Boolean)
  const namesAMoment = (seconds && !onTheMinute) || (minutes && (period ?? HOUR) === HOUR)
  return given.length === 0 ? '' : `${namesAMoment ? 'at' : 'during'} ${given.join(' of ')}`
}

function nameWeekdayGroup(weekdays: WeekdayRule[]): string | undefined {
  const key = weekdays
    .map(({ weekday, nth }) => (nth ? '#' : weekday))
    .sort()
    .join('')
  return { '12345': 'weekday', '06': 'weekend day' }[key]
}

function nameWeekday({ weekday, nth }: WeekdayRule): string {
  return `${nth ? `the ${listPositions([nth], ordinalWord)} ` : ''}${WEEKDAY_NAMES[weekday]}`
}

function listMonths(months: number[]): string {
  return allOf.format(months.map((month) => MONTH_NAMES[month - 1]!))
}

/** Those counted from the end come last, as they do in time. */
function listPositions(positions: number[], name: (position: number) => string): string {
  const fromEnd = positions
    .filter((position) => position < 0)
    .map((position) => (position === -1 ? 'last' : `${name(-position)}-to-last`))
  return allOf.format([
    ...listedRuns(
      positions.filter((position) => position > 0),
      name,
    ),
    ...fromEnd,
  ])
}

function listRuns(values: number[]): string {
  return allOf.format(listedRuns(values, String))
}

/** Names ascending values, with three or more in a row as "9 to 17". */
function listedRuns(values: number[], name: (value: number) => string): string[] {
  const runs: number[][] = []
  for (const value of values) {
    if (runs.at(-1)?.at(-1) === value - 1) runs.at(-1)!.push(value)
    else runs.push([value])
  }
  return runs.flatMap((run) => (run.length < 3 ? run.map(name) : `${name(run[0]!)} to ${name(run.at(-1)!)}`))
}

function ordinal(position: number): string {
  return `${position}${ORDINAL_SUFFIXES[ordinalRules.select(position)]}`
}

function ordinalWord(position: number): string {
  return ORDINALS[position - 1] ?? ordinal(position)
}

function describeDate(wall: number): string {
  const date = new Date(wall)
  return `${date.getUTCDate()} ${MONTH_NAMES[date.getUTCMonth()]} ${date.getUTCFullYear()}`
}

function describeMoment(wall: number): string {
  return `${describeDate(wall)} at ${formatClock(wall)}`
}
