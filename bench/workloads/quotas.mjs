import { fire } from '../harness/firing.mjs'
import { inParallel, median, percentile, times } from '../harness/lists.mjs'

const SAVE_USER = 'mutation ($username: String!) { saveUser(input: {username: $username}) { userErrors { message } } }'
const EACH = 10
const TURNS = 2

export default {
  name: 'quotas',
  group: 'quick',
  title: "10,000 one-offs due together, of 1,000 members with quotas, beside an admin's",
  async run(trial) {
    const server = await trial.start()
    const members = times(trial.size(1000), (index) => `member${index}`)
    await inParallel(2, members, (username) => server.ask(SAVE_USER, { username }))
    const count = EACH * members.length
    const warmUpCount = Math.ceil(count / 10)
    const burst = async (item) =>
      percentile((await fire(trial, server, { count, warmUpCount, item, slowestStore: 0.5 })).lateness, 0.99)
    const [admins, theirs] = [[], []]
    for (let turn = 0; turn < TURNS; turn++) {
      admins.push(await burst())
      // In turns, so that every batch of firings has as many members as it can.
      theirs.push(await burst((index) => ({ runAs: members[index % members.length] })))
    }
    const counted = await server.database.value('select count(*)::int from reservation')
    trial.expect('firings counted against a quota', counted, TURNS * (count + warmUpCount))
    trial.record("members' p99 lateness", median(theirs), 'ms')
    trial.record("an admin's p99 lateness", median(admins), 'ms')
    trial.record('the first over the second', median(theirs) / median(admins), 'times', { atMost: 2 })
  },
}
