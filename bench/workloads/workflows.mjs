import { now } from '../harness/clock.mjs'
import { latenessOf } from '../harness/firing.mjs'
import { percentile, times } from '../harness/lists.mjs'
import { withWorkflows } from '../harness/workflows.mjs'

const contenders = ['punctual', 'dbos']

/** Gives a way to run so many workflows of `length` steps, which resolves to their time in all and that of each step. */
async function start(trial, length) {
  const started = await trial.start()
  const contender = trial.contender === 'punctual' ? await withWorkflows(started, length) : started
  let total = 0
  async function run(count) {
    const first = trial.takeNumbers(count * length)
    const inputs = times(count, (index) => times(length, (step) => first + index * length + step))
    const at = now()
    await contender.runWorkflows(inputs)
    const took = now() - at
    trial.expect('recorded as succeeded', await contender.countWorkflows(), (total += count))
    const items = inputs.flat().map((n) => ({ n, at }))
    return { took, noted: await latenessOf(trial, [started], items) }
  }
  return { run, settle: started.settle }
}

export default [
  {
    name: 'workflows',
    group: 'headline',
    title: '5,000 workflows of five steps, done and recorded',
    contenders,
    goal: { label: 'Workflows, rate', against: 'dbos', times: 10 },
    async run(trial) {
      const { run, settle } = await start(trial, 5)
      const count = trial.size(5000)
      await run(Math.ceil(count / 4))
      await settle()
      trial.record('done and recorded', (count / (await run(count)).took) * 1000, 'a second')
    },
  },
  {
    name: 'steps',
    group: 'headline',
    title: 'from one step to the next, in workflows of 200 that run alone',
    contenders,
    goal: { label: 'Step to step, p50', against: 'dbos', times: 1 },
    async run(trial) {
      const { run, settle } = await start(trial, Math.min(200, trial.size(200, 20)))
      for (let turn = 0; turn < 5; turn++) await run(1)
      await settle()
      const gaps = []
      for (let turn = 0; turn < 5; turn++) {
        const { noted } = await run(1)
        gaps.push(...noted.slice(1).map((at, index) => at - noted[index]))
      }
      trial.record('p50 from one step to the next', percentile(gaps, 0.5), 'ms')
      trial.record('p99 from one step to the next', percentile(gaps, 0.99), 'ms')
    },
  },
]
