import { ascending, DAY, parseWall } from './civil.js'
import type { WeekdayRule } from './cron-syntax.js'
import { quote, TimeError } from './time-error.js'

const FREQUENCIES = ['SECONDLY', 'MINUTELY', 'HOURLY', 'DAILY', 'WEEKLY', 'MONTHLY', 'YEARLY'] as const
export type Frequency = (typeof FREQUENCIES)[number]

/** An RFC 5545 rule. Lists are ascending, and absent when the rule has no such part. */
export interface Rrule {
  frequency: Frequency
  interval: number
  count?: number
  /** Inclusive. Without `utc` it is a wall time; a bare date is that day's last millisecond. */
  until?: { time: number; utc: boolean }
  seconds?: number[]
  minutes?: number[]
  hours?: number[]
  weekdays?: WeekdayRule[]
  monthDays?: number[]
  yearDays?: number[]
  weeks?: number[]
  months?: number[]
  positions?: number[]
  weekStart: number
}

const PARTS =
  'FREQ INTERVAL COUNT UNTIL BYSECOND BYMINUTE BYHOUR BYDAY BYMONTHDAY BYYEARDAY BYWEEKNO BYMONTH BYSETPOS WKST'.split(
    ' ',
  )
const WEEKDAY_CODES = ['SU', 'MO', 'TU', 'WE', 'TH', 'FR', 'SA']
const LONGEST = 4000
const EXAMPLE = 'For example: "FREQ=WEEKLY;BYDAY=MO,FR;BYHOUR=9".'

export function refuseRrule(message: string): never {
  throw new TimeError(message, ['schedule', 'rrule'])
}

export function parseRrule(text: string): Rrule {
  const parts = splitParts(text)
  const read = <T>(name: string, parse: (value: string, name: string) => T) => {
    const value = parts.get(name)
    return value === undefined ? undefined : parse(value, name)
  }
  const list = (name: string, min: number, max: number) =>
    read(name, (value) => ascending(value.split(',').map((item) => readNumber(name, item, min, max))))
  const rule: Rrule = {
    frequency:
      read('FREQ', readFrequency) ?? refuseRrule(`The rule has no FREQ, which says how often it repeats. ${EXAMPLE}`),
    interval: read('INTERVAL', (value, name) => readNumber(name, value, 1, 1e9)) ?? 1,
    count: read('COUNT', (value, name) => readNumber(name, value, 1, 2 ** 31 - 1)),
    until: read('UNTIL', readUntil),
    seconds: list('BYSECOND', 0, 59),
    minutes: list('BYMINUTE', 0, 59),
    hours: list('BYHOUR', 0, 23),
    weekdays: read('BYDAY', (value) => [...new Set(value.split(','))].map(readWeekdayRule)),
    monthDays: list('BYMONTHDAY', -31, 31),
    yearDays: list('BYYEARDAY', -366, 366),
    weeks: list('BYWEEKNO', -53, 53),
    months: list('BYMONTH', 1, 12),
    positions: list('BYSETPOS', -366, 366),
    weekStart: read('WKST', readWeekday) ?? 1,
  }
  checkCombination(rule, [...parts.keys()])
  return rule
}

function splitParts(text: string): Map<string, string> {
  if (text.length > LONGEST) refuseRrule(`The rule is longer than ${LONGEST} characters. Give shorter lists.`)
  const upper = text.trim().toUpperCase()
  if (upper.includes('DTSTART')) {
    refuseRrule(
      'The rule holds a DTSTART. Give the RRULE line alone, with the start as `startAt` and its zone as `timeZone`.',
    )
  }
  if (/EXDATE|RDATE|EXRULE|.RRULE:/s.test(upper)) {
    refuseRrule('Only one RRULE line can be given. To leave dates out, use a calendar; to add some, another activity.')
  }
  const parts = new Map<string, string>()
  for (const part of upper.replace(/^RRULE\s*:/, '').split(';')) {
    if (part.trim() === '') continue
    const [name = '', value, extra] = part.split('=').map((side) => side.trim())
    if (!value || extra !== undefined) refuseRrule(`${quote(part.trim())} is not one NAME=VALUE part. ${EXAMPLE}`)
    if (!PARTS.includes(name)) refuseRrule(`${quote(name)} is not a rule part. The parts are ${PARTS.join(', ')}.`)
    if (parts.has(name)) refuseRrule(`${name} is given twice. Give it once, with commas between a list's values.`)
    parts.set(name, value.replace(/\s+/g, ' ').replace(/ ?, ?/g, ','))
  }
  return parts
}

