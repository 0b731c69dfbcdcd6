// What users do while the faults go on. Each errand notes in the journal what it was promised.
import { setTimeout as sleep } from 'node:timers/promises'
import { executionOf, iso, MOST_ATTEMPTS, PRICE, SOURCE, workOf } from './catalog.mjs'
import { placeOrder } from './orders.mjs'

const KINDS = ['webhook', 'handler', 'remote']

const oneOff = ({ receiver }, random, at) => ({
  schedule: { runAt: iso(at) },
  ...workOf(random, random.pick(KINDS), receiver.url),
})

export async function applyActivities({ callers, journal }, name, activities, token) {
  const input = { activities: activities.map((activity, index) => ({ ...activity, key: `${name}-${index}` })) }
  const payload = await callers.insist('applyScheduledActivities', { input }, { token })
  const ids = payload?.changes.map(({ id }) => id) ?? []
  journal.activities.push(...ids)
  return ids
}

async function createOneOff(stage, random) {
  const input = oneOff(stage, random, Date.now() + random.between(-500, 3000))
  const payload = await stage.callers.once('createScheduledActivity', { input })
  if (payload) stage.journal.activities.push(payload.scheduledActivity.id)
}

/** Enough at one instant to be prepared well ahead of it. */
function createBurst(stage, random, name) {
  const at = Date.now() + 2000
  const activities = Array.from({ length: random.between(20, 150) }, () => oneOff(stage, random, at))
  return applyActivities(stage, name, activities)
}

async function edit({ callers, journal, recurring }, random, name) {
  const { id, schedule } = random.pick(recurring)
  const every = schedule.every && random.chance(0.5) && `${parseInt(schedule.every) * 1000 + random.pick([0, 500])}ms`
  const input = { name, ...(every && { schedule: { every } }) }
  const payload = await callers.once('updateScheduledActivity', { id, input })
  if (payload) journal.edits.push({ id, name, revision: payload.scheduledActivity.revision })
}

async function pause({ callers, journal, recurring }, random, note) {
  const activity = random.pick(recurring)
  const { id } = activity
  if (activity.pausing) return
  activity.pausing = true
  const until = random.chance(0.5) ? iso(Date.now() + random.between(500, 3000)) : undefined
  // An `until` may have passed by the time that the call gets through.
  if (await callers.insist('setEnabled', { id, enabled: false, until, note }, { tolerated: until && ['INVALID'] }))
    journal.pauses.push({ id, note })
  await sleep(random.between(200, 3000))
  await callers.insist('setEnabled', { id, enabled: true })
  activity.pausing = false
}

async function runWithKey({ callers, journal }, id, idempotencyKey, token) {
  const payload = await callers.insist('runNow', { id, idempotencyKey }, { token })
  if (payload) journal.manualRuns.push({ id, idempotencyKey, runId: payload.run.id })
  return payload?.run.id
}

/** Asked twice at once, most likely of two servers. */
function runNow(stage, random, key) {
  const { id } = random.pick(stage.recurring)
  return Promise.all([runWithKey(stage, id, key), runWithKey(stage, id, key)])
}

async function cancel(stage, random, key) {
  const admitting = stage.recurring.filter(({ overlapPolicy = 'SKIP' }) => overlapPolicy !== 'SKIP')
  const id = await runWithKey(stage, random.pick(admitting).id, key)
  const payload = id && (await stage.callers.once('cancelRun', { id }, { tolerated: ['CONFLICT'] }))
  if (payload) stage.journal.cancellations.push(payload.run)
}

const UNRETRIED = `{ result: runs(filter: {statuses: [SKIPPED, FAILED, TIMED_OUT, CANCELLED], retried: false}, first: 30) {
  nodes { id scheduledAt occurrenceCount activity { id } } } }`

/** Asks for one occurrence again in every way at once, most likely of several servers. */
async function replay({ callers, journal, recurring }, random) {
  const found = (await callers.ask(UNRETRIED, {}))?.nodes.filter(
    ({ activity, occurrenceCount }) => occurrenceCount === 1 && recurring.some(({ id }) => id === activity.id),
  )
  if (!found?.length) return
  const { id, scheduledAt: at, activity } = random.pick(found)
  async function retry() {
    const payload = await callers.insist('retryRun', { id })
    if (payload) journal.retries.push({ id, runId: payload.run.id })
  }
  const filter = {
    scheduledActivityId: activity.id,
    scheduledFrom: at,
    scheduledTo: at,
    statuses: ['SKIPPED', 'FAILED'],
  }
  const backfill = () => callers.insist('backfill', { id: activity.id, from: at, to: at })
  await Promise.all([retry(), backfill(), random.chance(0.5) ? retry() : callers.insist('retryRuns', { filter })])
  await backfill()
}

function publish({ callers, journal }, random, sourceEventId) {
  const input = { projectCode: 'default', source: SOURCE, sourceEventId }
  const send = async () => {
    const payload = await callers.insist('publishEvent', { input })
    if (payload) journal.triggerEvents.push({ sourceEventId, id: payload.triggerEvent.id })
  }
  return Promise.all(Array.from({ length: random.between(1, 2) }, send))
}

/** A new member asks all servers at once for more than its quota or its wallet allows, and its one-offs join in. */
async function overspend(stage, random, username) {
  const { callers, journal } = stage
  const quota = random.between(4, 9)
  const credit = random.between(2 * PRICE, 10 * PRICE)
  await callers.insist('saveUser', { input: { username } })
  await callers.insist('setQuota', { input: { username, kind: 'DAILY_FIRES', limit: quota } })
  await callers.insist('creditWallet', { username, amount: credit, idempotencyKey: 'first' })
  const token = (await callers.insist('createToken', { input: { username } }))?.secret
  if (!token) return
  journal.members.push({ username, quota, credit })
  const activity = (schedule) => ({
    schedule,
    overlapPolicy: 'ALLOW',
    target: { outbound: { endpoint: 'priced' } },
    execution: executionOf(MOST_ATTEMPTS),
  })
  const schedules = [
    ...Array(6).fill({ onEvent: { source: 'none' } }),
    ...Array(2).fill({ runAt: iso(Date.now() + 200) }),
  ]
  const ids = await applyActivities(stage, username, schedules.map(activity), token)
  await Promise.all(ids.slice(0, 6).flatMap((id) => ['a', 'b'].map((key) => runWithKey(stage, id, key, token))))
}

export const ERRANDS = [
  { weight: 35, run: createOneOff },
  { weight: 1, run: createBurst },
  { weight: 15, run: edit },
  { weight: 8, run: pause },
  { weight: 12, run: runNow },
  { weight: 6, run: cancel },
  { weight: 10, run: replay },
  { weight: 12, run: publish },
  { weight: 8, run: placeOrder },
  { weight: 3, run: overspend },
]
