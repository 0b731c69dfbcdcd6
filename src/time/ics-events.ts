import { ascending, countBelow, DAY, dayOf, mod } from './civil.js'
import type { Period, RepeatingEvent } from './cover.js'
import { parseDuration } from './duration.js'
import { type DateFinder, dateFinder } from './ics-dates.js'
import { LeftOut } from './ics-left-out.js'
import { groupByUid, isCancelled, latestRevisions, sequenceOf } from './ics-revisions.js'
import {
  type Component,
  listItems,
  parseIcs,
  type Property,
  readRrule,
  readTime,
  readValue,
  refuseIcs,
} from './ics-syntax.js'
import { zoneFinder } from './ics-zones.js'
import { rrulePlan, SHORT_PERIODS } from './rrule-plan.js'
import { endOfRule, rruleTimes } from './rrule-series.js'
import type { Rrule } from './rrule-syntax.js'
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
  utc: boolean
}

/** Reads a time; a date, or a time that names no zone, is read in `floating`. */
type TimeReader = (property: Property, floating: Zone) => Time

/** `days` go by the clock on the wall, and `exact` by elapsed time. */
interface Length {
  days: number
  exact: number
}

/** What reading one VCALENDAR needs, and where its results go. */
interface EventsSoFar extends Pick<Events, 'periods' | 'repeating'> {
  leftOut: LeftOut
  floating: Zone
  read: TimeReader
  dateOf: DateFinder
}

/** A series, as the events that stand in for its instances see it. */
interface Instances {
  /** The instants, [from, to), in which the instance that a RECURRENCE-ID or an EXDATE names begins. */
  named(id: Property): Period
  has(id: Property): boolean
}

const MOST_REPEATING = 5000
/** Parts of a file that take up no time. */
const TIMELESS = /^(VTODO|VJOURNAL|X-.*)$/

/** The time that an iCalendar file's events take up. All-day and floating events are read in `zone`. */
export function* readEvents(text: string, zone: Zone): Steps<Events> {
  const leftOut = new LeftOut()
  const found: Pick<Events, 'periods' | 'repeating'> = { periods: [], repeating: [] }
  for (const calendar of yield* parseIcs(text, leftOut)) {
    checkCalendar(calendar)
    for (const { line, name } of calendar.children.filter(({ name }) => TIMELESS.test(name)))
      leftOut.add(line, `this ${quote(name)} was left out, since only events (VEVENT) take up time.`)
    const findZone = zoneFinder(calendar)
    const read: TimeReader = (property, floating) => {
      const { wall, isDate, utc, tzid } = readTime(property)
      const zone = utc ? UTC : tzid && !isDate ? findZone(tzid, property.line) : floating
      return { wall, at: zone.instantOf(wall), zone, isDate, utc }
    }
    const reading = { ...found, leftOut, floating: zone, read, dateOf: dateFinder(calendar, zone) }
    for (const family of yield* groupByUid(calendar.children.filter(({ name }) => name === 'VEVENT'))) {
      yield
      yield* addFamily(family, reading)
    }
  }
  return { ...found, warnings: leftOut.warnings() }
}

