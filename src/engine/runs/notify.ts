// Who hears of a run: the log always, and people and endpoints by the activity's notify rules.
import type { ConfigCache } from '../../db/config-cache.js'
import { newId } from '../../db/ids.js'
import type { Definition } from '../../model/definition.js'
import type { RunEventType, RunStatus } from '../../model/enums.js'
import type { Message } from '../../model/outcome.js'
import type { LockedActivity } from '../unit-of-work/locked-activity.js'
import type { OpenRun } from '../unit-of-work/open-run.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'

const PHRASES: Partial<Record<RunEventType | RunStatus, string>> = {
  QUEUED: 'waits for its server',
  SKIPPED: 'was skipped',
  REJECTED: 'was rejected',
  RETRYING: 'will be retried',
  CANCELLING: 'is being cancelled',
  TIMED_OUT: 'timed out',
  CANCELLED: 'was cancelled',
}

const labelOf = (definition: Definition, id: string) => `"${definition.name ?? definition.key ?? id}"`

function messageOf({ row, definition }: OpenRun, type: RunEventType | RunStatus): Message {
  const phrase = row.reason === 'MISSED' ? 'was missed' : (PHRASES[type] ?? type.toLowerCase())
  return { title: `${labelOf(definition, row.activityId)} ${phrase}`, message: row.message ?? undefined }
}

const directories = new WeakMap<ConfigCache, { version: number; members: Map<string, string[]> }>()

function membersOf(configCache: ConfigCache, group: string): string[] {
  let directory = directories.get(configCache)
  if (directory?.version !== configCache.version)
    directories.set(configCache, (directory = { version: configCache.version, members: new Map() }))
  let members = directory.members.get(group)
  if (!members) {
    members = [...configCache.users.values()].filter((user) => user.groups.includes(group)).map((user) => user.username)
    directory.members.set(group, members)
  }
  return members
}

/** The owning group, or else the creator. */
function peopleOf(configCache: ConfigCache, { ownedBy, createdBy }: Definition): string[] {
  const members = ownedBy === undefined ? [] : membersOf(configCache, ownedBy)
  return members.length > 0 ? members : [createdBy]
}

export function addNotification(
  uow: UnitOfWork,
  usernames: Iterable<string>,
  { title, message, url }: Message,
  runId: string | null,
): void {
  const { now, events } = uow
  for (const username of new Set(usernames)) {
    if (uow.configCache.users.get(username)?.disabled !== false) continue
    const id = newId(now)
    // Its place among this transaction's events. The commit adds the log's position.
    const position = uow.append.size + events.push(['notification', id, username])
    uow.added.notifications.push({
      id,
      username,
      position,
      title,
      message: message ?? null,
      url: url ?? null,
      runId,
      createdAt: now,
    })
  }
}

export function announceRun(uow: UnitOfWork, run: OpenRun, type: RunEventType, at: number): void {
  uow.logRun(run, type, at)
  const rules = run.row.parentId === null && run.definition.notify?.filter((rule) => rule.on.includes(type))
  if (!rules || rules.length === 0) return
  const people = rules.flatMap(({ usernames = [], groups = [] }) => [
    ...usernames,
    ...groups.flatMap((group) => membersOf(uow.configCache, group)),
  ])
  addNotification(uow, people, messageOf(run, type), run.row.id)
  for (const endpoint of new Set(rules.flatMap((rule) => rule.endpoint ?? [])))
    uow.pending.notices.push({ run, type, endpoint })
}

/** Without notify rules, its people hear of a run that failed, timed out, was rejected, was missed or has no server: once for each streak. */
export function tellOfTrouble(uow: UnitOfWork, run: OpenRun): void {
  const { row, definition } = run
  const trouble = row.reason === 'MISSED' ? 'MISSED' : row.status
  const { state } = uow.activityOf(run)
  if (definition.notify || trouble === 'SKIPPED' || trouble === state.lastTrouble) return
  state.lastTrouble = trouble
  addNotification(uow, peopleOf(uow.configCache, definition), messageOf(run, row.status), row.id)
}

export function tellOfDisabling(uow: UnitOfWork, { id, state, definition }: LockedActivity, because: string): void {
  if (definition.notify?.length === 0) return
  const message = {
    title: `${labelOf(definition, id)} was disabled`,
    message: `${because}. Mend the cause, then enable it again.`,
  }
  addNotification(uow, peopleOf(uow.configCache, definition), message, state.lastRunId)
}
