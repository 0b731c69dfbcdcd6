import { now, timed, until } from '../harness/clock.mjs'
import { awaitHits, latenessOf } from '../harness/firing.mjs'
import { times } from '../harness/lists.mjs'
import { backlogRate } from './backlog.mjs'

const RETRY = `mutation ($after: String) { retryRuns(filter: {}, after: $after) { count cursor userErrors { message } } }`
const RETRIES_ARE_DONE = 'select not exists (select from active_run where retry_of is not null)'
const LATEST = `select max(extract(epoch from started_at - scheduled_at) * 1000)::float8 from run_history
  where activity_id = any($1) and scheduled_at >= $2`

async function retryRate(trial) {
  const server = await trial.start()
  const { value } = server.database
  const count = trial.size(100_000)
  const [first, at] = [trial.takeNumbers(count), Math.ceil(now())]
  const items = times(count, (index) => ({ n: first + index, at, action: 'bench.mended' }))
  await server.addOneOffs(items)
  await until(async () => (await value('select count(*)::int from run_history')) === count, { every: 200 })
  await server.settle()
  const healthy = []
  for (let tenth = 0; tenth < 10; tenth++) {
    const timing = { schedule: { every: '1s' }, startAt: new Date(at + tenth * 100) }
    healthy.push(await server.addManualActivity({ ...timing, action: 'bench.numbers', input: { count: 0 } }))
  }
  const since = new Date()
  const took = await timed(async () => {
    for (let after; after !== null;) after = (await server.ask(RETRY, { after })).cursor
    await awaitHits([server], count)
    await until(() => value(RETRIES_ARE_DONE))
  })
  await latenessOf(trial, [server], items)
  const succeeded = await value("select count(*)::int from run_history where cause = 'RETRY' and status = 'SUCCEEDED'")
  trial.expect('retries recorded as succeeded', succeeded, count)
  return { rate: (count / took) * 1000, latest: await value(LATEST, [healthy, since]) }
}

export default {
  name: 'retry',
  group: 'quick',
  title: '100,000 failed runs, retried, done and recorded, beside ten activities that fire every second',
  async run(trial) {
    const backlog = await backlogRate(trial)
    const { rate, latest } = await retryRate(trial)
    trial.record('retried', rate, 'a second', { atLeast: backlog / 2, note: "half of the backlog's rate" })
    trial.record('the latest firing meanwhile', latest ?? 0, 'ms', { atMost: 1000 })
  },
}
