import { DAY, dayOf, mod, SECOND } from './civil.js'
import type { Period, RepeatingEvent } from './cover.js'
import { parseDuration } from './duration.js'
import { type Component, listItems, parseIcs, type Property, readTime, readValue, refuseIcs } from './ics-syntax.js'
import { zoneFinder } from './ics-zones.js'
import { rrulePlan, SHORT_PERIODS } from './rrule-plan.js'
import { endOfRule, rruleTimes } from './rrule-series.js'
import { parseRrule, type Rrule } from './rrule-syntax.js'
import type { Steps } from './sliced-work.js'
import { quote, TimeError } from './time-error.js'
import { WallTimes } from './wall-times.js'
import { UTC, type Zone } from './zone.js'

export interface Events {
  periods: Period[]
  repeating: RepeatingEvent[]
  /** Names what was left out. */
  warnings: string[]
}

interface Time {
  wall: number
  at: number
  zone: Zone
  isDate: boolean
}

/** Reads a time; a date, or a time that names no zone, is read in `floating`. */
type TimeReader = (property: Property, floating: Zone) => Time

/** `days` go by the clock on the wall, and `exact` by elapsed time. */
interface Length {
  days: number
  exact: number
}

const MOST_REPEATING = 5000
const MOST_WARNINGS = 20
/** Parts of a file that take up no time. */
const TIMELESS = /^(VTODO|VJOURNAL|X-.*)$/

/** The time that an iCalendar file's events take up. All-day and floating events are read in `zone`. */
export function* readEvents(text: string, zone: Zone): Steps<Events> {
  const calendars = yield* parseIcs(text)
  const events: Events = { periods: [], repeating: [], warnings: warningsOf(calendars) }
  for (const calendar of calendars) {
    checkCalendar(calendar)
    const findZone = zoneFinder(calendar)
    const read: TimeReader = (property, floating) => {
      const { wall, isDate, utc, tzid } = readTime(property)
      const zone = utc ? UTC : tzid && !isDate ? findZone(tzid, property.line) : floating
      return { wall, at: zone.instantOf(wall), zone, isDate }
    }
    for (const family of yield* groupByUid(calendar.children.filter(({ name }) => name === 'VEVENT'))) {
      yield
      const current = latestRevisions(family)
      const originals = current.filter((event) => !event.one('RECURRENCE-ID'))
      if (originals.length > 0 && originals.every(isCancelled)) continue
      const replaced: Property[] = []
      for (const event of current) replaced.push(...(yield* naming(event, replacedInstance(event))))
      for (const event of current.filter((event) => !isCancelled(event))) {
        yield
        const isSeries = !event.one('RECURRENCE-ID')
        yield* naming(event, addEvent(events, event, isSeries ? replaced : null, zone, read))
      }
    }
  }
  return events
}

function checkCalendar(calendar: Component): void {
  const scale = calendar.one('CALSCALE')
  if (scale && scale.value.toUpperCase() !== 'GREGORIAN') {
    refuseIcs(scale.line, `the calendar scale ${quote(scale.value)} can't be read. Export it as GREGORIAN.`)
  }
  const others = calendar.children.filter(({ name }) => name !== 'VEVENT' && name !== 'VTIMEZONE')
  const hasEvents = calendar.children.some(({ name }) => name === 'VEVENT')
  const unread = others.find(({ name }) => !hasEvents || !TIMELESS.test(name))
  if (unread)
    refuseIcs(unread.line, `${quote(unread.name)} can't be read: only events (VEVENT) are. Export it as events.`)
  for (const child of calendar.children) {
    const nested = child.children.find(({ name }) => name === 'VEVENT')
    if (nested)
      refuseIcs(nested.line, `this VEVENT is inside another part. End the part of line ${child.line} before it.`)
  }
}

