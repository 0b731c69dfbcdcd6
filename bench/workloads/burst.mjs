import { SCHEDULERS } from '../contenders/index.mjs'
import { fire, recordLateness } from '../harness/firing.mjs'

export default {
  name: 'burst',
  group: 'headline',
  title: "20,000 one-offs due together, as a server's first",
  contenders: SCHEDULERS,
  goal: { label: 'Burst, p99 lateness', against: 'graphile-worker', times: 5 },
  async run(trial) {
    recordLateness(trial, await fire(trial, await trial.start(), { count: trial.size(20_000), cold: true }))
  },
}
