// Who hears of a run: the log always, and people and endpoints by the activity's notify rules.
import type { Rules } from '../../db/config-cache.js'
import { newId } from '../../db/ids.js'
import type { Definition } from '../../model/definition.js'
import type { RunEventType, RunStatus } from '../../model/enums.js'
import type { Message } from '../../model/outcome.js'
import type { LockedActivity } from '../unit-of-work/locked-activity.js'
import type { OpenRun } from '../unit-of-work/open-run.js'
import type { Ledger } from '../unit-of-work/unit-of-work.js'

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

const directories = new WeakMap<Rules, { version: number; members: Map<string, string[]> }>()

function membersOf(rules: Rules, group: string): string[] {
  let directory = directories.get(rules)
  if (directory?.version !== rules.version)
    directories.set(rules, (directory = { version: rules.version, members: new Map() }))
  let members = directory.members.get(group)
  if (!members) {
    members = [...rules.users.values()].filter((user) => user.groups.includes(group)).map((user) => user.username)
    directory.members.set(group, members)
  }
  return members
}

/** The owning group, or else the creator. */
function peopleOf(rules: Rules, { ownedBy, createdBy }: Definition): string[] {
  const members = ownedBy === undefined ? [] : membersOf(rules, ownedBy)
  return members.length > 0 ? members : [createdBy]
}

export function addNotification(
  ledger: Ledger,
  usernames: Iterable<string>,
  { title, message, url }: Message,
  runId: string | null,
): void {
  const { now, events } = ledger
  for (const username of new Set(usernames)) {
    if (ledger.rules.users.get(username)?.disabled !== false) continue
    const id = newId(now)
    // Its place among this transaction's events. The commit adds the log's position.
    const position = ledger.append.size + events.push(['notification', id, username])
    ledger.added.notifications.push({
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

export function announceRun(ledger: Ledger, run: OpenRun, type: RunEventType, at: number): void {
  ledger.logRun(run, type, at)
  const rules = run.row.parentId === null && run.definition.notify?.filter((rule) => rule.on.includes(type))
  if (!rules || rules.length === 0) return
  const people = rules.flatMap(({ usernames = [], groups = [] }) => [
    ...usernames,
    ...groups.flatMap((group) => membersOf(ledger.rules, group)),
  ])
  addNotification(ledger, people, messageOf(run, type), run.row.id)
  for (const endpoint of new Set(rules.flatMap((rule) => rule.endpoint ?? [])))
    ledger.pending.notices.push({ run, type, endpoint })
}

/** Without notify rules, its people hear of a run that failed, timed out, was rejected, was missed or has no server: once for each streak. */
export function tellOfTrouble(ledger: Ledger, run: OpenRun): void {
  const { row, definition } = run
  const trouble = row.reason === 'MISSED' ? 'MISSED' : row.status
  const { state } = ledger.activityOf(run)
  if (definition.notify || trouble === 'SKIPPED' || trouble === state.lastTrouble) return
  state.lastTrouble = trouble
  addNotification(ledger, peopleOf(ledger.rules, definition), messageOf(run, row.status), row.id)
}

export function tellOfDisabling(ledger: Ledger, { id, state, definition }: LockedActivity, because: string): void {
  if (definition.notify?.length === 0) return
  const message = {
    title: `${labelOf(definition, id)} was disabled`,
    message: `${because}. Mend the cause, then enable it again.`,
  }
  addNotification(ledger, peopleOf(ledger.rules, definition), message, state.lastRunId)
}
