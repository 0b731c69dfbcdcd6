import type { Caller } from '../../access/caller.js'
import { advisoryKey } from '../../db/advisory-lock.js'
import { binaryArray } from '../../db/bulk/binary-array.js'
import { Activity } from '../../db/entities/activity.js'
import { selectList } from '../../db/entities/column.js'
import { type Bind, select } from '../../db/select.js'
import { type LockedActivity, settleBeforeEdit, type UnitOfWork } from '../../engine/index.js'
import type { Definition } from '../../model/definition.js'
import type { AppliedChangeKind } from '../../model/enums.js'
import type { CreateActivityInput, Optional } from '../../model/inputs.js'
import { LIMITS } from '../../model/limits.js'
import { conflict, invalid, within } from '../../model/refusal.js'
import { normalKey, quoted, readKey, readList, storable } from '../../model/text.js'
import type { App } from '../app.js'
import {
  applyCatalog,
  applyOwnSchedules,
  type CatalogChange,
  type CatalogInput,
  changesACalendar,
  hasCatalog,
  prepareCatalog,
} from '../catalog/apply-catalog.js'
import { afterCalendarChange } from '../catalog/save-calendar.js'
import { mutateOrDryRun } from '../dry-run.js'
import { inTurn } from '../in-turn.js'
import { guarded, mutate } from '../mutate.js'
import { checkEnvelopes } from '../quotas/check-envelopes.js'
import { isKeyTaken } from './create.js'
import { createdForOf, Creators, needsNewUser } from './creators.js'
import { retireAll } from './delete.js'
import { checkNotForgotten, isSameWork, remember } from './done.js'
import { checkUnfollowed } from './followers.js'
import { linkFollowers } from './link-followers.js'
import { loadNamed } from './load-named.js'
import { holdsAPlace, openActivities } from './open.js'
import { managedSql, reachSql } from './reach.js'
import { prunedSql, type Pruning, type PruningInput, readPruning } from './pruning.js'
import { identityOf, nodePathOf, readDefinition, readNewDefinition, setOf } from './read-definition.js'
import { readActivities } from './read.js'
import { addActivity, changedFields, draftActivity, revise } from './save.js'
import { maySearchLong, searchAhead } from './search-ahead.js'
import { switchOff, switchOn } from './set-enabled.js'

type ApplyInput = { activities: CreateActivityInput[] } & CatalogInput &
  PruningInput &
  Optional<{ set: string; dryRun: boolean }>

export interface Applied {
  changes: AppliedChange[]
  catalogChanges: CatalogChange[]
}

export interface AppliedChange {
  nodePath: string
  key: string
  kind: AppliedChangeKind
  fields: string[]
  id: string | null
}

interface Wanted {
  input: CreateActivityInput
  field: string[]
  nodePath: string
  key: string
  /** The other user among whose activities the key is looked up. */
  createdFor: string | null
}

type KeyPart = 'nodePath' | 'key' | 'createdFor'
type Keyed = Pick<Activity, 'id' | 'nodePath' | 'createdBy'> & { key: string }

const OPERATION = 'applyScheduledActivities'

const nameOf = ({ nodePath, key, createdFor }: Pick<Wanted, KeyPart>) => JSON.stringify([nodePath, key, createdFor])

/** The name under which the list has this activity, or would have it. */
function listedName(wanted: Map<string, Wanted>, { nodePath, key, createdBy }: Keyed): string {
  const forItsUser = nameOf({ nodePath, key, createdFor: createdBy })
  return wanted.has(forItsUser) ? forItsUser : nameOf({ nodePath, key, createdFor: null })
}

const keysIn = ({ activities, pruneKeys }: ApplyInput) =>
  [...activities.flatMap(({ key }) => key ?? []), ...(pruneKeys ?? [])].map((key) => storable(normalKey(key)))