/** The events of one UID: the revisions of a series, and those of the events that stand in for its instances. */
function* addFamily(family: Component[], reading: EventsSoFar): Steps<void> {
  const idOf = (event: Component) => event.one('RECURRENCE-ID')
  const originals = latestRevisions(family.filter((event) => !idOf(event)))
  if (originals.length > 0 && originals.every(isCancelled)) return
  const standIns = latestRevisions(family.filter(idOf), (event) => idOf(event)!.value)
  const replaced: Property[] = []
  for (const event of standIns) replaced.push(yield* naming(event, replacedInstance(event)))
  const series: Instances[] = []
  for (const event of originals.filter((event) => !isCancelled(event))) {
    yield
    series.push(yield* naming(event, addSeries(event, replaced, reading)))
  }
  if (standIns.length === 0) return
  const revision = originals[0] ? sequenceOf(originals[0]) : -Infinity
  // Two revisions may name one instance on different clocks.
  for (const event of latestRevisions(standIns, (event) => series[0]?.named(idOf(event)!).from ?? event)) {
    yield
    const isRemoved = sequenceOf(event) < revision && !series.some(({ has }) => has(idOf(event)!))
    if (!isRemoved && !isCancelled(event)) yield* naming(event, addStandIn(event, reading))
  }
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

/** Adds the event's title to what `read` refuses. */
function* naming<T>(event: Component, read: Steps<T>): Steps<T> {
  try {
    return yield* read
  } catch (error) {
    const title = error instanceof TimeError && event.all('SUMMARY')[0]?.value
    throw title ? new TimeError(`The event ${quote(title)} can't be read. ${error.message}`, error.path) : error
  }
}

function* replacedInstance(event: Component): Steps<Property> {
  yield
  const id = event.required('RECURRENCE-ID')
  if (id.parameters.range) {
    refuseIcs(id.line, 'a RECURRENCE-ID with a RANGE is not supported. End the series with UNTIL, and begin a new one.')
  }
  return id
}

function* addStandIn(event: Component, { periods, floating, read }: EventsSoFar): Steps<void> {
  yield
  const start = read(event.required('DTSTART'), floating)
  periods.push({ from: start.at, to: addLength(start.at, readLength(event, start, read), start) })
}

/** @param replaced The RECURRENCE-IDs of the events that stand in for instances of this one. */
function* addSeries(event: Component, replaced: Property[], reading: EventsSoFar): Steps<Instances> {
  const { periods, repeating, floating, read, dateOf } = reading
  const start = read(event.required('DTSTART'), floating)
  const { zone } = start
  const length = readLength(event, start, read)
  const endOf = (at: number) => addLength(at, length, start)
  const exrule = event.all('EXRULE')[0]
  if (exrule)
    refuseIcs(exrule.line, 'EXRULE, which RFC 5545 withdrew, is not supported. List the exceptions in EXDATE.')
  const deletedFrom = yield* readExceptions(listItems(event.all('EXDATE')), start, reading)
  const replacedFrom = yield* readExceptions(replaced, start, reading)
  const exceptedFrom = (at: number) => deletedFrom(at) ?? replacedFrom(at)

  const rules: RepeatingEvent[] = []
  for (const property of event.all('RRULE')) {
    yield
    if (repeating.length === MOST_REPEATING) {
      refuseIcs(
        property.line,
        `a file may have ${MOST_REPEATING} repeating events at most. Split it into several calendars.`,
      )
    }
    const rule = readRule(property, start, dateOf)
    const until = endOfRule(rule, zone)
    if (until <= start.at)
      reading.leftOut.add(property.line, 'this series was left out, since its UNTIL is before its start.')
    // A clock change can lengthen a stretch of days.
    const longest = length.exact + (length.days && length.days + 1) * DAY
    rules.push({ starts: rruleTimes(rule, start.wall, zone), until, longest, endOf, exceptedFrom })
    repeating.push(rules.at(-1)!)
  }

  const listed: number[] = []
  const addPeriod = (period: Period) => {
    listed.push(period.from)
    if (exceptedFrom(period.from) === null) periods.push(period)
  }
  if (rules.length === 0 || rules.some(({ until }) => until > start.at))
    addPeriod({ from: start.at, to: endOf(start.at) })
  for (const item of listItems(event.all('RDATE'))) {
    yield
    addPeriod(readExtra(item, start, endOf, reading))
  }

  const named = (id: Property): Period => {
    const time = read(id, zone)
    if (!time.isDate && !start.isDate) return { from: time.at, to: time.at + 1 }
    const midnight = dateOf(time) * DAY
    return { from: zone.instantOf(midnight), to: zone.instantOf(midnight + DAY) }
  }
  let sorted: number[] | undefined
  const has = (id: Property) => {
    const { from, to } = named(id)
    sorted ??= ascending(listed)
    const firsts = [
      sorted[countBelow(sorted, from)],
      ...rules.map(({ starts, until }) => starts.first(from, Math.min(to, until))),
    ]
    return firsts.some((at) => at != null && at < to && deletedFrom(at) === null)
  }
  return { named, has }
}

/** One item of an RDATE. */
function readExtra(item: Property, start: Time, endOf: (at: number) => number, { read, dateOf }: EventsSoFar): Period {
  const [from = '', end] = item.value.split('/')
  const time = read({ ...item, value: from }, start.zone)
  // A bare date on a timed event is that day at the event's time.
  const isDay = time.isDate || (start.isDate && end === undefined)
  const at = isDay ? start.zone.instantOf(dateOf(time) * DAY + mod(start.wall, DAY)) : time.at
  if (end === undefined) return { from: at, to: endOf(at) }
  const ending = { ...item, value: end }
  return { from: at, to: /^\d/.test(end) ? readEnd(ending, time, read).at : addLength(at, readDuration(ending), time) }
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
  items: Iterable<Property>,
  { zone, isDate }: Time,
  { read, dateOf }: EventsSoFar,
): Steps<RepeatingEvent['exceptedFrom']> {
  const instants = new Set<number>()
  const days = new Set<number>()
  for (const item of items) {
    yield
    const time = read(item, zone)
    if (time.isDate || isDate) days.add(dateOf(time))
    else instants.add(time.at)
  }
  return (start) => {
    if (instants.has(start)) return start
    const day = dayOf(zone.wallAt(start))
    return days.has(day) ? Math.min(start, zone.instantOf(day * DAY)) : null
  }
}

function readRule(property: Property, start: Time, dateOf: DateFinder): Rrule {
  const rule = readRrule(property)
  if (start.isDate) {
    if (SHORT_PERIODS[rule.frequency]) {
      refuseIcs(property.line, `an all-day event can't repeat ${rule.frequency}. Give its DTSTART a time of day.`)
    }
    rule.hours = rule.minutes = rule.seconds = undefined
    const { until } = rule
    if (until) rule.until = { time: (dateOf({ wall: until.time, utc: until.utc }) + 1) * DAY - 1, utc: false }
  }
  // DTSTART is the first instance, and uses up one of COUNT, even when the rule would not give it.
  if (rule.count && !new WallTimes(rrulePlan(rule, start.wall)).has(start.wall)) {
    return rule.count > 1 ? { ...rule, count: rule.count - 1 } : { ...rule, until: { time: start.at, utc: true } }
  }
  return rule
}
