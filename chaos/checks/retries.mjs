// A run has one retry, an occurrence is carried out by a retry or by a backfill, and a step that succeeded is not repeated.
import { iso } from '../work/catalog.mjs'
import { groupBy, wasAdmitted } from './history.mjs'

const TIMED = ['SCHEDULE', 'CATCH_UP', 'BACKFILL']

export function* retries({ runs, activities, journal, deliveries }) {
  const originalOf = (run) => (run.retryOf ? originalOf(runs.get(run.retryOf)) : run)
  const retried = [...runs.values()].filter(({ retryOf }) => retryOf !== null)
  for (const [id, all] of groupBy(retried, ({ retryOf }) => retryOf))
    if (all.length > 1) yield `Run ${id} has the retries [${all.map((run) => run.id)}].`
  for (const { id, runId } of journal.retries) {
    const [run, answer] = [runs.get(id), runs.get(runId)]
    if (answer?.scheduledAt !== run.scheduledAt || answer.activityId !== run.activityId || runId === id)
      yield `The retry of ${id} was answered with ${runId}, which does not stand for it.`
  }
  for (const activity of activities.values()) {
    const carriedOut = activity.runs.filter((run) => wasAdmitted(run) && TIMED.includes(originalOf(run).cause))
    for (const [at, same] of groupBy(carriedOut, ({ scheduledAt }) => scheduledAt)) {
      if (new Set(same.map(originalOf)).size > 1)
        yield `Activity ${activity.id} carried out ${iso(at)} as [${same.map(({ id, cause }) => `${cause} ${id}`)}].`
    }
  }
  const delivered = new Set(deliveries.map(({ runId }) => runId))
  for (const { id, retryOf, output } of retried) {
    const earlier = runs.get(retryOf)
    if (earlier.status === 'SUCCEEDED' && (delivered.has(id) || output?.body !== earlier.output.body))
      yield `Run ${id} did not keep the result of ${retryOf}, which had succeeded.`
  }
}
