import { ascending, MONTH_NAMES, monthOf, firstDayOf, WEEKDAY_NAMES } from './civil.js'
import { quote, TimeError } from './time-error.js'

/** A day of the week (0 is Sunday); with `nth`, only that one of the month, -1 being the last. */
export interface WeekdayRule {
  weekday: number
  nth?: number
}

export interface Cron {
  /** The five fields in upper case, with a macro spelled out. */
  fields: [minute: string, hour: string, dayOfMonth: string, month: string, dayOfWeek: string]
  minutes: number[]
  hours: number[]
  /** -1 is the month's last day. Null when the field restricts nothing. */
  monthDays: number[] | null
  /** The days of the month that have a W, and so stand for the nearest Monday to Friday. */
  nearestWeekdays: number[]
  months: number[]
  /** Null when the field restricts nothing. */
  weekdays: WeekdayRule[] | null
  /** The minute or the hour field starts with `*`, so it fires at each real minute that matches. */
  followsElapsedTime: boolean
}

interface Field {
  label: string
  min: number
  max: number
  /** How many values there are before the field comes round again. */
  cycle: number
  names?: string[]
}

const MINUTES: Field = { label: 'minute', min: 0, max: 59, cycle: 60 }
const HOURS: Field = { label: 'hour', min: 0, max: 23, cycle: 24 }
const MONTH_DAYS: Field = { label: 'day of month', min: 1, max: 31, cycle: 31 }
const MONTHS: Field = { label: 'month', min: 1, max: 12, cycle: 12, names: MONTH_NAMES }
const WEEKDAYS: Field = { label: 'day of week', min: 0, max: 7, cycle: 7, names: WEEKDAY_NAMES }

const MACROS = new Map([
  ['@HOURLY', '0 * * * *'],
  ['@DAILY', '0 0 * * *'],
  ['@MIDNIGHT', '0 0 * * *'],
  ['@WEEKLY', '0 0 * * 0'],
  ['@MONTHLY', '0 0 1 * *'],
  ['@YEARLY', '0 0 1 1 *'],
  ['@ANNUALLY', '0 0 1 1 *'],
])
const LONGEST = 1000

/** As Kubernetes and Go's schedulers take it. */
export const ZONE_IN_FRONT = /^(?:CRON_)?TZ\s*=\s*["']?(?<zone>[^\s"']+)["']?\s+(?<cron>\S.*)$/is
const ZONE_BEHIND = /^(?<cron>(?:\S+\s+){4,6}\S+|@\w+)\s+(?<zone>UTC|GMT|[a-z]+\/[a-z][\w/+-]*)$/i

function refuse(message: string): never {
  throw new TimeError(message, ['schedule', 'cron'])
}

/** Reads an expression that an activity may have: one day field restricted at most, and a date that exists. */
export function parseCron(text: string): Cron {
  const cron = parseCronFields(text)
  const { monthDays, nearestWeekdays, weekdays, months } = cron
  if (monthDays && weekdays) {
    const [minute, hour, dayOfMonth, month, dayOfWeek] = cron.fields
    refuse(
      `${quote(text.trim())} restricts both the day of month and the day of week, which some crons read as "either" and others as "both". ` +
        `For either, make two activities: "${minute} ${hour} ${dayOfMonth} ${month} *" and "${minute} ${hour} * ${month} ${dayOfWeek}".` +
        (nearestWeekdays.length > 0 ? '' : ` For both, use the RRULE "${toRrule(cron, monthDays, weekdays)}".`),
    )
  }
  const longest = Math.max(...months.map((month) => monthOf(firstDayOf(2000, month)).length))
  const shortest = monthDays && Math.min(...[...monthDays, ...nearestWeekdays].map(Math.abs))
  if (shortest && shortest > longest) {
    refuse(
      `${quote(text.trim())} never fires: its day of month needs a month of ${shortest} days, and none of its months has more than ${longest} days. Use L for a month's last day.`,
    )
  }
  return cron
}

