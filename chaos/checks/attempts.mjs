// What reached the receiver was due, kept its id, and is what the history says.
import { MOST_ATTEMPTS, STEPS } from '../work/catalog.mjs'
import { ORDER_STEPS, WAITING_STEPS } from '../work/orders.mjs'
import { definitionOf, groupBy, receiptOf, wasAdmitted } from './history.mjs'

function* deliveries(history) {
  for (const [runId, requests] of groupBy(history.deliveries, (delivery) => delivery.runId)) {
    const run = history.runs.get(runId)
    if (!run || !wasAdmitted(run)) {
      yield `The receiver got ${runId}, which is no admitted run.`
      continue
    }
    const most = run.parentId ? MOST_ATTEMPTS : definitionOf(history, run).execution.retryPolicy.maximumAttempts
    const lastOnes = requests.filter(({ attempt }) => attempt >= most).length
    if (lastOnes > 1) yield `The last attempt of run ${runId} was made ${lastOnes} times.`
    for (const { activityId, scheduledAt, at } of requests) {
      if (activityId !== run.activityId || scheduledAt !== run.scheduledAt)
        yield `Run ${runId} came as another occurrence.`
      if (at < run.scheduledAt) yield `Run ${runId} arrived ${run.scheduledAt - at} ms early.`
    }
  }
}

/** A run that succeeded has the answer to its own latest attempt, so a late result was refused. */
function* results(history) {
  for (const run of history.runs.values()) {
    if (
      run.status !== 'SUCCEEDED' ||
      WAITING_STEPS.includes(run.stepId) ||
      (run.stepId === null && definitionOf(history, run).target.type === 'WORKFLOW')
    )
      continue
    // A step that a retry kept has the answer to its earlier run.
    if (history.runs.get(run.retryOf)?.status === 'SUCCEEDED') continue
    const delivery = history.deliveries[receiptOf(run)]
    if (delivery?.runId !== run.id || delivery.attempt !== run.attempt)
      yield `Run ${run.id} succeeded at attempt ${run.attempt} with the answer to ${JSON.stringify(delivery)}.`
  }
}

function* workflows({ runs, deliveries }) {
  const steps = [...runs.values()].filter(({ stepId }) => stepId !== null && !ORDER_STEPS.includes(stepId))
  const requestsOf = groupBy(deliveries, ({ runId }) => runId)
  for (const [parentId, children] of groupBy(steps, (step) => step.parentId)) {
    const byStep = new Map(children.map((child) => [child.stepId, child]))
    if (byStep.size < children.length) yield `Workflow run ${parentId} has a step twice.`
    const succeeded = children.filter(({ status }) => status === 'SUCCEEDED').length
    if (runs.get(parentId)?.status === 'SUCCEEDED' && succeeded !== Object.keys(STEPS).length)
      yield `Workflow run ${parentId} succeeded with ${succeeded} steps.`
    for (const { id, stepId } of children) {
      const began = requestsOf.get(id)?.[0].at ?? Infinity
      const isDone = (need) => deliveries[receiptOf(byStep.get(need) ?? {})]?.acceptedAt <= began
      if (!STEPS[stepId].every(isDone)) yield `Step ${stepId} of ${parentId} began before its needs had succeeded.`
    }
  }
}

export function* attempts(history) {
  yield* deliveries(history)
  yield* results(history)
  yield* workflows(history)
}
