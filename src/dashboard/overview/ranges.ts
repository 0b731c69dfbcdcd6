import { DAY, HOUR, MINUTE } from '../ui/words.js'

/** `bucket` is a bar of the charts, and `tick` the step of the timeline's axis. */
export const RANGES = {
  '1h': { title: 'hour', length: HOUR, bucket: MINUTE, tick: 10 * MINUTE },
  '6h': { title: '6 hours', length: 6 * HOUR, bucket: 10 * MINUTE, tick: HOUR },
  '24h': { title: '24 hours', length: DAY, bucket: 30 * MINUTE, tick: 4 * HOUR },
  '7d': { title: '7 days', length: 7 * DAY, bucket: 3 * HOUR, tick: DAY },
}

export type Range = (typeof RANGES)[keyof typeof RANGES]
