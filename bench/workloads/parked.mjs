import { now, until } from '../harness/clock.mjs'
import { awaitHits, latenessOf } from '../harness/firing.mjs'
import { recordGrowth } from '../harness/growth.mjs'
import { percentile, times } from '../harness/lists.mjs'

const NODE = '/projects/narrow'
const SAVE = `mutation ($state: NodeState) {
  saveProjectNode(input: {path: "${NODE}", maxRunning: 50, state: $state}) { userErrors { message } }
}`

export default {
  name: 'parked',
  group: 'quick',
  title: '10,000 runs that wait at a paused node, which then lets in 50 at a time',
  async run(trial) {
    const server = await trial.start()
    const waiting = () => server.database.value("select count(*)::int from active_run where reason = 'NODE_PAUSED'")
    async function timeEach(count) {
      await server.ask(SAVE, { state: 'PAUSED' })
      const first = trial.takeNumbers(count)
      const items = times(count, (index) => ({ n: first + index, at: Math.ceil(now()), nodePath: NODE }))
      await server.addOneOffs(items)
      await until(async () => (await waiting()) === count, { every: 50 })
      const at = now()
      await server.ask(SAVE, { state: 'READY' })
      await awaitHits([server], count)
      await until(server.isIdle)
      const lateness = await latenessOf(
        trial,
        [server],
        items.map(({ n }) => ({ n, at })),
      )
      return percentile(lateness, 1) / count
    }
    await recordGrowth(trial, 'run', trial.size(10_000, 10), timeEach, { turns: 1 })
  },
}
