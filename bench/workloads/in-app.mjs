import { join } from 'node:path'
import { median, percentile, times } from '../harness/lists.mjs'
import { startProbed } from '../harness/probed-process.mjs'

const DAY = 86_400_000

/** The first figure is for calls as alike as can be: pg-boss's `send` replaces nothing. */
async function timeSending(trial, transactions, size) {
  const contender = await trial.start({ createsOnly: true, inApp: true })
  let sent = 0
  async function rate(count, { callers = 32, keyed = false } = {}) {
    const first = trial.takeNumbers(count)
    const item = (n) => ({ n, at: Date.now() + DAY, key: keyed ? `item-${n}` : undefined })
    const items = times(count, (index) => item(first + index))
    sent += count
    return (count / (await contender.send(items, { callers, transactions }))) * 1000
  }
  await rate(trial.size(size / 4))
  await rate(trial.size(size / 4), { keyed: true })
  await contender.settle()
  trial.record('scheduled', await rate(trial.size(size)), 'a second')
  trial.record('each with a key', await rate(trial.size(size), { keyed: true }), 'a second')
  trial.record('by one caller', await rate(trial.size(size / 10), { callers: 1 }), 'a second')
  trial.expect('one-offs stored', await contender.countOneOffs(), sent)
}

export default [
  {
    name: 'app',
    group: 'headline',
    title: '10,000 one-offs, scheduled singly by 32 callers in the process',
    contenders: ['punctual', 'pg-boss'],
    goal: { label: 'Schedule in the process, rate', against: 'pg-boss', times: 2 },
    run: (trial) => timeSending(trial, false, 10_000),
  },
  {
    name: 'transaction',
    group: 'headline',
    title: '5,000 one-offs, each in a transaction of its own, by 32 callers on 10 connections',
    contenders: ['punctual', 'pg-boss'],
    goal: { label: 'Schedule in a transaction, rate', against: 'pg-boss', times: 1 },
    run: (trial) => timeSending(trial, true, 5000),
  },
  {
    name: 'commit',
    group: 'quick',
    title: '600 calls that are due, each in a transaction, in the minute for which another stays open',
    async run(trial) {
      const contender = await trial.start({ inApp: true })
      await contender.leaveOpen()
      await contender.timeStarts(trial.size(300), 5)
      const starts = await contender.timeStarts(trial.size(600), 100)
      trial.record('commit to start, median', median(starts), 'ms', { atMost: 10 })
      trial.record('commit to start, p99', percentile(starts, 0.99), 'ms', { atMost: 10 })
    },
  },
  {
    name: 'fake-time',
    group: 'quick',
    title: 'Four tests in one process, each with a year of a daily schedule',
    async run(trial) {
      const process = await startProbed([join(import.meta.dirname, '../harness/fake-time.mjs')])
      trial.defer(process.stop)
      const tests = []
      while (tests.length < 4) tests.push(await process.runOneTest())
      const [first, ...later] = tests
      const slowest = (some, figure) => Math.max(...some.map((test) => test[figure]))
      trial.record('first start', first.start, 'ms')
      trial.record('later starts, the slowest', slowest(later, 'start'), 'ms', { atMost: 1000 })
      trial.record("advance('365d'), the slowest", slowest(tests, 'year'), 'ms', { atMost: 2000 })
      for (const { runs } of tests) trial.expect('runs in a year', runs, 365)
    },
  },
]
