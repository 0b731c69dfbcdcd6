// Nothing acknowledged is lost, and nothing that was asked for twice is done twice.
import { groupBy } from './history.mjs'

export function* acknowledged({ journal, activities, runs, triggerEvents }) {
  for (const id of journal.activities) if (!activities.has(id)) yield `Activity ${id} is gone.`
  for (const { id, revision, name } of journal.edits) {
    if (activities.get(id)?.revisions[revision - 1]?.definition.name !== name) yield `Edit ${name} of ${id} is gone.`
  }
  for (const { id, note } of journal.pauses) {
    if (!activities.get(id)?.enablings.some((change) => change.note === note)) yield `Pause ${note} of ${id} is gone.`
  }
  for (const { id, idempotencyKey, runId } of journal.manualRuns) {
    const made = activities.get(id)?.runs.filter((run) => run.idempotencyKey === idempotencyKey) ?? []
    if (made.length !== 1 || made[0].id !== runId)
      yield `runNow ${idempotencyKey} was answered with run ${runId}, and made [${made.map((run) => run.id)}].`
  }
  for (const { id, status } of journal.cancellations) {
    // An attempt may succeed before it hears that it is cancelled.
    const endings = status === 'CANCELLING' ? ['CANCELLED', 'SUCCEEDED'] : ['CANCELLED']
    if (!endings.includes(runs.get(id)?.status)) yield `Run ${id} was ${status}, and is ${runs.get(id)?.status}.`
  }
  const stored = groupBy(triggerEvents.values(), ({ sourceEventId }) => sourceEventId)
  for (const { id, sourceEventId } of journal.triggerEvents) {
    const ids = stored.get(sourceEventId)?.map((event) => event.id) ?? []
    if (String(ids) !== id) yield `Trigger event ${sourceEventId} was answered with ${id}, and is stored as [${ids}].`
  }
  for (const listener of journal.listeners) {
    const fired = groupBy(activities.get(listener)?.runs ?? [], ({ triggerEventId }) => triggerEventId)
    for (const id of triggerEvents.keys()) {
      const count = fired.get(id)?.length ?? 0
      if (count !== 1) yield `Trigger event ${id} fired activity ${listener} ${count} times.`
    }
  }
}
