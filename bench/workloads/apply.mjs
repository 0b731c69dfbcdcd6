import { timeCreation } from './create.mjs'

export default {
  name: 'apply',
  group: 'headline',
  title: "20,000 cron schedules, created in each contender's quickest way",
  contenders: ['punctual', 'pg-boss', 'bullmq'],
  goal: { label: 'Create in bulk, rate', against: 'bullmq', times: 2 },
  run: (trial) => timeCreation(trial, 'addSchedules'),
}
