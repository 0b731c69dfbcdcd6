// IANA's zones, read from moment-timezone's packed format. The dashboard runs this too, so it needs nothing of Node.
import { countBelow, DAY, mod, SECOND } from './civil.js'
import { Zone } from './zone-offsets.js'

export interface ZoneData {
  version: string
  /** Each is "name|abbreviations|minutes west of UTC|which of those each era has|minutes between the eras' ends". */
  zones: string[]
  /** Each is "zone|another name for it". */
  links: string[]
  /** Each is "country|its zones". */
  countries: string[]
}

export interface NamedZone {
  /** In IANA's letter case. An alternative name stays the one that was asked for. */
  name: string
  zone: Zone
  abbreviationAt(at: number): string
}

/** IANA has withdrawn these names, and stored activities and calendars may have them. */
const WITHDRAWN_LINKS = ['America/Los_Angeles|US/Pacific-New', 'America/Regina|Canada/East-Saskatchewan']

/** The data spells out yearly rules up to here. Dates and weekdays repeat after 400 years, and so do those rules. */
const END_OF_DATA = Date.UTC(2500, 0)
const CYCLE = 146_097 * DAY

const DIGITS = '0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWX'

export class ZoneDatabase {
  /** By name in lower case. A zone is unpacked when it is first asked for, once for all its names. */
  private readonly entries = new Map<string, { name: string; rules: () => Omit<NamedZone, 'name'> }>()
  /** By name in IANA's letter case, as every stored one is. */
  private readonly found = new Map<string, NamedZone>()

  constructor(private readonly data: ZoneData) {
    for (const packed of data.zones) {
      const name = packed.slice(0, packed.indexOf('|'))
      let rules: Omit<NamedZone, 'name'> | undefined
      this.entries.set(name.toLowerCase(), { name, rules: () => (rules ??= unpack(packed)) })
    }
    for (const link of [...data.links, ...WITHDRAWN_LINKS]) {
      const [zone, name] = link.split('|') as [string, string]
      this.entries.set(name.toLowerCase(), { name, rules: this.entries.get(zone.toLowerCase())!.rules })
    }
  }

  find(given: string): NamedZone | undefined {
    const known = this.found.get(given)
    if (known) return known
    const entry = this.entries.get(given.trim().toLowerCase())
    if (!entry) return undefined
    const named = { name: entry.name, ...entry.rules() }
    this.found.set(named.name, named)
    return named
  }

  /** The names to choose from: those that IANA lists for a country, which leaves out old spellings. */
  listed(): string[] {
    return [...new Set(this.data.countries.flatMap((country) => country.split('|')[1]!.split(' ')))].sort()
  }
}

function unpack(packed: string): Omit<NamedZone, 'name'> {
  const [, abbreviations, west, eras, lengths] = packed.split('|') as [string, string, string, string, string]
  const names = abbreviations.split(' ')
  const offsets = west.split(' ').map((minutes) => 0 - readMinutes(minutes))
  let end = 0
  const ends = lengths === '' ? [] : lengths.split(' ').map((minutes) => (end += readMinutes(minutes)))
  const kindAt = (at: number) => {
    const within = at < END_OF_DATA ? at : END_OF_DATA - CYCLE + mod(at - END_OF_DATA, CYCLE)
    return DIGITS.indexOf(eras[countBelow(ends, within + 1)]!)
  }
  return {
    zone: new Zone(ends.length === 0 ? offsets[0]! : (at) => offsets[kindAt(at)]!),
    abbreviationAt: (at) => names[kindAt(at)]!,
  }
}

/** In milliseconds. The text is in base 60, so its one digit after the point is the seconds. */
function readMinutes(text: string): number {
  let value = 0
  for (const digit of text) if (digit !== '-' && digit !== '.') value = value * 60 + DIGITS.indexOf(digit)
  return (text.startsWith('-') ? -value : value) * (text.includes('.') ? 1 : 60) * SECOND
}
