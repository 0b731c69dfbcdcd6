// Overlap policies and a node's maxRunning hold, across servers.
import { NARROW_NODE } from '../work/catalog.mjs'
import { definitionOf, groupBy, isEnding, receiptOf } from './history.mjs'

const isExclusive = (history, run) => run?.parentId === null && definitionOf(history, run).overlapPolicy !== 'ALLOW'

/** By the log: no run starts while as many as its limit allows have started and not ended. */
function* inTheLog(history) {
  const started = new Map()
  for (const { type, runId } of history.events) {
    const run = history.runs.get(runId)
    const limits = [
      ...(isExclusive(history, run) ? [[run.activityId, 1]] : []),
      ...(run?.nodePath === NARROW_NODE.path ? [[run.nodePath, NARROW_NODE.maxRunning]] : []),
    ]
    for (const [key, most] of limits) {
      const running = started.get(key) ?? started.set(key, new Set()).get(key)
      if (isEnding(type)) running.delete(runId)
      else if (type === 'STARTED' && running.add(runId).size > most) yield `${key} ran [${[...running]}] at once.`
    }
  }
}

/** By the receiver, among the attempts whose results counted. One that lost its lease may outlive its run. */
function* atTheReceiver(history) {
  const counted = history.deliveries.filter(({ runId }, receipt) => {
    const run = history.runs.get(runId)
    return isExclusive(history, run) && receiptOf(run) === receipt
  })
  for (const deliveries of groupBy(counted, ({ activityId }) => activityId).values()) {
    deliveries.sort((a, b) => a.at - b.at)
    for (const [index, { runId, at }] of deliveries.entries()) {
      const before = deliveries[index - 1]
      if (before?.acceptedAt > at) yield `The receiver had runs ${before.runId} and ${runId} at once.`
    }
  }
}

export function* overlap(history) {
  yield* inTheLog(history)
  yield* atTheReceiver(history)
}
