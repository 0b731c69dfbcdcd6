import { join } from 'node:path'
import { SCHEDULERS } from '../contenders/index.mjs'
import { fire, recordLateness } from '../harness/firing.mjs'
import { startProbed } from '../harness/probed-process.mjs'

export default {
  name: 'webhooks',
  group: 'headline',
  title: '10,000 signed POSTs due together, timed at the receiver',
  contenders: [...SCHEDULERS, 'http-alone'],
  goal: { label: 'Webhooks, p99 lateness', against: 'graphile-worker', times: 2 },
  async run(trial) {
    const receiver = await startProbed([join(import.meta.dirname, '../harness/receiver.mjs')])
    trial.defer(receiver.stop)
    const contender = await trial.start({ webhooks: true })
    const item = () => ({ url: receiver.url })
    const count = trial.size(10_000)
    // The whole size, since an HTTP client takes thousands of requests to be compiled.
    const warmUpCount = trial.warm ? count : Math.ceil(count / 4)
    recordLateness(trial, await fire(trial, contender, { count, warmUpCount, item, witnesses: [receiver], cold: true }))
    trial.expect('bad signatures', await receiver.countBadSignatures(contender.webhookSecret), 0)
  },
}
