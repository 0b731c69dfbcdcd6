// Carries out a batch of an application's calls, whether they were made directly or stored by a transaction.
import { type LockedActivity, revive, settleBeforeEdit, type UnitOfWork } from '../../engine/index.js'
import type { CreateActivityInput } from '../../model/inputs.js'
import { type AppliedChange, apply } from '../activities/apply.js'
import { loadNamed } from '../activities/load-named.js'
import { holdsAPlace } from '../activities/open.js'
import { readNewDefinition } from '../activities/read-definition.js'
import { addActivity, draftActivity } from '../activities/save.js'
import { inTurn } from '../in-turn.js'
import { auditEntry } from '../mutate.js'
import { checkEnvelopes } from '../quotas/check-envelopes.js'
import { APPLICATION, type Call, checkAdmin } from './call.js'

const OPERATIONS = {
  CREATED: 'createScheduledActivity',
  UPDATED: 'updateScheduledActivity',
  DELETED: 'deleteScheduledActivity',
}

const nameOf = ({ nodePath, key }: Pick<Call, 'nodePath' | 'key'>) => `${nodePath} ${key}`

/** Of a key's calls, all that counts is whether one cancels, and the last that schedules after that. */
function outcomeOf(calls: Call[]) {
  const cancelled = new Map<string, string[]>()
  const scheduled = new Map<string, CreateActivityInput>()
  for (const call of calls) {
    const { nodePath, key, input } = call
    if (key === null) continue
    if (input) scheduled.set(nameOf(call), input)
    else {
      scheduled.delete(nameOf(call))
      cancelled.set(nodePath, [...(cancelled.get(nodePath) ?? []), key])
    }
  }
  return { cancelled, scheduled: [...scheduled.values()] }
}

/** One entry each, since the audit log finds those by an index. */
function audit(uow: UnitOfWork, { id, kind, nodePath, fields }: Omit<AppliedChange, 'key'>): void {
  if (kind === 'UNCHANGED') return
  const entry = auditEntry(uow.now, APPLICATION, { operation: OPERATIONS[kind], activityId: id! })
  const { revision } = uow.activities.get(id!)!.state
  if (kind !== 'DELETED') entry.changes = kind === 'CREATED' ? { revision, nodePath } : { revision, fields }
  uow.added.audit.push(entry)
}

/** An edit never fires an occurrence again, but a new call for the instant of one that has fired is other work. */
function fireAnew(uow: UnitOfWork, activity: LockedActivity): void {
  if (activity.state.disabledReason !== 'EXHAUSTED' || activity.definition.schedule.kind !== 'ONCE') return
  activity.state.lastOccurrenceAt = null
  revive(uow, activity, { username: APPLICATION.username }, true)
}

async function applyKeyed(uow: UnitOfWork, calls: Call[]): Promise<AppliedChange[]> {
  const { cancelled, scheduled } = outcomeOf(calls)
  const changes: AppliedChange[] = []
  for (const [pruneNodePath, pruneKeys] of cancelled)
    changes.push(...(await apply(uow, APPLICATION, { activities: [], pruneNodePath, pruneKeys })))
  if (scheduled.length > 0)
    changes.push(...(await apply(uow, APPLICATION, { activities: scheduled }, { repeatsDone: true })))
  for (const change of changes) {
    if (change.kind === 'UPDATED') fireAnew(uow, uow.activities.get(change.id!)!)
    audit(uow, change)
  }
  return changes
}

async function addUnkeyed(uow: UnitOfWork, inputs: CreateActivityInput[]): Promise<string[]> {
  if (inputs.length === 0) return []
  await loadNamed(uow, APPLICATION, inputs, [])
  const reading = { configCache: uow.configCache, credentials: uow.credentials, caller: APPLICATION, now: uow.now }
  const drafts: LockedActivity[] = []
  for (const input of inputs)
    drafts.push(await inTurn(() => draftActivity(uow, readNewDefinition(reading, input), input.enabled ?? true)))
  // With the keyed ones, which are not written yet.
  await checkEnvelopes(uow, [...uow.activities.values(), ...drafts].filter(holdsAPlace))
  return drafts.map((activity) => {
    addActivity(uow, APPLICATION, activity)
    audit(uow, { id: activity.id, kind: 'CREATED', nodePath: activity.definition.nodePath, fields: [] })
    return activity.id
  })
}

/** Gives, for each call, the id of the activity that it saved or deleted, if any. One refusal refuses them all. */
export async function applyCalls(uow: UnitOfWork, calls: Call[]): Promise<(string | null)[]> {
  await checkAdmin(uow.credentials)
  const keyed = new Map((await applyKeyed(uow, calls)).map((change) => [nameOf(change), change.id]))
  const inputs = calls.flatMap(({ key, input }) => (key === null ? input! : []))
  const unkeyed = (await addUnkeyed(uow, inputs)).values()
  return calls.map((call) => (call.key === null ? unkeyed.next().value : keyed.get(nameOf(call))) ?? null)
}

/** Spares what is due already the wait for a second commit. */
export async function fireWhatIsDue(uow: UnitOfWork): Promise<void> {
  const due = [...uow.activities.values()].filter(({ state }) => (state.nextRunAt ?? Infinity) <= uow.now)
  if (due.length > 0) await settleBeforeEdit(uow, due)
}