export async function applyActivities(app: App, caller: Caller, { input }: { input: ApplyInput }): Promise<Applied> {
  const changesConfig = caller.isAdmin && (hasCatalog(input) || (await needsNewUser(app, caller, input.activities)))
  const mutation = { operation: OPERATION, changesConfig }
  // Only an admin's apply reaches what an application has scheduled.
  if (caller.isAdmin) await app.storedCalls.catchUp(keysIn(input))
  const calendars = await guarded(app, caller, mutation, async () => {
    if (input.activities.some(maySearchLong)) await searchAllAhead(app, caller, input)
    return prepareCatalog(app, caller, input)
  })
  try {
    const applied = await mutateOrDryRun(app, caller, { ...mutation, dryRun: input.dryRun }, async (uow, audit) => {
      const catalogChanges = await applyCatalog(uow, caller, input, calendars)
      const changes = await apply(uow, caller, input)
      await applyOwnSchedules(uow, caller, input, catalogChanges)
      const idsOf = (kind: AppliedChangeKind) => changes.filter((change) => change.kind === kind).map(({ id }) => id)
      const catalog = catalogChanges.flatMap(({ warnings, ...change }) => (change.kind === 'UNCHANGED' ? [] : change))
      audit.changes = {
        created: idsOf('CREATED'),
        updated: idsOf('UPDATED'),
        deleted: idsOf('DELETED'),
        ...(catalog.length > 0 && { catalog }),
      }
      return { changes, catalogChanges }
    })
    if (input.dryRun) {
      const changes = applied.changes.map((change) => (change.kind === 'CREATED' ? { ...change, id: null } : change))
      return await mutate(app, caller, mutation, (_uow, audit) => {
        audit.changes = { dryRun: true }
        return { ...applied, changes }
      })
    }
    if (changesACalendar(applied.catalogChanges)) await afterCalendarChange(app)
    return applied
  } catch (error) {
    if (!isKeyTaken(error)) throw error
    const refusal = conflict(['input', 'activities'], 'One of the keys was taken while this was applied. Apply again.')
    return guarded(app, caller, mutation, () => Promise.reject(refusal))
  }
}

function readWanted(caller: Caller, { activities, ...list }: ApplyInput): Map<string, Wanted> {
  const wanted = new Map<string, Wanted>()
  const listSet = within(['input'], () => setOf(list))
  const read = (input: CreateActivityInput, field: string[]) => {
    if (input.key == null) throw invalid([...field, 'key'], 'Apply finds an activity by its key. Give it one.')
    const each = {
      // A spread would give each copy a shape of its own, which makes every read of it slow.
      input: Object.assign({}, input, { set: within(field, () => setOf(input)) ?? listSet }),
      field,
      nodePath: within(field, () => nodePathOf(input)),
      key: readKey(input.key, [...field, 'key']),
      createdFor: createdForOf(caller, input, field),
    }
    const name = nameOf(each)
    if (wanted.has(name))
      throw invalid(
        [...field, 'key'],
        `The key ${quoted(each.key)} is in the list twice for ${each.nodePath}. Keep one.`,
      )
    wanted.set(name, each)
  }
  readList(activities, ['input', 'activities'], read, LIMITS.appliedActivities)
  return wanted
}

const KEYED = selectList(Activity, 'id', 'nodePath', 'key', 'createdBy')

function keysSql(wanted: Wanted[], bind: Bind): string {
  const valuesOf = (name: KeyPart) => wanted.map((each) => each[name])
  const column = (name: KeyPart) => `${bind(binaryArray('text', valuesOf(name)))}::text[]`
  return `unnest(${column('nodePath')}, ${column('key')}, ${column('createdFor')}) w(path, key, creator)`
}

function doneSql(caller: Caller, wanted: Wanted[], bind: Bind): string {
  return `select a.* from ${keysSql(wanted, bind)} cross join lateral (
    select ${KEYED} from activity a where a.node_path = w.path and a.key = w.key and a.remembered_at is not null
      and coalesce(a.created_by = w.creator, ${managedSql(caller, bind)}) order by a.id desc limit 1) a`
}

