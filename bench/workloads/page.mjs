import { timed } from '../harness/clock.mjs'
import { valueOf } from '../harness/graphql-client.mjs'
import { inParallel, times } from '../harness/lists.mjs'

export const PAGE = `query ($after: String) {
  scheduledActivities(first: 50, after: $after) {
    nodes { id key name nodePath enabled cronSchedule timeZone nextRunAt lastRun { id status scheduledAt finishedAt } }
    pageInfo { hasNextPage endCursor }
  }
}`
const PAGES = 20

export default {
  name: 'page',
  group: 'headline',
  title: 'pages of 50 activities with lastRun, among 10,000, for 16 callers',
  contenders: ['punctual', 'plain-apollo'],
  goal: { label: 'A page of 50, rate', against: 'plain-apollo', times: 2 },
  async run(trial) {
    const server = await trial.start()
    const activities = trial.size(10_000, 2000)
    await server.load({ activities, runs: 5 * activities })

    const pages = []
    for (let after = null; pages.length < PAGES;) {
      const bytes = await server.send(PAGE, { after })
      pages.push({ after, bytes })
      const { nodes, pageInfo } = valueOf(JSON.parse(bytes))
      trial.expect('rows with a last run', nodes.filter(({ lastRun }) => lastRun?.status).length, 50)
      after = pageInfo.endCursor
    }
    let different = 0
    const read = (count) =>
      inParallel(
        16,
        times(count, (index) => pages[index % PAGES]),
        async ({ after, bytes }) => {
          if (!bytes.equals(await server.send(PAGE, { after }))) different += 1
        },
      )
    const count = trial.size(3000)
    const cold = (trial.size(1000) / (await timed(() => read(trial.size(1000))))) * 1000
    await server.settle()
    trial.record('requests', (count / (await timed(() => read(count)))) * 1000, 'a second')
    trial.record('the first 1,000, after the start', cold, 'a second')
    trial.expect('pages that changed', different, 0)
  },
}
