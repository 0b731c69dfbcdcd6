import { setTimeout as sleep } from 'node:timers/promises'
import { now, timed, until } from '../harness/clock.mjs'
import { recordGrowth } from '../harness/growth.mjs'
import { inParallel, median, times } from '../harness/lists.mjs'
import { RUN_NOW } from '../harness/workflows.mjs'

const ACTION = 'bench.remote'
const CLAIM = `mutation ($wait: Duration) {
  claimRuns(actions: ["${ACTION}"], limit: 32, wait: $wait) { claimed { lease run { id input } } userErrors { message } }
}`
const FINISH = `mutation ($lease: String!) {
  finishRun(lease: $lease, result: {succeeded: {}}) { run { id } userErrors { message } }
}`

export default {
  name: 'worker',
  group: 'quick',
  title: '10,000 waiting runs, claimed 32 at a time and finished singly by two remote workers',
  async run(trial) {
    const server = await trial.start()
    await server.ask(`mutation { registerAction(input: {code: "${ACTION}"}) { userErrors { message } } }`)
    const { secret } = await server.ask(`mutation { createToken(input: {workerActions: ["${ACTION}"]}) { secret } }`)
    const claim = async (wait) => (await server.ask(CLAIM, { wait }, secret)).claimed
    const finish = ({ lease }) => server.ask(FINISH, { lease }, secret)
    const waiting = () => server.database.value('select count(*)::int from active_run where finished_at is null')

    async function timeEach(count) {
      const [first, before] = [trial.takeNumbers(count), await server.countSucceeded()]
      await server.addOneOffs(times(count, (index) => ({ n: first + index, at: Math.ceil(now()), action: ACTION })))
      await until(async () => (await waiting()) === count, { every: 50 })
      const done = []
      async function work() {
        for (let claimed; (claimed = await claim()).length > 0;) {
          done.push(...claimed.map(({ run }) => run.input.n))
          await inParallel(claimed.length, claimed, finish)
        }
      }
      const took = await timed(() => Promise.all([work(), work()]))
      trial.expect('claims', done.length, count)
      trial.expect('distinct items', new Set(done).size, count)
      trial.expect('recorded as succeeded', (await server.countSucceeded()) - before, count)
      return took / count
    }
    await recordGrowth(trial, 'run', trial.size(10_000, 10), timeEach, { turns: 1 })

    const id = await server.addManualActivity({ action: ACTION })
    const wakings = []
    while (wakings.length < 30) {
      const poll = claim('10s')
      await sleep(20)
      wakings.push(await timed(() => Promise.all([server.ask(RUN_NOW, { id }), poll])))
      await finish((await poll)[0])
    }
    trial.record('p50 from runNow to a worker that waits', median(wakings), 'ms')
  },
}