function listedSql(caller: Caller, wanted: Wanted[], bind: Bind): string {
  return `select a.* from ${keysSql(wanted, bind)} cross join lateral (
    select ${KEYED} from activity a where a.node_path = w.path and a.key = w.key and a.deleted_at is null
      and coalesce(a.created_by = w.creator, ${reachSql(caller, bind)}) offset 0) a`
}

async function searchAllAhead(app: App, caller: Caller, input: ApplyInput): Promise<void> {
  const listed = readWanted(caller, input)
  const wanted = [...listed.values()].filter(({ input }) => maySearchLong(input))
  const found = await select<Keyed>(app.db, (bind) => listedSql(caller, wanted, bind))
  const views = await readActivities(
    app,
    caller,
    found.map(({ id }) => id),
  )
  const stored = new Map(found.map((keyed, index) => [listedName(listed, keyed), views[index]?.definition]))
  for (const each of wanted) if (!(await searchAhead(app, each.input, stored.get(nameOf(each))))) return
}

async function findStored(
  uow: UnitOfWork,
  caller: Caller,
  wanted: Wanted[],
  pruning: Pruning | null,
  withDone: boolean,
): Promise<Keyed[]> {
  const places = new Set(
    wanted.flatMap(({ nodePath, input: { set } }) => (set == null ? nodePath : [nodePath, `set ${set}`])),
  )
  for (const set of pruning?.sets ?? []) places.add(pruning!.nodePath ?? `set ${set}`)
  // Two applies to one node or set take turns, so that neither misses what the other creates.
  uow.tx.defer({
    name: 'lock-applies',
    text: `select pg_advisory_xact_lock(${advisoryKey("'apply ' || place")}) from unnest($1::text[]) place`,
    values: [[...places].sort()],
  })
  return select<Keyed>(uow.tx, (bind) => {
    const listed = listedSql(caller, wanted, bind) + (withDone ? ` union ${doneSql(caller, wanted, bind)}` : '')
    return pruning
      ? `${listed} union select ${KEYED} from activity a where ${prunedSql(pruning, bind)} and ${reachSql(caller, bind)}`
      : listed
  })
}

/** `repeatsDone` is for an application's calls, which ask for work where a list declares it. */
export async function apply(
  uow: UnitOfWork,
  caller: Caller,
  input: ApplyInput,
  { repeatsDone = false } = {},
): Promise<AppliedChange[]> {
  const wanted = readWanted(caller, input)
  const sets = (wanted.size > 0 ? [...wanted.values()].map((each) => each.input) : [input]).map(
    (each) => within(['input'], () => setOf(each)) ?? null,
  )
  const pruning = readPruning(uow.configCache, caller, input, [...new Set(sets)])
  const found = await findStored(uow, caller, [...wanted.values()], pruning, !repeatsDone)
  const ids = found.map(({ id }) => id)
  const opened = await openActivities(uow, caller, ids, ['input', 'activities'])
  const stored = new Map<string, LockedActivity>()
  const unwanted: LockedActivity[] = []
  for (const activity of opened.filter(({ state }) => state.disabledReason !== 'DELETED')) {
    const name = listedName(wanted, activity.row as Keyed)
    if (!wanted.has(name)) {
      unwanted.push(activity)
      continue
    }
    if (stored.has(name)) {
      const message = `Two of the activities that you manage have this key: ${stored.get(name)!.id} and ${activity.id}. Delete one.`
      throw conflict([...wanted.get(name)!.field, 'key'], message)
    }
    stored.set(name, activity)
  }
  const done = opened.filter(({ row }) => row!.rememberedAt !== null).sort((a, b) => (a.id < b.id ? -1 : 1))
  const doneByName = new Map(done.map((activity) => [listedName(wanted, activity.row as Keyed), activity]))
  // Pruned first, so that the quotas have room for what takes their place.
  await retireAll(uow, unwanted, caller.username)
  const pruned = unwanted.map(({ id, definition: { nodePath, key } }): AppliedChange => ({
    id,
    nodePath,
    key: key!,
    kind: 'DELETED',
    fields: [],
  }))
  const listed = await replace(uow, caller, wanted, stored, repeatsDone ? null : doneByName)
  // Last, since the list may have given their followers other schedules.
  await checkUnfollowed(uow, caller, unwanted, ['input', 'activities'])
  return [...listed, ...pruned]
}

