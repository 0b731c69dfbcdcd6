// The server's own zone rules. A browser's may be older or newer, and would show and take other times than it fires at.
import { formatWall, parseWall } from '../../time/civil.js'
import { type NamedZone, type ZoneData, ZoneDatabase } from '../../time/zone-database.js'

/** In base 64. The build fills it in. */
declare const GZIPPED_ZONE_DATA: string

let zones: ZoneDatabase

/** Before anything is shown. */
export async function loadZones(): Promise<void> {
  const gzipped = new Blob([Uint8Array.from(atob(GZIPPED_ZONE_DATA), (byte) => byte.charCodeAt(0))])
  const unzipped = new Response(gzipped.stream().pipeThrough(new DecompressionStream('gzip')))
  zones = new ZoneDatabase((await unzipped.json()) as ZoneData)
}

export const zoneNames = () => ['UTC', ...zones.listed()]

const BROWSER_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone as string | undefined

/** A browser that cannot name its zone is shown UTC, and the sidebar says so. */
export const localZone = () => zones.find(BROWSER_ZONE ?? 'UTC')?.name ?? 'UTC'

export const isZone = (name: string) => Boolean(zones.find(name))

export function zoneNamed(name: string): NamedZone {
  const found = zones.find(name)
  if (!found) throw new Error(`"${name}" is not a time zone that this page knows. Check the name, or reload the page.`)
  return found
}

/** An instant as a datetime-local control holds it, which leaves out seconds that are zero. */
export const wallTimeOf = (at: string, zone: string) =>
  formatWall(zoneNamed(zone).zone.wallAt(Date.parse(at)))
    .slice(0, 19)
    .replace(/:00$/, '')

export function instantOf(wallTime: string, zone: string): string {
  const wall = parseWall(wallTime.replace(/T\d\d:\d\d$/, '$&:00'))
  if (wall === null) throw new Error(`"${wallTime}" is not a time. Give a date and a time in the years 1 to 9999.`)
  return `${formatWall(zoneNamed(zone).zone.instantOf(wall))}Z`
}
