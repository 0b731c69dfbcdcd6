import type { Caller } from '../../access/caller.js'
import { seesSql } from '../../access/visibility.js'
import { tables } from '../../db/bulk/tables.js'
import type { Activity } from '../../db/entities/activity.js'
import { select } from '../../db/select.js'
import type { LockedActivity, UnitOfWork } from '../../engine/index.js'
import { forbidden, notFound } from '../../model/refusal.js'
import { readId } from '../ids.js'

/** Locks those of the activities that the caller sees, with their rows. An agent needs WRITE on each. */
export async function openActivities(
  uow: UnitOfWork,
  caller: Caller,
  ids: string[],
  field: string[],
): Promise<LockedActivity[]> {
  if (ids.length === 0) return []
  await uow.lockActivities(ids)
  // Read after the lock, so that a change of owner or grant cannot slip between.
  const rows = await select<Activity & { access: string | null }>(
    uow.tx,
    (bind) =>
      `select ${tables.activity.select('a')},
         (select access from agent_grant where activity_id = a.id and agent_id = ${bind(caller.agentId)}) as access
       from activity a where a.id = any(${bind(ids)}::uuid[]) and ${seesSql(caller, 'a', bind)} order by a.id`,
  )
  return rows.map(({ access, ...row }) => {
    if (access === 'READ') throw forbidden(field, 'This agent may only read the activity. Its user can grant it WRITE.')
    return Object.assign(uow.activities.get(row.id)!, { row })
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
