import { timed } from '../harness/clock.mjs'
import { fire } from '../harness/firing.mjs'
import { recordIdleCpu, recordPeakMemory } from '../harness/footprint.mjs'
import { median, percentile } from '../harness/lists.mjs'

const BURSTS = 3

export default {
  name: 'ten-million',
  group: 'long',
  title: 'bursts of 20,000 among 10,000,000 schedules, in turns with bursts among none',
  async run(trial) {
    const among = await trial.start()
    await among.stop()
    await among.load({ activities: trial.size(10_000_000) })
    await among.settle()
    trial.record('start', await timed(among.restart), 'ms')
    const alone = await trial.start()
    await recordIdleCpu(trial, among)
    trial.record('/metrics', await timed(among.countSubscribers), 'ms')

    const lateness = new Map([among, alone].map((server) => [server, []]))
    for (let turn = 0; turn < BURSTS; turn++) {
      for (const [server, figures] of lateness) {
        // Vacuuming so large a table would take longer than the set-up may.
        const unsettled = { ...server, settle: () => server.database.value('checkpoint') }
        figures.push(percentile((await fire(trial, unsettled, { count: trial.size(20_000) })).lateness, 0.99))
      }
    }
    const [late, usual] = [...lateness.values()].map(median)
    trial.record('p99 lateness among them', late, 'ms')
    trial.record('p99 lateness among none', usual, 'ms')
    trial.record('the first over the second', late / usual, 'times', { atMost: 1.5 })
    recordPeakMemory(trial, among, { atMost: 300 })
  },
}