function warningsOf(calendars: Component[]): string[] {
  const leftOut = calendars.flatMap(({ children }) => children.filter(({ name }) => TIMELESS.test(name)))
  const warnings = leftOut
    .slice(0, MOST_WARNINGS)
    .map(({ line, name }) => `Line ${line}: this ${quote(name)} was left out, since only events (VEVENT) take up time.`)
  const more = leftOut.length - warnings.length
  return more > 0 ? [...warnings, `${more} more such parts were left out.`] : warnings
}

function* groupByUid(events: Component[]): Steps<Iterable<Component[]>> {
  const families = new Map<string | Component, Component[]>()
  for (const event of events) {
    yield
    const uid = event.one('UID')?.value || event
    if (!families.has(uid)) families.set(uid, [])
    families.get(uid)!.push(event)
  }
  return families.values()
}

/** Leaves out each event that a higher SEQUENCE has superseded. */
function latestRevisions(family: Component[]): Component[] {
  const revisions = family.map((event) => ({
    event,
    instance: event.one('RECURRENCE-ID')?.value,
    sequence: Number(event.one('SEQUENCE')?.value) || 0,
  }))
  const highest = new Map<string | undefined, number>()
  for (const { instance, sequence } of revisions)
    highest.set(instance, Math.max(sequence, highest.get(instance) ?? sequence))
  return revisions.filter(({ instance, sequence }) => sequence === highest.get(instance)).map(({ event }) => event)
}

function isCancelled(event: Component): boolean {
  return /^CANCELL?ED$/i.test(event.one('STATUS')?.value ?? '')
}

/** Adds the event's title to what `read` refuses. */
function* naming<T>(event: Component, read: Steps<T>): Steps<T> {
  try {
    return yield* read
  } catch (error) {
    const title = error instanceof TimeError && event.all('SUMMARY')[0]?.value
    throw title ? new TimeError(`The event ${quote(title)} can't be read. ${error.message}`, error.path) : error
  }
}

function* replacedInstance(event: Component): Steps<Property[]> {
  yield
  const id = event.one('RECURRENCE-ID')
  if (id?.parameters.range) {
    refuseIcs(id.line, 'a RECURRENCE-ID with a RANGE is not supported. End the series with UNTIL, and begin a new one.')
  }
  return id ? [id] : []
}

/** @param replaced The RECURRENCE-IDs of the events that stand in for instances of this one; null for such an event. */
function* addEvent(
  events: Events,
  event: Component,
  replaced: Property[] | null,
  floating: Zone,
  read: TimeReader,
): Steps<void> {
  const start = read(event.required('DTSTART'), floating)
  const { zone } = start
  const length = readLength(event, start, read)
  const endOf = (at: number) => addLength(at, length, start)
  if (!replaced) {
    events.periods.push({ from: start.at, to: endOf(start.at) })
    return
  }
  const exrule = event.all('EXRULE')[0]
  if (exrule)
    refuseIcs(exrule.line, 'EXRULE, which RFC 5545 withdrew, is not supported. List the exceptions in EXDATE.')
  const exceptedFrom = yield* readExceptions([listItems(event.all('EXDATE')), replaced], start, read)

  const readExtra = (item: Property): Period => {
    const [from = '', end] = item.value.split('/')
    const time = read({ ...item, value: from }, zone)
    // A bare date on a timed event is that day at the event's time.
    const at = time.isDate ? zone.instantOf(time.wall + mod(start.wall, DAY)) : time.at
    if (end === undefined) return { from: at, to: endOf(at) }
    const ending = { ...item, value: end }
    return {
      from: at,
      to: /^\d/.test(end) ? readEnd(ending, time, read).at : addLength(at, readDuration(ending), time),
    }
  }
  const addPeriod = (period: Period) => exceptedFrom(period.from) === null && events.periods.push(period)
  addPeriod({ from: start.at, to: endOf(start.at) })
  for (const item of listItems(event.all('RDATE'))) {
    yield
    addPeriod(readExtra(item))
  }
  for (const property of event.all('RRULE')) {
    yield
    if (events.repeating.length === MOST_REPEATING) {
      refuseIcs(
        property.line,
        `a file may have ${MOST_REPEATING} repeating events at most. Split it into several calendars.`,
      )
    }
    const rule = readRule(property, start)
    // A clock change can lengthen a stretch of days.
    const longest = length.exact + (length.days && length.days + 1) * DAY
    events.repeating.push({
      starts: rruleTimes(rule, start.wall, zone),
      until: endOfRule(rule, zone),
      longest,
      endOf,
      exceptedFrom,
    })
  }
}