function readFrequency(value: string): Frequency {
  return (
    FREQUENCIES.find((known) => known === value) ??
    refuseRrule(`FREQ ${quote(value)} is unknown. Use one of ${FREQUENCIES.join(', ')}, with INTERVAL for multiples.`)
  )
}

function readNumber(name: string, text: string, min: number, max: number): number {
  const value = /^[-+]?\d+$/.test(text) ? Number(text) : NaN
  if (value >= min && value <= max && (value !== 0 || min === 0)) return value
  const allowed = min < 0 ? `1 to ${max}, or -1 to ${min} to count from the end` : `${min} to ${max}`
  return refuseRrule(
    `${name} ${quote(text)} is ${Number.isNaN(value) ? 'not a whole number' : 'out of range'}. Use ${allowed}.`,
  )
}

function readWeekday(code: string, name: string): number {
  if (WEEKDAY_CODES.includes(code)) return WEEKDAY_CODES.indexOf(code)
  return refuseRrule(`${name} ${quote(code)} is not a day of the week. Use MO, TU, WE, TH, FR, SA or SU.`)
}

function readWeekdayRule(item: string): WeekdayRule {
  const nth = /^[-+]?\d+/.exec(item)?.[0]
  const weekday = readWeekday(item.slice(nth?.length), 'BYDAY')
  return nth === undefined ? { weekday } : { weekday, nth: readNumber("BYDAY's number", nth, -53, 53) }
}

function readUntil(value: string): Rrule['until'] {
  const [, year, month, day, hour, minute = '00', second = '00', utc] =
    /^(\d{4})-?(\d\d)-?(\d\d)(?:T(\d\d):?(\d\d):?(\d\d)(Z)?)?$/.exec(value) ?? []
  const wall = parseWall(`${year}-${month}-${day}T${hour ?? '00'}:${minute}:${second}`)
  if (wall === null)
    refuseRrule(`UNTIL ${quote(value)} is not a date or a time. Write it like 20281231 or 20281231T170000Z.`)
  return { time: hour === undefined ? wall + DAY - 1 : wall, utc: utc !== undefined }
}

/** The combinations that RFC 5545 forbids. */
function checkCombination(rule: Rrule, names: string[]): void {
  const { frequency } = rule
  if (rule.count && rule.until) refuseRrule('The rule has both COUNT and UNTIL, and can end in only one way. Keep one.')
  if (rule.weekdays?.some(({ nth }) => nth)) {
    if (frequency !== 'MONTHLY' && frequency !== 'YEARLY') {
      refuseRrule(
        `BYDAY has a numbered day, which FREQ=${frequency} can't count. Use FREQ=MONTHLY or YEARLY, or leave out the number.`,
      )
    }
    if (rule.weeks)
      refuseRrule('BYDAY has a numbered day, and a week of BYWEEKNO has only one of each. Leave out the number.')
  }
  if (rule.weeks && frequency !== 'YEARLY') refuseRrule(`BYWEEKNO does not go with FREQ=${frequency}. Use FREQ=YEARLY.`)
  if (rule.monthDays && frequency === 'WEEKLY')
    refuseRrule('BYMONTHDAY does not go with FREQ=WEEKLY. Use FREQ=MONTHLY.')
  if (rule.yearDays && ['DAILY', 'WEEKLY', 'MONTHLY'].includes(frequency)) {
    refuseRrule(`BYYEARDAY does not go with FREQ=${frequency}. Use FREQ=YEARLY.`)
  }
  if (rule.positions && names.filter((name) => name.startsWith('BY')).length === 1) {
    refuseRrule('BYSETPOS picks among the times that another BY part gives, and there is none. Add one, such as BYDAY.')
  }
}
