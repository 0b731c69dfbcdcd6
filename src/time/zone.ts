// Zones by name. Their rules ship with Punctual: those of Intl are as old as the Node that runs it.
import { formatClock, formatWall, HOUR, MINUTE, SECOND } from './civil.js'
import { quote, TimeError } from './time-error.js'
import { ZONE_DATA } from './zone-data.js'
import { type NamedZone, ZoneDatabase } from './zone-database.js'
import { UTC, Zone } from './zone-offsets.js'

export { UTC, Zone }

const database = new ZoneDatabase(ZONE_DATA)

/** Reads +05:30 or -04:56:02 at the end of a text; null when there is none. */
export function parseOffset(text: string): number | null {
  const match = /([-+−])(\d\d):(\d\d)(?::(\d\d))?$/.exec(text)
  if (!match) return null
  const size = Number(match[2]) * HOUR + Number(match[3]) * MINUTE + Number(match[4] ?? 0) * SECOND
  return match[1] === '+' ? size : -size
}

function requireZone(name: string): NamedZone {
  const found = database.find(name)
  if (found) return found
  const city = `/${name.trim().split('/').pop()?.replaceAll(' ', '_').toLowerCase()}`
  const meant = database.listed().find((known) => known.toLowerCase().endsWith(city))
  const cure = meant ? `Did you mean "${meant}"?` : 'Give a region and a city, such as "Europe/Berlin", or "UTC".'
  throw new TimeError(`${quote(name)} is not an IANA time zone. ${cure}`, ['timeZone'])
}

/** The name in IANA's letter case. An alternative name stays the one that was given. */
export function canonicalZone(name: string): string {
  return requireZone(name).name
}

export function zoneNamed(name: string): Zone {
  return requireZone(name).zone
}

/** Like `zoneNamed`, but null for an unknown name. */
export function findZone(name: string): Zone | null {
  return database.find(name)?.zone ?? null
}

/** RFC 3339 on the zone's clock, such as 2027-03-14T03:30:00-04:00. */
export function formatLocal(at: number, zone: string): string {
  // RFC 3339 has no seconds in an offset, and local mean times had them.
  const offset = Math.round(zoneNamed(zone).offsetAt(at) / MINUTE) * MINUTE
  return `${formatWall(at + offset)}${offset < 0 ? '-' : '+'}${formatClock(Math.abs(offset))}`
}
