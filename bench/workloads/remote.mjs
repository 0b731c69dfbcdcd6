import { join } from 'node:path'
import { now, timed, until } from '../harness/clock.mjs'
import { awaitHits, latenessOf } from '../harness/firing.mjs'
import { times } from '../harness/lists.mjs'
import { startProbed } from '../harness/probed-process.mjs'
import { backlogRate } from './backlog.mjs'

const action = 'bench.remote'

async function workerRate(trial) {
  const server = await trial.start()
  await server.ask(`mutation { registerAction(input: {code: "${action}"}) { userErrors { message } } }`)
  const { secret } = await server.ask(`mutation { createToken(input: {workerActions: ["${action}"]}) { secret } }`)
  const worker = await startProbed([join(import.meta.dirname, '../harness/remote-worker.mjs')])
  trial.defer(worker.stop)

  async function drain(count) {
    const [first, at, before] = [trial.takeNumbers(count), Math.ceil(now()), await server.countSucceeded()]
    const items = times(count, (index) => ({ n: first + index, at, action }))
    await server.addOneOffs(items)
    await until(async () => (await server.database.value('select count(*)::int from active_run')) === count, {
      every: 200,
    })
    await server.settle()
    const took = await timed(async () => {
      await worker.begin({ url: server.url, token: secret, action, concurrency: 5000 })
      await awaitHits([worker], count)
      await until(server.isIdle)
    })
    await worker.end()
    await latenessOf(trial, [worker], items)
    trial.expect('recorded as succeeded', (await server.countSucceeded()) - before, count)
    return (count / took) * 1000
  }
  await drain(trial.size(10_000))
  return drain(trial.size(100_000))
}

export default {
  name: 'remote',
  group: 'headline',
  title: '100,000 waiting runs, done and recorded by one remote worker',
  contenders: ['punctual', 'pg-boss'],
  goal: { label: 'Remote worker, rate', against: 'pg-boss', times: 0.5 },
  async run(trial) {
    trial.record(
      'done and recorded',
      await (trial.contender === 'punctual' ? workerRate : backlogRate)(trial),
      'a second',
    )
  },
}
