// Times as people type them and read them.
import type { Client } from '../client/index.js'
import { quoted } from '../model/text.js'
import { DAY, dayOf, formatWall, parseWall, SECOND } from '../time/civil.js'
import { parseDuration } from '../time/duration.js'
import { formatLocal, parseOffset, zoneNamed } from '../time/zone.js'
import { WrongUsage } from './exit.js'
import { ServerTimeDocument } from './generated/operations.js'

const DATE_AND_TIME = /^(\d{4}-\d\d-\d\d)?[T ]*(?:(\d\d?):(\d\d)(?::(\d\d)(\.\d+)?)?)? ?(Z|UTC|[-+]\d\d:?\d\d)?$/

export interface TimeSetting {
  now: number
  /** The clock that a time without an offset is on. */
  timeZone: string
  /** Where a duration, or a time of day with no date, is looked for. */
  toward: 'past' | 'future'
}

export function readTime(given: string, { now, timeZone, toward }: TimeSetting): number {
  const text = given.trim().toUpperCase()
  const sign = toward === 'past' ? -1 : 1
  const refuse = () =>
    new WrongUsage(
      `${quoted(given)} is not a time. Write it like 2030-01-31T09:00:00Z, "2030-01-31 09:00" or 09:00 (in ${timeZone}), or 2h for two hours ${toward === 'past' ? 'ago' : 'from now'}.`,
    )
  if (text === 'NOW') return now
  const [, date, hour, minute = '00', second = '00', fraction = '0', offset] = DATE_AND_TIME.exec(text) ?? []
  if (date === undefined && hour === undefined) {
    try {
      return now + sign * parseDuration(text.replace(toward === 'past' ? / AGO$/ : /^IN /, ''))
    } catch {
      throw refuse()
    }
  }
  const zone = zoneNamed(offset ? 'UTC' : timeZone)
  const shift = parseOffset(offset?.replace(/:?(\d\d)$/, ':$1') ?? '') ?? 0
  const today = formatWall(dayOf(zone.wallAt(now) + shift) * DAY).slice(0, 10)
  const wall = parseWall(`${date ?? today}T${(hour ?? '0').padStart(2, '0')}:${minute}:${second}`)
  if (wall === null) throw refuse()
  const instantOf = (wall: number) => zone.instantOf(wall) - shift + Math.floor(Number(fraction) * SECOND)
  return date === undefined && sign * (instantOf(wall) - now) < 0 ? instantOf(wall + sign * DAY) : instantOf(wall)
}

/** Counted from the server's clock, which is the one that schedules go by. */
export async function readTimeAt(client: Client, given: string, setting: Omit<TimeSetting, 'now'>): Promise<string> {
  const { serverTime } = await client.request(ServerTimeDocument)
  return new Date(readTime(given, { ...setting, now: Date.parse(serverTime) })).toISOString()
}

/** To the second, on the zone's clock and with its offset, so that a command takes it back. */
export const showTime = (at: string | null | undefined, timeZone: string) =>
  at && formatLocal(Math.floor(Date.parse(at) / SECOND) * SECOND, timeZone).replace('+00:00', 'Z')
