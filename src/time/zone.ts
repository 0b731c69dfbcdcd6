import { LRUCache } from 'lru-cache'
import { DAY, formatClock, formatWall, HOUR, MINUTE, SECOND } from './civil.js'
import { quote, TimeError } from './time-error.js'
import { spend } from './work-meter.js'

/** At the instant `at`, the offset from UTC goes from `before` to `after`. */
export interface ClockChange {
  at: number
  before: number
  after: number
}

/** No zone changes its clocks twice in four days, so equal offsets at both ends of a window mean no change in it. */
const WINDOW = 4 * DAY
const MOST_WINDOWS = 10_000
const WORK_OF_A_WINDOW = 30

/** A zone's offsets, as a table of clock changes that is filled in for the dates that are asked about. */
export class Zone {
  private readonly windows = new Map<number, ClockChange>()

  /** @param source A fixed offset, or a function from an instant to its offset, which may be slow. */
  constructor(private readonly source: number | ((at: number) => number)) {}

  offsetAt(at: number): number {
    if (typeof this.source === 'number') return this.source
    const change = this.window(Math.floor(at / WINDOW), this.source)
    return at < change.at ? change.before : change.after
  }

  /** The clock changes in (after, through], in order. */
  changes(after: number, through: number): ClockChange[] {
    const found: ClockChange[] = []
    if (typeof this.source === 'number') return found
    spend(Math.floor((through - after) / WINDOW))
    for (let index = Math.floor(after / WINDOW); index * WINDOW < through; index++) {
      const change = this.window(index, this.source)
      if (change.before !== change.after && change.at > after && change.at <= through) found.push(change)
    }
    return found
  }

  wallAt(at: number): number {
    return at + this.offsetAt(at)
  }

  /** As RFC 5545 reads a wall time: in a gap, with the offset from before it; when repeated, in its first pass. */
  instantOf(wall: number): number {
    const [change] = this.changes(wall - DAY, wall + DAY)
    if (!change) return wall - this.offsetAt(wall)
    return wall - (wall < change.at + Math.max(change.before, change.after) ? change.before : change.after)
  }

  private window(index: number, lookUp: (at: number) => number): ClockChange {
    const known = this.windows.get(index)
    if (known) return known
    spend(WORK_OF_A_WINDOW)
    let low = index * WINDOW
    let high = low + WINDOW
    const before = this.windows.get(index - 1)?.after ?? lookUp(low)
    const after = this.windows.get(index + 1)?.before ?? lookUp(high)
    while (before !== after && high - low > SECOND) {
      const middle = low + Math.floor((high - low) / 2 / SECOND) * SECOND
      if (lookUp(middle) === before) low = middle
      else high = middle
    }
    if (this.windows.size >= MOST_WINDOWS) this.windows.clear()
    const change = { at: high, before, after }
    this.windows.set(index, change)
    return change
  }
}

export const UTC = new Zone(0)

/** Reads +05:30 or -04:56:02 at the end of a text; null when there is none. */
export function parseOffset(text: string): number | null {
  const match = /([-+−])(\d\d):(\d\d)(?::(\d\d))?$/.exec(text)
  if (!match) return null
  const size = Number(match[2]) * HOUR + Number(match[3]) * MINUTE + Number(match[4] ?? 0) * SECOND
  return match[1] === '+' ? size : -size
}

/** The words of IANA's alternative names that are not simply capitalised. */
const SPELLINGS = new Map(
  `UTC UCT GMT CET EET MET WET EST MST HST EDT CST CDT MDT PST PDT PRC ROC ROK US GB NZ CHAT SU IN ACT LHI NSW
   ComodRivadavia DeNoronha EasterIsland BajaNorte BajaSur McMurdo DumontDUrville of au es`
    .split(/\s+/)
    .map((word) => [word.toLowerCase(), word]),
)
/** Intl also takes names that IANA lacks, and guesses at them: its BST is Bangladesh. */
const NOT_IANA = /^(?!UTC|UCT|GMT|CET|EET|MET|WET|EST|MST|HST|PRC|ROC|ROK)[a-z]{3}$|^SystemV|^[^a-z]/i

const zones = new LRUCache<string, { name: string; zone: Zone }>({ max: 2000 })

function lookUpZone(given: string): { name: string; zone: Zone } | null {
  const key = given.trim().toLowerCase()
  let found = zones.get(key)
  if (!found) {
    const format = NOT_IANA.test(key) ? null : offsetFormat(key)
    if (!format) return null
    // Intl answers with its own choice among a zone's names (Asia/Calcutta), so it settles only the letter case.
    const resolved = format.resolvedOptions().timeZone
    const capitalise = (word: string) => SPELLINGS.get(word) ?? word.charAt(0).toUpperCase() + word.slice(1)
    const name = resolved.toLowerCase() === key ? resolved : key.replace(/[a-z]+/g, capitalise)
    found = { name, zone: resolved === 'UTC' ? UTC : new Zone((at) => parseOffset(format.format(at)) ?? 0) }
    zones.set(key, found).set(name, found)
  }
  return found
}

function offsetFormat(timeZone: string): Intl.DateTimeFormat | null {
  try {
    return new Intl.DateTimeFormat('en-US', { timeZone, year: 'numeric', timeZoneName: 'longOffset' })
  } catch {
    return null
  }
}

function requireZone(name: string): { name: string; zone: Zone } {
  const found = zones.get(name) ?? lookUpZone(name)
  if (found) return found
  const city = `/${name.trim().split('/').pop()?.replaceAll(' ', '_').toLowerCase()}`
  const meant = Intl.supportedValuesOf('timeZone').find((known) => known.toLowerCase().endsWith(city))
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
  return lookUpZone(name)?.zone ?? null
}

/** RFC 3339 on the zone's clock, such as 2027-03-14T03:30:00-04:00. */
export function formatLocal(at: number, zone: string): string {
  // RFC 3339 has no seconds in an offset, and local mean times had them.
  const offset = Math.round(zoneNamed(zone).offsetAt(at) / MINUTE) * MINUTE
  return `${formatWall(at + offset)}${offset < 0 ? '-' : '+'}${formatClock(Math.abs(offset))}`
}