/** Reads the syntax alone, so both day fields may be restricted, as they may in a crontab. */
export function parseCronFields(text: string): Cron {
  const fields = splitFields(text)
  const [minute, hour, dayOfMonth, month, dayOfWeek] = fields
  const values = (list: string, field: Field) => ascending(list.split(',').flatMap((item) => expand(item, field)))
  const isOpen = (list: string) => /^[*?](\/0*1)?$/.test(list)
  const dates = dayOfMonth.split(',')
  const isNearest = (item: string) => /^(\d+|L|L-\d+)W$/.test(item)
  return {
    fields,
    minutes: values(minute, MINUTES),
    hours: values(hour, HOURS),
    monthDays: isOpen(dayOfMonth) ? null : ascending(dates.filter((item) => !isNearest(item)).flatMap(expandMonthDays)),
    nearestWeekdays: ascending(dates.filter(isNearest).flatMap((item) => expandMonthDays(item.slice(0, -1)))),
    months: values(month, MONTHS),
    weekdays: isOpen(dayOfWeek) ? null : dayOfWeek.split(',').flatMap(expandWeekdays),
    followsElapsedTime: minute.startsWith('*') || hour.startsWith('*'),
  }
}

function splitFields(text: string): Cron['fields'] {
  const given = text.trim()
  if (given.length > LONGEST) refuse(`The expression is longer than ${LONGEST} characters. Use ranges and steps.`)
  const upper = given.toUpperCase()
  const zoned = ZONE_IN_FRONT.exec(given) ?? ZONE_BEHIND.exec(given)
  if (zoned) {
    const { zone = '', cron = '' } = zoned.groups!
    refuse(`${quote(given)} names a time zone. Give ${quote(zone)} as \`timeZone\`, and ${quote(cron)} as the cron.`)
  }
  if (upper === '@REBOOT') refuse('"@reboot" is not a time. To run something once, use `runAt`.')
  if (upper.startsWith('@') && !MACROS.has(upper)) {
    const known = [...MACROS.keys()].join(', ').toLowerCase()
    refuse(`${quote(given)} is not a macro. The macros are ${known}; for a fixed interval, use \`every\`.`)
  }
  const fields = (MACROS.get(upper) ?? upper).split(/\s+/).filter(Boolean)
  if (fields.length === 5) return fields as Cron['fields']
  if (/^\d{4}-\d\d-\d\d/.test(given)) refuse(`${quote(given)} is a date, not a cron. To run once, use \`runAt\`.`)
  if (upper.includes('FREQ=')) refuse(`${quote(given)} is an RRULE, not a cron. Give it as \`rrule\`.`)
  return refuse(
    `${quote(given)} has ${fields.length} field${fields.length === 1 ? '' : 's'}, and cron takes 5 (minute, hour, day of month, month, day of week). ${fieldCountCure(fields)}`,
  )
}

function fieldCountCure(fields: string[]): string {
  const without = (what: string, first: number) => {
    const kept = fields.slice(first, first + 5)
    const mayCountFromOne = kept[2] === '?' && /^\d/.test(kept[4]!)
    const caution = mayCountFromOne
      ? ' Write its weekdays as names: Sunday is 0 here, and 1 in Quartz and EventBridge.'
      : ''
    return `Leave out ${what}: ${quote(kept.join(' '))}.${caution}`
  }
  if (fields.some((field) => /^,|,$/.test(field))) return 'Leave out the spaces around commas.'
  if (fields[0]?.startsWith('CRON(')) return 'Leave out "cron(", the year and ")", and write weekdays as names.'
  // EventBridge has a year and no seconds, which shows in where its "?" stands.
  if (fields.length === 6 && (/^\d{4}/.test(fields[5]!) || fields[2] === '?' || fields[4] === '?'))
    return `${without('the year', 0)} To stop on a date, use \`endAt\`.`
  if (fields.length === 6) return `${without('the seconds', 1)} For intervals under a minute, use \`every\`.`
  if (fields.length === 7) return without('the seconds and the year', 1)
  return 'For example, "0 9 * * MON-FRI" is 09:00 on weekdays.'
}

