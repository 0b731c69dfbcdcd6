import { join } from 'node:path'
import { now, sleepUntil, until } from '../harness/clock.mjs'
import { awaitHits, CALM, fire, latenessOf } from '../harness/firing.mjs'
import { median, percentile, times } from '../harness/lists.mjs'
import { startProbed } from '../harness/probed-process.mjs'
import { Overrun } from '../harness/trial.mjs'

const SET_UP = `mutation ($url: String) {
  saveEndpoint(input: {code: "alerts", url: $url}) { userErrors { message } }
  saveProjectNode(input: {path: "/projects/default", alertTo: ["alerts"]}) { userErrors { message } }
}`
/** The healthy runs come this often, from the instant on, for as long as the failures take to record and to report. */
const HEALTHY = { gap: 50, count: 200 }
const TURNS = 6

export default [
  {
    name: 'failing',
    group: 'quick',
    title: '10,000 one-offs that fail together and alert an endpoint, beside healthy runs',
    async run(trial) {
      const server = await trial.start()
      const receiver = await startProbed([join(import.meta.dirname, '../harness/alert-receiver.mjs')])
      trial.defer(receiver.stop)
      await server.ask(SET_UP, { url: receiver.url })
      const itemsOf = (count, fields) => {
        const first = trial.takeNumbers(count)
        return times(count, (index) => ({ n: first + index, ...fields(index) }))
      }
      async function failTogether(count, healthyCount) {
        const at = Math.ceil(now() + (1000 + count * 0.3) * trial.patience + CALM)
        const failing = itemsOf(count, () => ({ at, action: 'bench.fail' }))
        const healthy = itemsOf(healthyCount, (index) => ({ at: at + index * HEALTHY.gap }))
        await server.addOneOffs([...failing, ...healthy])
        await server.settle()
        if (now() > at - CALM) throw new Overrun()
        await sleepUntil(healthy.at(-1).at)
        await Promise.all([awaitHits([server], healthyCount), awaitHits([receiver], count)])
        await until(server.isIdle)
        return {
          healthy: await latenessOf(trial, [server], healthy),
          told: await latenessOf(trial, [receiver], failing),
        }
      }
      await failTogether(trial.size(2500), 1)
      const { healthy, told } = await failTogether(trial.size(10_000), trial.size(HEALTHY.count))
      trial.record('the latest healthy run', percentile(healthy, 1), 'ms', { atMost: 1000 })
      trial.record('the median healthy run', median(healthy), 'ms')
      trial.record('until the receiver has every alert', percentile(told, 1), 'ms')
    },
  },
  {
    name: 'succeed-within',
    group: 'quick',
    title: '10,000 one-offs due together, with succeedWithin and without',
    async run(trial) {
      const server = await trial.start()
      const count = trial.size(10_000)
      const [without, within] = [[], []]
      const burst = async (results, fields) => {
        const { lateness, finishedAt, instant } = await fire(trial, server, {
          count,
          warmUpCount: Math.ceil(count / 10),
          item: () => fields,
        })
        results.push({ p99: percentile(lateness, 0.99), recorded: finishedAt - instant })
      }
      for (let turn = 0; turn < TURNS; turn++) {
        const pair = [() => burst(without, {}), () => burst(within, { succeedWithin: '1h' })]
        for (const each of turn % 2 === 0 ? pair : pair.reverse()) await each()
      }
      const noted = 'select count(*)::int from activity_state where succeeded_at is not null and overdue_at is null'
      trial.expect(
        'activities whose success was noted',
        await server.database.value(noted),
        TURNS * (count + Math.ceil(count / 10)),
      )
      for (const [figure, label, bound] of [
        ['p99', 'p99 lateness', { atMost: 1.1 }],
        ['recorded', 'until all are recorded'],
      ]) {
        const [plain, watched] = [without, within].map((results) => median(results.map((result) => result[figure])))
        trial.record(`${label}, with it over without`, watched / plain, 'times', bound)
        trial.record(`${label}, with it`, watched, 'ms')
        trial.record(`${label}, without`, plain, 'ms')
      }
    },
  },
]