async function replace(
  uow: UnitOfWork,
  caller: Caller,
  wanted: Map<string, Wanted>,
  stored: Map<string, LockedActivity>,
  done: Map<string, LockedActivity> | null,
): Promise<AppliedChange[]> {
  await loadNamed(
    uow,
    caller,
    [...wanted.values()].map(({ input }) => input),
    [...stored.values()].map(({ definition }) => definition),
  )
  const creators = new Creators(uow, caller, OPERATION)
  const { username } = caller
  const plan = (name: string, { input, field, nodePath, key }: Wanted, creator: Caller) =>
    within(field, () => {
      const reading = { configCache: uow.configCache, credentials: uow.credentials, caller: creator, now: uow.now }
      const existing = stored.get(name)
      const planned = (activity: LockedActivity, definition: Definition, kind: AppliedChangeKind) => {
        const change: AppliedChange = { nodePath, key, id: activity.id, kind, fields: [] }
        return { activity, definition, field, change, creator, isNew: kind === 'CREATED', enabled: input.enabled }
      }
      if (existing) {
        const { definition } = existing
        if ((input.agentId ?? definition.agentId) !== definition.agentId) {
          throw invalid(['agentId'], 'An activity stays bound as it was created. Delete it, and create it again.')
        }
        const identity = identityOf({ ...definition, set: setOf(input) })
        return planned(existing, readDefinition(reading, input, identity, definition), 'UNCHANGED')
      }
      const definition = readNewDefinition(reading, input)
      const before = done?.get(name)
      if (before && isSameWork(before.definition, definition)) return planned(before, definition, 'UNCHANGED')
      const enabled = input.enabled ?? true
      if (done && enabled) checkNotForgotten(uow, definition)
      return planned(draftActivity(uow, definition, enabled), definition, 'CREATED')
    })
  const all = []
  // In turns, since there may be a thousand, and the day may have changed since their rules were searched.
  for (const [name, each] of wanted) {
    const creator = await creators.of(each.input, each.field)
    all.push(await inTurn(() => plan(name, each, creator)))
  }
  const isDone = ({ state }: LockedActivity) => state.disabledReason === 'DELETED'
  await remember(uow, all.map(({ activity }) => activity).filter(isDone))
  const plans = all.filter(({ activity }) => !isDone(activity))
  await linkFollowers(
    uow,
    plans.map(({ activity, definition, field, creator }) => ({ activity, definition, field, caller: creator })),
  )
  const existing = plans.filter(({ isNew }) => !isNew)
  for (const { activity, definition, change } of existing)
    change.fields = changedFields(activity.definition, definition)
  await settleBeforeEdit(
    uow,
    existing.map(({ activity }) => activity),
  )
  await revise(
    uow,
    caller,
    existing.filter(({ change }) => change.fields.length > 0),
  )
  for (const { activity, change, enabled } of existing) {
    const isOn = activity.state.disabledReason === null
    const switched =
      enabled != null &&
      enabled !== isOn &&
      (enabled ? switchOn(uow, activity, username) : switchOff(uow, activity, { username }))
    if (switched) change.fields.push('enabled')
    change.kind = change.fields.length > 0 ? 'UPDATED' : 'UNCHANGED'
  }
  const touched = plans.filter(({ change }) => change.kind !== 'UNCHANGED').map(({ activity }) => activity)
  await checkEnvelopes(uow, touched.filter(holdsAPlace))
  for (const { activity, isNew } of plans) if (isNew) addActivity(uow, caller, activity)
  for (const { activity, change, creator } of plans) if (change.kind !== 'UNCHANGED') creators.charge(creator, activity)
  return all.map(({ change }) => change)
}
