import { fire } from '../harness/firing.mjs'
import { median, percentile, times } from '../harness/lists.mjs'
import { USERS } from '../seed.mjs'

const EACH = 10
const TURNS = 2

export default {
  name: 'quotas',
  group: 'quick',
  title: "10,000 one-offs due together, of 1,000 members with quotas, beside an admin's",
  async run(trial) {
    const server = await trial.start()
    await server.load({ activities: 1 })
    const members = times(Math.min(USERS, trial.size(USERS)), (index) => `user${index}`)
    const count = EACH * members.length
    const warmUpCount = Math.ceil(count / 10)
    // Each save is checked against all that its member has, so the last take longer than the warm-up's did.
    const instantFrom = (earliest) => Math.ceil(earliest + count * 0.15 * trial.patience)
    const burst = async (item) =>
      percentile((await fire(trial, server, { count, warmUpCount, item, instantFrom, slowestStore: 1 })).lateness, 0.99)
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
