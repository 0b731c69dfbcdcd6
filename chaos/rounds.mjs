// Faults come in rounds. After each, the servers have to catch up unaided, so that no later restart hides what is stuck.
import { isEnding } from './checks/history.mjs'
import { TOKEN, urlOf } from './stage/stage.mjs'
import { eventually } from './waiting.mjs'
import { iso, SOURCE } from './work/catalog.mjs'

const FAULTS_PER_ROUND = 250
const ACTIVE = '[QUEUED, RUNNING, RETRYING, CANCELLING]'
const BEHIND = `query ($by: DateTime!) {
  result: runs(filter: { statuses: ${ACTIVE}, scheduledTo: $by }, first: 3) { totalCount nodes { id status reason } } }`
const NEXT_DUE = `{ result: scheduledActivities(filter: { enabled: true }, orderBy: NEXT_RUN, first: 1) {
  nodes { id nextRunAt } } }`
const MATCHED = 'query ($id: ID!) { result: triggerEvent(id: $id) { status } }'
const BALANCES = `query ($after: String) { result: users(first: 1000, after: $after) {
  nodes { username walletBalance } pageInfo { hasNextPage endCursor } } }`

async function isReady(server) {
  const response = await fetch(`${urlOf(server)}/readyz`).catch(() => null)
  await response?.arrayBuffer()
  return response?.ok
}

async function hasSentAllAlerts(server) {
  const headers = { authorization: `Bearer ${TOKEN}` }
  const metrics = await fetch(`${urlOf(server)}/metrics`, { headers }).then(
    (response) => response.text(),
    () => '',
  )
  return /^punctual_alert_deliveries_waiting 0$/m.test(metrics)
}

/** What is left of all that was due by an instant, or null. */
async function leftOver({ servers, callers }, by) {
  for (const server of servers) if (!(await isReady(server))) return `${server.name} is not ready`
  const [next, behind] = [await callers.ask(NEXT_DUE), await callers.ask(BEHIND, { by: iso(by) })]
  if (!next || !behind) return 'the API does not answer'
  if (Date.parse(next.nodes[0]?.nextRunAt) <= by) return `${JSON.stringify(next.nodes)} is overdue`
  return behind.nodes.length > 0 ? `${behind.totalCount} runs have not ended: ${JSON.stringify(behind.nodes)}` : null
}

/** A queue may take long to empty on a busy machine, so the servers are stuck only when nothing new happens to it. */
async function catchUp(stage, by) {
  const seen = new Set()
  for (let left; left !== null; seen.add(left)) {
    if (await eventually(async () => !seen.has((left = await leftOver(stage, by))), stage.patience)) continue
    stage.complaints.push(`Nothing moved for ${stage.patience / 1000} s after the last fault, and ${left}.`)
    return false
  }
  return true
}

/** Returns how long each round's catching up took. It stops at the first that does not. */
export async function playRounds(stage, work, injector, faults) {
  const catchUps = []
  for (let done = 0; done < faults && !injector.isOutOfTime;) {
    let ended
    const round = injector.inject(Math.min(FAULTS_PER_ROUND, faults - done)).then((struck) => {
      done += struck
      ended = Date.now()
    })
    await work.during(round)
    const caughtUp = await catchUp(stage, ended)
    catchUps.push(Date.now() - ended)
    const took = (catchUps.at(-1) / 1000).toFixed(1)
    console.log(`${done} of ${faults} faults; ${caughtUp ? `caught up in ${took} s` : 'stuck'}`)
    if (!caughtUp) break
  }
  return catchUps
}

async function readBalances({ callers }) {
  const balances = new Map()
  for (let after, more = true; more;) {
    const page = await callers.ask(BALANCES, { after })
    for (const { username, walletBalance } of page?.nodes ?? []) balances.set(username, walletBalance)
    ;({ endCursor: after, hasNextPage: more } = page?.pageInfo ?? {})
  }
  return balances
}

/** Ends the work, and waits until nothing moves and the subscribers have heard all. */
export async function comeToRest(stage, work, key = 'last') {
  const { callers, journal, subscribers, patience } = stage
  await work.end()
  if (stage.application) {
    await stage.application.end('SIGKILL')
    // Its last commit may still be on its way.
    const waiting = `select from pg_locks where relation = 'app_order'::regclass union all select from stored_call`
    const isApplied = async () => (await stage.database.query(waiting)).length === 0
    if (!(await eventually(async () => (await isApplied()) && isApplied(), patience)))
      stage.complaints.push('Stored calls are left unapplied.')
  }
  await catchUp(stage, Date.now() + 3_600_000)
  // Trigger events are fired in order, so this one comes after all the others, and after the ends of followed runs.
  const input = { projectCode: 'default', source: SOURCE, sourceEventId: key }
  const { id } = (await callers.insist('publishEvent', { input }))?.triggerEvent ?? {}
  await eventually(async () => (await callers.ask(MATCHED, { id }))?.status === 'ACCEPTED', patience)
  await catchUp(stage, Date.now() + 3_600_000)
  const last = await callers.insist('runNow', { id: journal.listeners.at(-1), idempotencyKey: key })
  const hasHeardAll = ({ events }) => events.at(-1)?.runId === last?.run.id && isEnding(events.at(-1).type)
  await eventually(() => subscribers.every(hasHeardAll), patience)
  // A message that met a hanging receiver takes 30 s to time out, and several may do so in turn.
  await eventually(() => hasSentAllAlerts(stage.servers[0]), 3 * patience)
  stage.balances = await readBalances(stage)
}
