// Every run has ended, and its events tell the same story as its record.
import { STEP_KINDS } from '../work/catalog.mjs'
import { definitionOf, groupBy, isEnding } from './history.mjs'

const isRemote = (history, run) =>
  STEP_KINDS[run.stepId] === 'remote' || definitionOf(history, run).target.action === 'chaos.remote'

function faultIn({ status, attempt }, events, isRemote) {
  const types = events.map(({ type }) => type)
  if (types.at(-1) !== status || types.filter(isEnding).length !== 1) return `do not end once, as ${status}`
  if (types.length > 1 && types.lastIndexOf('FIRED') !== 0) return 'do not begin with its one FIRED'
  const starts = events.filter(({ type }) => type === 'STARTED').map((event) => event.attempt)
  if (starts.length !== attempt || starts.some((number, index) => number !== index + 1))
    return `do not start each of its ${attempt} attempts once`
  const logs = events.filter(({ type }) => type === 'LOG' || type === 'PROGRESS')
  const told = new Set(logs.map((event) => `${event.type} ${event.attempt}`))
  // Each attempt logs one line, and reports progress once. A remote worker repeats a heartbeat that had no answer.
  if (told.size < logs.length && !isRemote) return 'repeat what an attempt said'
}

export function* endings(history) {
  const { runs, activities, events } = history
  const eventsOf = groupBy(events, ({ runId }) => runId)
  for (const run of runs.values()) {
    const own = eventsOf.get(run.id) ?? []
    const fault = faultIn(run, own, isRemote(history, run))
    if (run.finishedAt === null) yield `Run ${run.id} is still ${run.status}.`
    else if (fault) yield `The events of run ${run.id} ${fault}: ${own.map(({ type }) => type)}.`
  }
  for (const id of eventsOf.keys()) if (!runs.has(id)) yield `The log tells of run ${id}, which has no record.`
  for (const { id, activeRuns, waitingRuns } of activities.values()) {
    if (activeRuns !== 0 || waitingRuns !== 0)
      yield `Activity ${id} counts ${activeRuns} active and ${waitingRuns} waiting.`
  }
}
