import { now, until } from '../harness/clock.mjs'
import { times } from '../harness/lists.mjs'
import { noteStep, publish, runToEnd } from '../harness/workflows.mjs'

const ASLEEP = "select count(*)::int from active_run where step_id = 'nap' and status = 'RUNNING'"

export default {
  name: 'sleepers',
  group: 'quick',
  title: '10,000 workflows that sleep, on a server with one slot',
  async run(trial) {
    const server = await trial.start({ env: { PUNCTUAL_CONCURRENCY: '1' } })
    const { value } = server.database
    await publish(server, 'nap', [{ id: 'nap', target: { sleep: '1h' } }, noteStep('wake', -1)])
    const count = trial.size(10_000)
    const target = { workflow: { code: 'nap' } }
    async function heapWithMore() {
      const [first, before] = [trial.takeNumbers(count), await value(ASLEEP)]
      await server.addOneOffs(times(count, (index) => ({ n: first + index, at: Math.ceil(now()), target })))
      await until(async () => (await value(ASLEEP)) === before + count, { every: 200 })
      return server.liveHeap()
    }
    // The first lot compiles the code and fills what caches there are.
    const before = await heapWithMore()
    const grown = (await heapWithMore()) - before
    trial.record('memory held by 10,000 more', grown, 'MB', { atMost: 1 })
    const held = await value('select count(*)::int from active_run where server_id is not null and finished_at is null')
    trial.record('runs that hold a slot', held, 'runs', { atMost: 0 })

    await publish(server, 'awake', [noteStep('note', '{{ input.first }}')])
    const id = await server.addManualActivity({ target: { workflow: { code: 'awake' } } })
    const { took } = await runToEnd(trial, server, id, { first: trial.takeNumbers(1), count: 1 })
    trial.record('another workflow meanwhile', took, 'ms')
  },
}
