import { SCHEDULERS } from '../contenders/index.mjs'
import { now } from '../harness/clock.mjs'
import { fire, recordLateness } from '../harness/firing.mjs'

const MINUTE = 60_000

const nextMinute = (instant) => Math.ceil(instant / MINUTE) * MINUTE

/** Fires `count` schedules on the first minute that the set-up allows. `scheduleAt(index, instant)` gives each one's. */
export const fireSchedules = (trial, contender, scheduleAt) =>
  fire(trial, contender, {
    count: trial.size(10_000),
    cold: true,
    areSchedules: true,
    storeWarmUp: contender.addOneOffs,
    store: (items) => contender.addSchedules(items.map((item, index) => ({ ...item, ...scheduleAt(index, item.at) }))),
    // Schedules take longer to store than the warm-up's one-offs.
    instantFrom: (earliest) => nextMinute(earliest + trial.size(8000) * trial.patience),
  })

/** The latest start that is ready for a minute. */
export function bestStart(scale) {
  const setUp = 13_000 + 12_000 * scale
  return nextMinute(now() + setUp) - setUp
}

export default {
  name: 'cron',
  group: 'headline',
  title: "10,000 schedules due on a server's first minute",
  contenders: SCHEDULERS,
  goal: { label: 'Cron, p99 lateness', against: 'bullmq', times: 30 },
  bestStart,
  async run(trial) {
    // Hourly, because pg-boss would at once fire "* * * * *" for the minute that has begun.
    const hourly = (_index, instant) => ({ cron: `${new Date(instant).getUTCMinutes()} * * * *` })
    recordLateness(trial, await fireSchedules(trial, await trial.start(), hourly))
  },
}
