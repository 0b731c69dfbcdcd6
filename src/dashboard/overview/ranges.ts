import { zoneNamed } from '../data/zones.js'
import { shownZone } from '../shell/preferences.js'
import { DAY, HOUR, MINUTE } from '../ui/words.js'

/** `bucket` is a bar of the charts, and `tick` the step of the timeline's axis. */
export const RANGES = {
  '1h': { title: 'hour', length: HOUR, bucket: MINUTE, tick: 10 * MINUTE },
  '6h': { title: '6 hours', length: 6 * HOUR, bucket: 10 * MINUTE, tick: HOUR },
  '24h': { title: '24 hours', length: DAY, bucket: 30 * MINUTE, tick: 4 * HOUR },
  '7d': { title: '7 days', length: 7 * DAY, bucket: 3 * HOUR, tick: DAY },
}

/** The first instant after `at` at which the pages' clock shows a whole number of steps. */
export function nextStep(at: number, step: number): number {
  const { zone } = zoneNamed(shownZone())
  const wall = (Math.floor(zone.wallAt(at) / step) + 1) * step
  const next = zone.instantOf(wall)
  // In the hour that a clock change repeats, that reading has been shown once already.
  return next > at ? next : at + wall - zone.wallAt(at)
}

export type Range = (typeof RANGES)[keyof typeof RANGES]
