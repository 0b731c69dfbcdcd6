// Exchange and others write the dates of an all-day series as times: the day's first or last moment on the author's
// clock, often turned into UTC. The date that is meant does not depend on who reads the file.
import { DAY, dayOf, HOUR, MINUTE, mod } from './civil.js'
import type { Component, WrittenTime } from './ics-syntax.js'
import { namedOffsets } from './ics-zones.js'
import type { Zone } from './zone.js'

/** The day that a date or a time stands for. */
export type DateFinder = (time: Pick<WrittenTime, 'wall' | 'utc'>) => number

/** Every zone's midnight falls on one, in UTC. */
const QUARTER_HOUR = 15 * MINUTE

export function dateFinder(calendar: Component, zone: Zone): DateFinder {
  const named = namedOffsets(calendar)
  return ({ wall, utc }) => {
    // A day's last moment is written as 23:59 or 23:59:59.
    const midnight = Math.ceil(wall / QUARTER_HOUR) * QUARTER_HOUR
    if (!utc || midnight - wall > MINUTE) return dayOf(wall)
    const behind = mod(midnight, DAY)
    const ahead = DAY - behind
    // Around noon in UTC it is midnight on both sides of the date line, and only a zone that is named tells which.
    const isKnown = (offset: number) => named.has(offset) || offset === zone.offsetAt(midnight)
    const isAhead = behind > 12 * HOUR || (isKnown(ahead) && !named.has(-behind))
    return dayOf(wall + (isAhead ? ahead : -behind))
  }
}
