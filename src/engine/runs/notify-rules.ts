// Who hears of a run: the log always, and people and endpoints by the activity's notify rules.
// People get `notifications.ts`, and endpoints `notices.ts`.
import type { Definition } from '../../model/definition.js'
import type { AlertKind, RunEventType, RunStatus } from '../../model/enums.js'
import type { Message } from '../../model/outcome.js'
import { openAlert } from '../alerts/open-resolve.js'
import type { LockedActivity } from '../unit-of-work/locked-activity.js'
import type { OpenRun } from '../unit-of-work/open-run.js'
import type { Audience, UnitOfWork } from '../unit-of-work/unit-of-work.js'
import { addNotification } from './notifications.js'
import { ALERT_PHRASES, labelOf, phraseOf } from './wording.js'

function messageOf({ row, definition }: OpenRun, type: RunEventType | RunStatus): Message {
  return { title: `${labelOf(definition, row.activityId)} ${phraseOf(row, type)}`, message: row.message ?? undefined }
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

/** Without notify rules, its people hear of these alerts too. They have heard of the others as runs ended. */
export function tellOfAlert(
  uow: UnitOfWork,
  { id, definition }: LockedActivity,
  kind: Extract<AlertKind, 'OVERDUE' | 'NO_WORKER'>,
  { message, runId }: { message: string; runId: string | null },
): void {
  if (definition.notify) return
  const title = `${labelOf(definition, id)} ${ALERT_PHRASES[kind].opened}`
  addNotification(uow, peopleOf(definition), { title, message }, runId)
}

export function tellOfDisabling(uow: UnitOfWork, activity: LockedActivity, because: string): void {
  const { id, state, definition } = activity
  const message = `${because}. Mend the cause, then enable it again.`
  openAlert(uow, activity, 'DISABLED', { message, runId: state.lastRunId })
  if (definition.notify?.length === 0) return
  const title = `${labelOf(definition, id)} ${ALERT_PHRASES.DISABLED.opened}`
  addNotification(uow, peopleOf(definition), { title, message }, state.lastRunId)
}
