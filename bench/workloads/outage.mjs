import { until } from '../harness/clock.mjs'
import { awaitHits, latenessOf } from '../harness/firing.mjs'

const YEAR = 365 * 86_400_000

const SCHEDULES = [
  ['every: 1s', { every: '1s' }, 1000],
  ['* * * * *', { cron: '* * * * *' }, 60_000],
]

const TURN_BACK = `update activity_state set disabled_reason = null, next_occurrence_at = $2, next_run_at = $2 where id = $1`
const RECORDS = `select status, cause, occurrence_count as count, fired_at as "firedAt" from run_history where activity_id = $1 order by id`

export default {
  name: 'outage',
  group: 'quick',
  title: "a year's outage, from when a fresh server comes to the activity until its catch-up run starts",
  async run(trial) {
    for (const [label, schedule, period] of SCHEDULES) {
      const server = await trial.start()
      const { client } = server.database
      const since = new Date(Math.floor((Date.now() - YEAR) / 60_000) * 60_000)
      const n = trial.takeNumbers(1)
      const fields = { n, schedule, timeZone: 'America/New_York', startAt: since, maximumRunCount: 1, enabled: false }
      const id = await server.addManualActivity(fields)
      await client.query(TURN_BACK, [id, since])
      await awaitHits([server], 1)
      await until(server.isIdle)

      const [missed, caughtUp] = (await client.query(RECORDS, [id])).rows
      trial.expect('records', `${missed.status} and ${caughtUp.cause}`, 'SKIPPED and CATCH_UP')
      trial.expect('occurrences recorded as missed', missed.count, Math.floor((missed.firedAt - since) / period))
      const [took] = await latenessOf(trial, [server], [{ n, at: missed.firedAt.getTime() }])
      trial.record(label, took, 'ms', { atMost: 100 })
      await server.stop()
    }
  },
}
