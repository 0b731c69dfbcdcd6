import { fire, recordLateness } from '../harness/firing.mjs'
import { recordPeakMemory } from '../harness/footprint.mjs'

export default {
  name: 'flood',
  group: 'long',
  title: '100,000 one-offs due together',
  async run(trial) {
    const server = await trial.start()
    const result = await fire(trial, server, { count: trial.size(100_000), warmUpCount: trial.size(10_000) })
    recordPeakMemory(trial, server, { atMost: 500 })
    recordLateness(trial, result)
  },
}
