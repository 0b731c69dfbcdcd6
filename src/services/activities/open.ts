import type { Caller } from '../../access/caller.js'
import { sees } from '../../access/visibility.js'
import { tables } from '../../db/bulk/tables.js'
import type { Activity } from '../../db/entities/activity.js'
import type { LockedActivity, UnitOfWork } from '../../engine/index.js'
import type { Access } from '../../model/enums.js'
import { forbidden, notFound } from '../../model/refusal.js'
import { readId } from '../ids.js'

const WITH_ACCESS = `select ${tables.activity.select('a')},
    (select access from agent_grant where activity_id = a.id and agent_id = $2) as access
  from activity a where a.id = any($1::uuid[])`

/** Locks those of the activities that the caller sees, with their rows. An agent needs WRITE on each. */
export async function openActivities(
  uow: UnitOfWork,
  caller: Caller,
  ids: string[],
  field: string[],
): Promise<LockedActivity[]> {
  if (ids.length === 0) return []
  const activities = await uow.lockActivities(ids)
  // Read after the lock, so that a change of owner or grant cannot slip between.
  const { agentId } = caller
  const unread = activities.filter(({ row }) => !row || agentId !== null).map(({ id }) => id)
  const rows =
    unread.length === 0 ? [] : await uow.tx.query<Activity & { access: Access | null }>(WITH_ACCESS, [unread, agentId])
  const accesses = new Map(rows.map(({ id, access }) => [id, access]))
  for (const { access, ...row } of rows) uow.activities.get(row.id)!.row = row
  return activities.filter(({ id, row }) => {
    const access = accesses.get(id)
    if (!sees(caller, { ...row!, grantees: access ? [agentId!] : [] })) return false
    if (access === 'READ') throw forbidden(field, 'This agent may only read the activity. Its user can grant it WRITE.')
    return true
  })
}

/** For a user's bulk call: locks the activities, and gives those that the user still sees. */
export async function lockSeenActivities(uow: UnitOfWork, caller: Caller, ids: string[], { evenDeleted = false } = {}) {
  const seen = caller.isAdmin ? await uow.lockActivities(ids) : await openActivities(uow, caller, ids, [])
  const open = seen.filter(({ state }) => evenDeleted || state.disabledReason !== 'DELETED')
  return new Map(open.map((activity) => [activity.id, activity]))
}

/** Locks an undeleted activity that the caller may change. */
export async function openActivity(
  uow: UnitOfWork,
  caller: Caller,
  id: string,
  field: string[],
): Promise<LockedActivity> {
  const [activity] = await openActivities(uow, caller, [readId(id, field)], field)
  if (!activity) throw notFound(field, `activity ${id}`)
  if (activity.state.disabledReason === 'DELETED') throw notFound(field, `activity ${id} any more: it was deleted`)
  return activity
}

/** Whether the activity counts toward its owner's quotas: a paused one keeps its place. */
export const holdsAPlace = ({ state }: LockedActivity) => state.disabledReason === null || state.disabledUntil !== null
