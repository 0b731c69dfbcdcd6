import { SCHEDULERS } from '../contenders/index.mjs'
import { fire, recordLateness } from '../harness/firing.mjs'

export default {
  name: 'quiet',
  group: 'headline',
  title: "100 one-offs over a server's first 10 s",
  contenders: SCHEDULERS,
  goal: { label: 'Quiet, p99 lateness', against: 'graphile-worker', times: 3 },
  async run(trial) {
    // Uneven gaps, so that the instants keep step with nobody's polling.
    const item = (index, instant) => ({ at: instant + index * 100 + ((index * 37) % 100) })
    const options = { count: trial.size(100, 10), warmUpCount: trial.size(1000), item, cold: true }
    recordLateness(trial, await fire(trial, await trial.start(), options))
  },
}
