import { groupBy } from './checks/history.mjs'

const SHOWN = 5

function printTally(title, names) {
  console.log(`\n${title}: ${names.length}`)
  const groups = [...groupBy(names, (name) => name)].sort(([a], [b]) => a.localeCompare(b))
  for (const [name, { length }] of groups) console.log(`${String(length).padStart(8)}  ${name}`)
}

function spread(values) {
  const sorted = values.toSorted((a, b) => a - b)
  const at = (share) => sorted[Math.ceil(share * sorted.length) - 1]
  return `median ${at(0.5)} ms, longest ${at(1)} ms`
}

export function printFigures({ struck, callers, servers }, history, catchUps) {
  const { deliveries, events, subscribers } = history
  const runs = [...history.runs.values()]
  const timed = runs.filter(({ parentId, cause }) => !parentId && (cause === 'SCHEDULE' || cause === 'CATCH_UP'))
  const attempts = groupBy(deliveries, ({ runId, attempt }) => `${runId} ${attempt}`).size
  printTally('Faults', struck)
  printTally(
    'Runs',
    runs.map(({ status, reason }) => (reason ? `${status} (${reason})` : status)),
  )
  console.log(`
Servers killed: ${servers.reduce((sum, { kills }) => sum + kills, 0)}
Occurrences: ${timed.reduce((sum, run) => sum + run.occurrenceCount, 0)}, of ${history.activities.size} activities
Calls: ${callers.answered} answered, ${callers.unanswered} not
Calls committed in an application's transactions: ${history.orders?.length ?? 0}
Requests at the receiver: ${deliveries.length}, of which ${deliveries.length - attempts} repeated an attempt
Alerts: ${history.alerts.length}, in ${history.alertMessages.length} requests
Run events: ${events.length}, for each of ${subscribers.length} subscribers
From a round's last fault to the end of all that was due by then: ${spread(catchUps)}
Time: ${Math.round(process.uptime())} s
`)
}

export function printVerdict(violations) {
  for (const [name, found] of violations) {
    console.log(`${name.padEnd(14)}${found.length === 0 ? 'holds' : `FAILS, ${found.length} times`}`)
    for (const violation of found.slice(0, SHOWN)) console.log(`    ${violation.slice(0, 600)}`)
  }
}