function expandMonthDays(item: string): number[] {
  const [isFromEnd, before = '0'] = /^L(?:-(\d+))?$/.exec(item) ?? []
  if (/(^|[\dL])W/.test(item))
    refuse(
      `The day of month ${quote(item)} can't be read: a W goes after one day, as in 15W or LW. For all weekdays, use MON-FRI.`,
    )
  if (!isFromEnd) return expand(item, MONTH_DAYS)
  if (Number(before) > 30) refuse(`The day of month ${quote(item)} is out of range: the number after L- goes up to 30.`)
  return [-1 - Number(before)]
}

function expandWeekdays(item: string): WeekdayRule[] {
  const [, name, nth] = /^(\w+)(?:L|#(\d+))$/.exec(item) ?? []
  if (name === undefined) return expand(item, WEEKDAYS).map((weekday) => ({ weekday }))
  if (nth !== undefined && (Number(nth) < 1 || Number(nth) > 5)) {
    refuse(`The day of week ${quote(item)} is out of range: the number after # goes from 1 to 5.`)
  }
  return [{ weekday: readValue(name, WEEKDAYS) % 7, nth: Number(nth ?? -1) }]
}

function expand(item: string, field: Field): number[] {
  const { label, min, max, cycle } = field
  if (item === '') refuse(`The ${label} field has an empty list item. Take out the extra comma.`)
  const [, all, from, to, stepText] = /^(?:([*?])|(-?[\w.]+)(?:-([\w.]+))?)(?:\/(\d+))?$/.exec(item) ?? []
  if (all === undefined && from === undefined) {
    refuse(`The ${label} ${quote(item)} can't be read. Use *, a value, a range (1-5), a step (*/2) or a list (1,3).`)
  }
  if (all === '?' && field !== MONTH_DAYS && field !== WEEKDAYS) {
    refuse(`The ${label} field has a "?", which only the two day fields take. Use "*".`)
  }
  const step = Number(stepText ?? 1)
  if (step === 0) refuse(`The ${label} ${quote(item)} has a step of 0. Give a step of 1 or more.`)
  if (step > cycle) {
    refuse(
      `The ${label} ${quote(item)} has a step larger than the field's ${cycle} values. For a longer interval, use \`every\` or an RRULE.`,
    )
  }
  const first = from === undefined ? min : readValue(from, field)
  let last = to !== undefined ? readValue(to, field) : all || stepText ? max : first
  if (last < first) last += cycle
  const values: number[] = []
  for (let value = first; value <= last; value += step) values.push(min + ((value - min) % cycle))
  return values
}

function readValue(text: string, { label, min, max, names }: Field): number {
  const named = names?.findIndex((name) => [name, name.slice(0, 3)].some((form) => form.toUpperCase() === text)) ?? -1
  if (named >= 0) return min + named
  const short = names?.map((name) => name.slice(0, 3).toUpperCase())
  const cure = `Use ${min} to ${max}${short ? `, or ${short[0]} to ${short.at(-1)}` : ''}.`
  if (!/^-?\d+$/.test(text))
    refuse(`The ${label} ${quote(text)} is not a whole number${names ? ' or a known name' : ''}. ${cure}`)
  const value = Number(text)
  if (text.startsWith('-') || value < min || value > max) refuse(`The ${label} ${quote(text)} is out of range. ${cure}`)
  return value
}

/** The RRULE for the days that are among both `monthDays` and `weekdays`. */
export function toRrule({ minutes, hours, months }: Cron, monthDays: number[], weekdays: WeekdayRule[]): string {
  const days = new Set(
    weekdays.map(({ weekday, nth }) => `${nth ?? ''}${WEEKDAY_NAMES[weekday]?.slice(0, 2).toUpperCase()}`),
  )
  const byMonth = months.length < 12 ? `;BYMONTH=${months}` : ''
  return `FREQ=MONTHLY${byMonth};BYMONTHDAY=${monthDays};BYDAY=${[...days]};BYHOUR=${hours};BYMINUTE=${minutes};BYSECOND=0`
}
