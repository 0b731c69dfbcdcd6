import { recordIdleCpu, recordPeakMemory } from '../harness/footprint.mjs'
import { times } from '../harness/lists.mjs'
import { PAGE } from './page.mjs'

export default {
  name: 'stored',
  group: 'quick',
  title: 'a server that takes in 100,000 activities, pages through them, and is then left alone',
  async run(trial) {
    const server = await trial.start()
    const count = trial.size(100_000)
    const cronOf = (n) => `${n % 60} ${n % 23} ${(n % 27) + 1} ${((new Date().getUTCMonth() + 6) % 12) + 1} *`
    await server.addSchedules(times(count, (n) => ({ n, cron: cronOf(n) })))
    const ids = new Set()
    for (let page; page?.pageInfo.hasNextPage !== false;) {
      page = await server.ask(PAGE, { after: page?.pageInfo.endCursor })
      for (const { id } of page.nodes) ids.add(id)
    }
    trial.expect('activities read back', ids.size, count)
    recordPeakMemory(trial, server, { atMost: 300 })
    await recordIdleCpu(trial, server)
  },
}
