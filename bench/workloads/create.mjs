import { times } from '../harness/lists.mjs'

/** Times the contender's `method` on daily schedules that are half a day from firing. */
export async function timeCreation(trial, method) {
  const contender = await trial.start({ createsOnly: true })
  const hour = (new Date().getUTCHours() + 12) % 24
  const add = (count) => {
    const first = trial.takeNumbers(count)
    return contender[method](times(count, (index) => ({ n: first + index, cron: `${index % 60} ${hour} * * *` })))
  }
  const [warmUp, count] = [trial.size(5000), trial.size(20_000)]
  const cold = (warmUp / (await add(warmUp))) * 1000
  await contender.settle()
  trial.record('created', (count / (await add(count))) * 1000, 'a second')
  trial.record('the first 5,000, after the start', cold, 'a second')
  trial.expect('schedules stored', await contender.countSchedules(), warmUp + count)
}

export default {
  name: 'create',
  group: 'headline',
  title: '20,000 cron schedules, created singly by 32 callers',
  contenders: ['punctual', 'pg-boss', 'bullmq'],
  goal: { label: 'Create singly, rate', against: 'pg-boss', times: 2 },
  run: (trial) => timeCreation(trial, 'addSchedulesSingly'),
}
