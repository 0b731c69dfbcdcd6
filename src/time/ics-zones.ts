import { createRequire } from 'node:module'
import { ascending, countBelow } from './civil.js'
import { type Component, listItems, type Property, readTime, readValue, refuseIcs } from './ics-syntax.js'
import { endOfRule, rruleTimes } from './rrule-series.js'
import { parseRrule } from './rrule-syntax.js'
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
    if (child.name === 'VTIMEZONE')
      definitions.set(child.required('TZID').value.replace(/\\(.)/g, '$1').toLowerCase(), child)
  }
  const found = new Map<string, Zone>()
  return (tzid, line) => {
    const name = tzid.toLowerCase()
    const definition = definitions.get(name)
    // A file's own definition goes stale when a country changes its rules, so a name that is sure comes first.
    const zone =
      found.get(name) ??
      (name.includes('/') ? findZone(name) : windowsZone(name)) ??
      (definition ? definedZone(definition) : findZone(name)) ??
      refuseIcs(
        line,
        `the time zone ${quote(tzid)} is neither an IANA nor a Windows name, and no VTIMEZONE defines it. Use a name such as Europe/Berlin.`,
      )
    found.set(name, zone)
    return zone
  }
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
    const rule = readValue(property, parseRrule)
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

function readOffset({ name, value, line }: Property): number {
  const offset = /^[-+](0\d|1[0-5])([0-5]\d){1,2}$/.test(value)
    ? parseOffset(value.replace(/\d\d(?=\d)/g, '$&:'))
    : null
  return offset ?? refuseIcs(line, `${name} ${quote(value)} is not an offset from UTC. Write it like +0100 or -0430.`)
}
