import { now, sleepUntil, until } from '../harness/clock.mjs'
import { awaitHits } from '../harness/firing.mjs'
import { median, percentile, times } from '../harness/lists.mjs'
import { memoryOf } from '../harness/processes.mjs'

const ACTIVITIES = 1000
const PERIODS = 10

/** How much the last three periods may exceed the three before them. By then retention and autovacuum are under way. */
const LEVEL = {
  'p99 lateness': { unit: 'ms', atMost: 2 },
  memory: { unit: 'MB', atMost: 1.2 },
  'tables and indexes': { unit: 'MB', atMost: 1.2 },
  'runs kept': { unit: 'runs', atMost: 1.2 },
}

export default {
  name: 'steady',
  group: 'long',
  title: 'ten minutes of 1,000 firings a second, with runs and events kept for one minute',
  async run(trial) {
    const seconds = trial.size(60, 5)
    const server = await trial.start({
      env: { PUNCTUAL_KEEP_RUNS: `${seconds}s`, PUNCTUAL_KEEP_EVENTS: `${seconds}s` },
    })
    const { value } = server.database
    const start = Math.ceil(now() + 3000)
    const fields = { schedule: { every: '1s' }, overlapPolicy: 'ALLOW', maximumRunCount: PERIODS * seconds }
    await server.addSchedules(times(ACTIVITIES, (n) => ({ n, startAt: new Date(start + n), ...fields })))

    const fired = times(ACTIVITIES, () => 0)
    const samples = []
    for (let period = 1; period <= PERIODS; period++) {
      await sleepUntil(start + period * seconds * 1000)
      if (period === PERIODS) await awaitHits([server], ACTIVITIES * PERIODS * seconds - fired.reduce((a, b) => a + b))
      const { numbers, instants } = await server.takeHits()
      const lateness = numbers.map((n, index) => instants[index] - (start + n + 1000 * fired[n]++))
      trial.expect('firings that began early', lateness.filter((late) => late < 0).length, 0)
      samples.push({
        'p99 lateness': percentile(lateness, 0.99),
        memory: memoryOf(server.child.pid).resident,
        'tables and indexes': await value(
          'select sum(pg_total_relation_size(relid))::float8 / 1e6 from pg_stat_user_tables',
        ),
        'runs kept': await value('select count(*)::int from run_history'),
      })
    }
    await until(server.isIdle)
    trial.expect(
      'activities that fired too often or too seldom',
      fired.filter((count) => count !== PERIODS * seconds).length,
      0,
    )

    for (const [label, { unit, atMost }] of Object.entries(LEVEL)) {
      const values = samples.map((sample) => sample[label])
      const [before, last] = [median(values.slice(-6, -3)), median(values.slice(-3))]
      trial.record(`${label}, minutes 8 to 10`, last, unit, { note: `by minute: ${values.map(Math.round).join(' ')}` })
      trial.record(`${label}, over that of minutes 5 to 7`, last / before, 'times', { atMost })
    }
  },
}
