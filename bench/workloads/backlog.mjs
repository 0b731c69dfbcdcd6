import { SCHEDULERS } from '../contenders/index.mjs'
import { now, sleepUntil } from '../harness/clock.mjs'
import { CALM, fire } from '../harness/firing.mjs'

/** How many a second. */
export async function backlogRate(trial, { cold } = {}) {
  const contender = await trial.start()
  const count = trial.size(100_000)
  let resumedAt
  // A frozen process can prepare nothing, and is as warm afterwards as it was before.
  async function approach(instant) {
    await sleepUntil(instant - CALM)
    contender.child.kill('SIGSTOP')
    await sleepUntil(instant + 500)
    resumedAt = now()
    contender.child.kill('SIGCONT')
  }
  const { finishedAt } = await fire(trial, contender, { count, warmUpCount: trial.size(10_000), approach, cold })
  await contender.stop()
  return (count / (finishedAt - resumedAt)) * 1000
}

export default {
  name: 'backlog',
  group: 'headline',
  title: '100,000 overdue one-offs, done and recorded by a server that has just started',
  contenders: SCHEDULERS,
  goal: { label: 'Backlog, rate', against: 'pg-boss', times: 2 },
  run: async (trial) => trial.record('done and recorded', await backlogRate(trial, { cold: true }), 'a second'),
}
