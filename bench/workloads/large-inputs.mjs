import { fireLarge, tenKiB } from '../harness/large-items.mjs'

export default {
  name: 'large-inputs',
  group: 'headline',
  title: 'burst, with inputs of 10 KiB',
  contenders: ['punctual', 'graphile-worker'],
  goal: { label: 'Burst of 10 KiB, p99', against: 'graphile-worker', times: 2 },
  run: (trial) => fireLarge(trial, { count: trial.size(20_000), item: () => ({ input: { text: tenKiB() } }) }),
}
