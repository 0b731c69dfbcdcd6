import { createRequire } from 'node:module'
import { ascending, countBelow } from './civil.js'
import { type Component, listItems, type Property, readRrule, readTime, refuseIcs } from './ics-syntax.js'
import { endOfRule, rruleTimes } from './rrule-series.js'
import { BoundedRecurrence } from './series.js'
import { quote } from './time-error.js'
import { spend } from './work-meter.js'
import { findZone, parseOffset, Zone } from './zone.js'

interface WindowsZones {
  supplemental: { windowsZones: { mapTimezones: { mapZone: { _other: string; _type: string; _territory: string } }[] } }
}

let windowsNames: Map<string, string> | undefined

function windowsZone(name: string): Zone | null {
  if (!windowsNames) {
    const { supplemental } = createRequire(import.meta.url)('cldr-core/supplemental/windowsZones.json') as WindowsZones
    // The territory 001 marks the IANA zone that stands for a Windows zone as a whole.
    const mappings = supplemental.windowsZones.mapTimezones.filter(({ mapZone }) => mapZone._territory === '001')
    windowsNames = new Map(mappings.map(({ mapZone }) => [mapZone._other.toLowerCase(), mapZone._type]))
  }
  const iana = windowsNames.get(name)
  return iana ? findZone(iana) : null
}

/** Finds the zones that a VCALENDAR's TZIDs name. */
export function zoneFinder(calendar: Component): (tzid: string, line: number) => Zone {
  const definitions = new Map<string, Component>()
  for (const child of calendar.children) {
    // As a value a TZID has its commas escaped, and as a parameter it does not.
    const tzid = child.name === 'VTIMEZONE' ? child.one('TZID') : undefined
    if (tzid) definitions.set(tzid.value.replace(/\\(.)/g, '$1').toLowerCase(), child)
  }
  const found = new Map<string, Zone>()
  return (tzid, line) => {
    const name = tzid.toLowerCase()
    const zone =
      found.get(name) ??
      lookUp(name, definitions.get(name)) ??
      refuseIcs(
        line,
        `the time zone ${quote(tzid)} is neither an IANA nor a Windows name, and no VTIMEZONE defines it. Use a name such as Europe/Berlin.`,
      )
    found.set(name, zone)
    return zone
  }
}

function lookUp(name: string, definition: Component | undefined): Zone | null {
  // Vendors put a prefix before a name, as in /mozilla.org/20050126_1/Europe/Oslo and tzone://Microsoft/Utc.
  const ending = (parts: number) => name.split('/').slice(-parts).join('/')
  // A file's own definition goes stale when a country changes its rules, so a name that is sure comes first.
  const sure = name.includes('/') ? (findZone(ending(3)) ?? findZone(ending(2))) : windowsZone(name)
  if (sure) return sure
  if (definition) return definedZone(definition)
  const bare = /^\/|:\/\//.test(name) ? ending(1) : name
  return findZone(bare) ?? windowsZone(bare)
}

function definedZone(definition: Component): Zone {
  const observances = definition.children.map(readObservance).sort((a, b) => a.firstOnset - b.firstOnset)
  const earliest =
    observances[0] ?? refuseIcs(definition.line, 'this VTIMEZONE has no STANDARD or DAYLIGHT part. Add one.')
  return new Zone((at) => {
    spend(observances.length)
    let latest = { onset: -Infinity, offset: earliest.before }
    for (const { onsetBy, after } of observances) {
      const onset = onsetBy(at)
      if (onset > latest.onset) latest = { onset, offset: after }
    }
    return latest.offset
  })
}

/** A STANDARD or DAYLIGHT part: the instants at which the offset goes from `before` to `after`. */
function readObservance(observance: Component) {
  const before = readOffset(observance.required('TZOFFSETFROM'))
  const after = readOffset(observance.required('TZOFFSETTO'))
  const start = readTime(observance.required('DTSTART')).wall
  const extra = Array.from(listItems(observance.all('RDATE')), (item) => readTime(item))
  const onsets = ascending([start - before, ...extra.map(({ wall, utc }) => (utc ? wall : wall - before))])
  const clock = new Zone(before)
  const rules = observance.all('RRULE').map((property) => {
    const rule = readRrule(property)
    return new BoundedRecurrence(rruleTimes(rule, start, clock), start - before, endOfRule(rule, clock) - 1)
  })
  /** The latest onset up to `at`. */
  const onsetBy = (at: number) =>
    Math.max(
      onsets[countBelow(onsets, at + 1) - 1] ?? -Infinity,
      ...rules.flatMap((rule) => rule.latest(-Infinity, at, 1)),
    )
  return { before, after, firstOnset: onsets[0]!, onsetBy }
}

/** The offsets that a VCALENDAR's own zones have. One that can't be read matters only if an event is in its zone. */
export function namedOffsets(calendar: Component): Set<number | null> {
  const observances = calendar.children.filter(({ name }) => name === 'VTIMEZONE').flatMap(({ children }) => children)
  return new Set(
    observances
      .flatMap((observance) => observance.lineTexts('TZOFFSETTO'))
      .map((text) => offsetOf(text.split(':').pop()!)),
  )
}

function offsetOf(text: string): number | null {
  return /^[-+](0\d|1[0-5])([0-5]\d){1,2}$/.test(text) ? parseOffset(text.replace(/\d\d(?=\d)/g, '$&:')) : null
}

function readOffset({ name, value, line }: Property): number {
  return (
    offsetOf(value) ??
    refuseIcs(line, `${name} ${quote(value)} is not an offset from UTC. Write it like +0100 or -0430.`)
  )
}
