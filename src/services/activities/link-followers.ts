// Saving an `after`: its key becomes an id, and the rights to that source and the chain above it are checked.
import type { Caller } from '../../access/caller.js'
import { readOwnerships } from '../../access/ownerships.js'
import { type Ownership, sees } from '../../access/visibility.js'
import { advisoryKey } from '../../db/advisory-lock.js'
import { select } from '../../db/select.js'
import type { LockedActivity, UnitOfWork } from '../../engine/index.js'
import { type After, type Definition, ownerOf } from '../../model/definition.js'
import { conflict, forbidden, invalid, notFound } from '../../model/refusal.js'
import { quoted } from '../../model/text.js'
import { seesSource } from '../../triggers/run-ends.js'
import { AFTER_KEY, triggerColumnsOf } from '../../triggers/trigger-columns.js'
import { reachSql } from './reach.js'
import { mayDirect } from './read-definition.js'

/** A draft with its definition, or a stored activity with its next one. `field` is where the input has it. */
export interface Saving {
  activity: LockedActivity
  definition: Definition
  caller: Caller
  field: string[]
}

type Follower = Saving & { after: After }

const keyField = ({ field }: Saving) => [...field, 'schedule', 'after', 'key']
const storedOf = ({ activity }: Saving) => (activity.saved ? activity.definition : undefined)

const ABOVE = `with recursive above(id, source_id) as (
    select null::uuid, unnest($1::uuid[])
    union select a.* from above, lateral (
      select id, substr(event_key, ${AFTER_KEY.length + 1})::uuid from activity
      where id = above.source_id and schedule_kind = 'AFTER' and deleted_at is null offset 0) a
  ) select id, source_id as "sourceId" from above where id is not null`

/** Gives each follower's definition its source's id. All that one call saves is in `savings`, since any may be a source. */
export async function linkFollowers(uow: UnitOfWork, savings: Saving[]): Promise<void> {
  const followers = savings.flatMap((saving) => {
    const after = saving.definition.schedule
    return after.kind === 'AFTER' ? { ...saving, after } : []
  })
  if (followers.length === 0) return
  for (const follower of followers) {
    // Whoever may not direct it has saved its schedule back unchanged.
    if (follower.after === storedOf(follower)?.schedule || !mayDirect(follower.caller, follower.definition)) continue
    follower.after.sourceId = await findSource(uow, follower, savings)
    if (!storedOf(follower)) Object.assign(follower.activity.row!, triggerColumnsOf(follower.definition))
  }
  const changed = followers.filter((follower) => {
    const { schedule, runAs } = storedOf(follower) ?? {}
    return JSON.stringify(schedule) !== JSON.stringify(follower.after) || runAs !== follower.definition.runAs
  })
  if (changed.length === 0) return
  await markSources(uow, changed, savings)
  await checkCycles(uow, changed, savings)
}

/** The source stays while it exists. Else the key is looked up as apply does it, among its creator's own first. */
async function findSource({ tx }: UnitOfWork, follower: Follower, savings: Saving[]): Promise<string> {
  const { after, caller } = follower
  const { nodePath, createdBy } = follower.definition
  const stored = await select<{ id: string; createdBy: string }>(
    tx,
    (bind) => `select id, created_by as "createdBy" from activity a
      where node_path = ${bind(nodePath)} and key = ${bind(after.key)} and deleted_at is null and (id::text = ${bind(after.sourceId)}
        or ${caller.isAdmin ? `created_by = ${bind(createdBy)} or ` : ''}${reachSql(caller, bind)})`,
  )
  if (stored.some(({ id }) => id === after.sourceId)) return after.sourceId
  const drafts = savings
    .filter(({ definition }) => definition.key === after.key && definition.nodePath === nodePath)
    .filter((other) => !storedOf(other) && (other.caller === caller || other.definition.createdBy === createdBy))
    .map(({ activity, definition }) => ({ id: activity.id, createdBy: definition.createdBy }))
  const all = [...stored, ...drafts]
  const own = all.filter((each) => each.createdBy === createdBy)
  const [first, second] = own.length > 0 ? own : all
  if (second)
    throw conflict(
      keyField(follower),
      `Two of the activities that you manage have this key: ${first!.id} and ${second.id}. Delete one.`,
    )
  // One whose source has been deleted can still be saved back.
  if (first || after.sourceId) return first?.id ?? after.sourceId
  throw unknownKey(follower)
}

const unknownKey = (follower: Follower) =>
  notFound(
    keyField(follower),
    `activity with the key ${quoted(follower.after.key)} in ${follower.definition.nodePath} that you manage. Create it first, or correct the key`,
  )

/** Under the source's lock, so that the end of its run, and its deletion, come either before or after. */
async function markSources(uow: UnitOfWork, followers: Follower[], savings: Saving[]): Promise<void> {
  const saved = new Map(savings.map((saving) => [saving.activity.id, saving]))
  const ids = followers.map(({ after }) => after.sourceId)
  await uow.lockActivities(ids.filter((id) => !saved.has(id)))
  const ownerships = await readOwnerships(uow.tx, ids)
  await uow.credentials.loadOwners(followers.map(({ definition }) => definition))
  for (const follower of followers) {
    const { after, definition, caller } = follower
    const saving = saved.get(after.sourceId)
    const source = saving?.activity ?? uow.activities.get(after.sourceId)
    if (!source || source.state.disabledReason === 'DELETED') throw unknownKey(follower)
    const { createdBy, ownedBy, agentId } = saving?.definition ?? source.definition
    const grantees = ownerships.get(source.id)?.grantees ?? [agentId ?? [], saving!.caller.agentId ?? []].flat()
    const ownership: Ownership = { createdBy, ownedBy, grantees }
    if (!sees(caller, ownership)) throw unknownKey(follower)
    if (!seesSource(uow.credentials, definition, ownership)) {
      const cure = definition.agentId ? 'Grant the agent READ on it.' : "Set its ownedBy to one of that user's groups."
      throw forbidden(
        keyField(follower),
        `It would run as ${ownerOf(definition)}${definition.agentId ? "'s agent" : ''}, who does not see ${quoted(after.key)}. ${cure}`,
      )
    }
    source.state.isFollowed = true
  }
}

async function checkCycles({ tx }: UnitOfWork, followers: Follower[], savings: Saving[]): Promise<void> {
  // Two edits far apart in a chain can close a cycle between them.
  await tx.query(`select pg_advisory_xact_lock(${advisoryKey("'chains'")})`)
  const sourceIds = savings.flatMap(({ definition: { schedule } }) =>
    schedule.kind === 'AFTER' ? schedule.sourceId : [],
  )
  const stored = await tx.query<{ id: string; sourceId: string }>(ABOVE, [sourceIds])
  const links = new Map(stored.map(({ id, sourceId }) => [id, sourceId]))
  for (const {
    activity,
    definition: { schedule },
  } of savings) {
    if (schedule.kind === 'AFTER') links.set(activity.id, schedule.sourceId)
    else links.delete(activity.id)
  }
  for (const follower of followers) {
    const above = new Set<string>()
    for (let id = links.get(follower.activity.id); id && !above.has(id); id = links.get(id)) above.add(id)
    if (!above.has(follower.activity.id)) continue
    const own = quoted(follower.definition.key!)
    const through = above.size > 2 ? `, through ${above.size - 2} more,` : ''
    const cycle = above.size === 1 ? 'itself' : `${quoted(follower.after.key)}, which${through} follows ${own}`
    throw invalid(
      keyField(follower),
      `That is a cycle: ${own} would follow ${cycle}. Give one of them another schedule.`,
    )
  }
}
