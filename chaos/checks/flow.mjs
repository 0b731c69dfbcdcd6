// A workflow that waits goes on once, by its first event and its one answer. A follower fires once for each end.
import { ORDER_STEPS } from '../work/orders.mjs'
import { groupBy } from './history.mjs'

function* orders({ journal, runs }) {
  const childrenOf = groupBy(runs.values(), ({ parentId }) => parentId)
  for (const { order, runId, answers } of journal.orders) {
    const steps = childrenOf.get(runId) ?? []
    const begun = steps.map(({ stepId }) => stepId)
    if (String([...begun].sort()) !== String([...ORDER_STEPS].sort()) || runs.get(runId).status !== 'SUCCEEDED') {
      yield `Order ${order} is ${runs.get(runId)?.status}, with the steps [${begun}].`
      continue
    }
    const { paid, ask, ship, refund } = Object.fromEntries(steps.map((step) => [step.stepId, step]))
    if (paid.output?.order !== order || paid.output.payment !== 1)
      yield `Order ${order} went on with ${JSON.stringify(paid.output)}.`
    const approved = ask.status === 'SUCCEEDED'
    if (answers.some((answer) => answer !== approved))
      yield `Order ${order} took the answers [${answers}], and is ${ask.status}.`
    if ((ship.reason === 'CONDITION') === approved || (refund.reason === 'CONDITION') !== approved)
      yield `Order ${order} is ${ask.status}, yet ship is ${ship.status} and refund ${refund.status}.`
  }
}

function* followers({ activities }) {
  for (const { id, runs, revisions } of activities.values()) {
    const { schedule } = revisions[0].definition
    if (schedule.kind !== 'AFTER') continue
    const ended = activities.get(schedule.sourceId).runs.filter(({ status }) => schedule.on.includes(status))
    const fired = groupBy(runs, ({ triggerEventId }) => triggerEventId)
    for (const run of ended) {
      const count = fired.get(run.id)?.length ?? 0
      if (count !== 1) yield `The end of run ${run.id} fired its follower ${id} ${count} times.`
    }
    if (runs.length > ended.length) yield `Follower ${id} has ${runs.length} runs for ${ended.length} of its source.`
  }
}

export function* flow(history) {
  yield* orders(history)
  yield* followers(history)
}
