import { gatherAudience } from '../harness/audience.mjs'
import { timed } from '../harness/clock.mjs'
import { inParallel, times } from '../harness/lists.mjs'

const RUN_NOW = 'mutation ($id: ID!) { runNow(id: $id) { run { id } } }'

export default {
  name: 'subscribers',
  group: 'headline',
  title: '300 events to each of 1,000 subscribers',
  contenders: ['punctual', 'plain-graphql-ws'],
  goal: { label: 'Deliveries to subscribers, rate', against: 'plain-graphql-ws', times: 2 },
  async run(trial) {
    const server = await trial.start()
    const id = await server.addManualActivity()
    const [size, warmUp, count] = [trial.size(1000), 50, 300]
    const audience = await gatherAudience(trial, server, size, ['FIRED'])
    const publisher = await server.connect()
    const runIds = new Set()
    async function publish(events) {
      await inParallel(8, times(events, String), async () =>
        runIds.add((await publisher.first(RUN_NOW, { id })).run.id),
      )
      await audience.heard(runIds.size)
    }
    await publish(warmUp)
    await server.settle()
    trial.record('deliveries', ((size * count) / (await timed(() => publish(count)))) * 1000, 'a second')
    const unknown = audience.check(warmUp + count).filter(({ runId }) => !runIds.has(runId))
    trial.expect('events of no run', unknown.length, 0)
  },
}
