import type { Caller } from '../../access/caller.js'
import type { Confirmation } from '../../db/entities/accounts.js'
import { admit, type LockedActivity, prepareAdmission, type UnitOfWork } from '../../engine/index.js'
import { ownerOf } from '../../model/definition.js'
import type { Optional } from '../../model/inputs.js'
import { type Json, readDocument } from '../../model/json.js'
import { forbidden } from '../../model/refusal.js'
import { readName } from '../../model/text.js'
import { openActivity } from '../activities/open.js'
import { mayDirect } from '../activities/read-definition.js'
import type { App } from '../app.js'
import { requestConfirmation } from '../confirmations/request.js'
import { mutateActivity } from '../shared-commit.js'
import { summariesWhere } from './read.js'
import type { RunSummary } from './summary.js'

interface Request {
  input: Json
  idempotencyKey: string | null
}

function checkInputRights(caller: Caller, { definition }: LockedActivity, { input }: Request): void {
  if (input !== null && !mayDirect(caller, definition)) {
    throw forbidden(
      ['input'],
      `The activity runs as ${ownerOf(definition)}, so only that user or an admin supplies an input.`,
    )
  }
}

export async function fireNow(
  uow: UnitOfWork,
  caller: Caller,
  activity: LockedActivity,
  request: Request,
): Promise<{ run: RunSummary; deduplicated: boolean }> {
  const { input, idempotencyKey } = request
  checkInputRights(caller, activity, request)
  if (idempotencyKey !== null) {
    const text = summariesWhere(uow, 'activity_id = $1 and idempotency_key = $2')
    // One that shares this commit is not written yet.
    const unwritten = [...uow.runs.values()].find(
      ({ row }) => row.activityId === activity.id && row.idempotencyKey === idempotencyKey,
    )
    const [run] = unwritten ? [unwritten.row] : await uow.tx.query<RunSummary>(text, [activity.id, idempotencyKey])
    if (run) return { run, deduplicated: true }
  }
  await prepareAdmission(uow, [activity])
  const firing = {
    cause: 'MANUAL',
    scheduledAt: uow.now,
    input: input ?? undefined,
    idempotencyKey: idempotencyKey ?? undefined,
  } as const
  return { run: admit(uow, activity, firing).row, deduplicated: false }
}

export function runNow(
  app: App,
  caller: Caller,
  { id, input, idempotencyKey }: { id: string } & Optional<{ input: unknown; idempotencyKey: string }>,
): Promise<{ run: RunSummary | null; deduplicated: boolean; confirmation: Confirmation | null }> {
  return mutateActivity(app, caller, { operation: 'runNow', activityId: id }, async (uow, audit) => {
    const request = {
      input: readDocument(input, ['input']),
      idempotencyKey: idempotencyKey == null ? null : readName(idempotencyKey, ['idempotencyKey']),
    }
    const activity = await openActivity(uow, caller, id, ['id'])
    if (caller.agentId !== null) {
      checkInputRights(caller, activity, request)
      const confirmation = await requestConfirmation(
        uow,
        caller,
        activity.id,
        activity.state.revision,
        'RUN_NOW',
        request,
      )
      audit.changes = { confirmationId: confirmation.id }
      return { run: null, deduplicated: false, confirmation }
    }
    const { run, deduplicated } = await fireNow(uow, caller, activity, request)
    audit.changes = { runId: run.id, deduplicated }
    return { run, deduplicated, confirmation: null }
  })
}