function readLength(event: Component, start: Time, read: TimeReader): Length {
  const dtend = event.one('DTEND')
  const duration = event.one('DURATION')
  let length = { days: 0, exact: 0 }
  if (dtend) {
    const end = readEnd(dtend, start, read)
    if (start.isDate && end.isDate) length.days = dayOf(end.wall - start.wall)
    else length.exact = end.at - start.at
  } else if (duration) length = readDuration(duration)
  // Some holiday feeds end an all-day event on the day that it starts.
  return start.isDate && !length.days && !length.exact ? { days: 1, exact: 0 } : length
}

function readEnd(property: Property, start: Time, read: TimeReader): Time {
  const end = read(property, start.zone)
  if (end.at >= start.at) return end
  return refuseIcs(property.line, `${property.name} ${quote(property.value)} ends before the start. Give a later end.`)
}

function readDuration(property: Property): Length {
  return readValue(property, (value) => {
    const text = value.replace(/^\+/, '')
    const total = parseDuration(text)
    const datePart = /^P\d+[DW]/i.exec(text)?.[0]
    const nominal = datePart ? parseDuration(datePart) : 0
    return { days: nominal / DAY, exact: total - nominal }
  })
}

function addLength(at: number, { days, exact }: Length, { zone, isDate }: Time): number {
  if (days === 0) return at + exact
  const wall = zone.wallAt(at)
  // Where a clock change takes away midnight, a day starts late and still ends at midnight.
  return zone.instantOf((isDate ? dayOf(wall) * DAY : wall) + days * DAY) + exact
}

function* readExceptions(
  lists: Iterable<Property>[],
  { zone, isDate }: Time,
  read: TimeReader,
): Steps<RepeatingEvent['exceptedFrom']> {
  const instants = new Set<number>()
  const days = new Set<number>()
  for (const items of lists)
    for (const item of items) {
      yield
      const time = read(item, zone)
      if (time.isDate || isDate) days.add(dayOf(standsForDate(time.wall) ? time.wall : zone.wallAt(time.at)))
      else instants.add(time.at)
    }
  return (start) => {
    if (instants.has(start)) return start
    const day = dayOf(zone.wallAt(start))
    return days.has(day) ? Math.min(start, zone.instantOf(day * DAY)) : null
  }
}

/** Outlook and others write the dates of an all-day series as its first or last second, in a zone of their own. */
function standsForDate(wall: number): boolean {
  return [0, DAY - SECOND].includes(mod(wall, DAY))
}

function readRule(property: Property, start: Time): Rrule {
  const rule = readValue(property, parseRrule)
  if (start.isDate) {
    if (SHORT_PERIODS[rule.frequency]) {
      refuseIcs(property.line, `an all-day event can't repeat ${rule.frequency}. Give its DTSTART a time of day.`)
    }
    rule.hours = rule.minutes = rule.seconds = undefined
    if (rule.until && standsForDate(rule.until.time))
      rule.until = { time: (dayOf(rule.until.time) + 1) * DAY - 1, utc: false }
  }
  // DTSTART is the first instance, and uses up one of COUNT, even when the rule would not give it.
  if (rule.count && !new WallTimes(rrulePlan(rule, start.wall)).has(start.wall)) {
    return rule.count > 1 ? { ...rule, count: rule.count - 1 } : { ...rule, until: { time: start.at, utc: true } }
  }
  return rule
}
