import { fireLarge, tenKiB } from '../harness/large-items.mjs'
import { recordPeakMemory } from '../harness/footprint.mjs'

export default {
  name: 'large-inputs',
  group: 'headline',
  title: 'burst, with inputs of 10 KiB',
  contenders: ['punctual', 'graphile-worker'],
  goal: { label: 'Burst of 10 KiB, p99', against: 'graphile-worker', times: 2 },
  async run(trial) {
    const item = () => ({ input: { text: tenKiB() } })
    const contender = await fireLarge(trial, { count: trial.size(20_000), item })
    recordPeakMemory(trial, contender, trial.contender === 'punctual' ? { atMost: 300 } : {})
  },
}
