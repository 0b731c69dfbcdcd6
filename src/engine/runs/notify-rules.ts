// Who hears of a run: the log always, and people and endpoints by the activity's notify rules.
// People get `notifications.ts`, and endpoints `notices.ts`.
import type { Definition } from '../../model/definition.js'
import type { RunEventType, RunStatus } from '../../model/enums.js'
import type { Message } from '../../model/outcome.js'
import type { LockedActivity } from '../unit-of-work/locked-activity.js'
import type { OpenRun } from '../unit-of-work/open-run.js'
import type { Audience, UnitOfWork } from '../unit-of-work/unit-of-work.js'
import { addNotification } from './notifications.js'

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

/** The owning group, or else the creator. */
const peopleOf = ({ ownedBy, createdBy }: Definition): Audience => ({
  groups: ownedBy === undefined ? [] : [ownedBy],
  otherwise: createdBy,
})

export function announceRun(uow: UnitOfWork, run: OpenRun, type: RunEventType, at: number): void {
  uow.logRun(run, type, at)
  const rules = run.row.parentId === null && run.definition.notify?.filter((rule) => rule.on.includes(type))
  if (!rules || rules.length === 0) return
  const usernames = rules.flatMap((rule) => rule.usernames ?? [])
  const groups = rules.flatMap((rule) => rule.groups ?? [])
  addNotification(uow, { usernames, groups }, messageOf(run, type), run.row.id)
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
  addNotification(uow, peopleOf(definition), messageOf(run, row.status), row.id)
}

export function tellOfDisabling(uow: UnitOfWork, { id, state, definition }: LockedActivity, because: string): void {
  if (definition.notify?.length === 0) return
  const message = {
    title: `${labelOf(definition, id)} was disabled`,
    message: `${because}. Mend the cause, then enable it again.`,
  }
  addNotification(uow, peopleOf(definition), message, state.lastRunId)
}
