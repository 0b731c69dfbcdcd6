import type { Caller } from '../../access/caller.js'
import { StorageQuota } from '../../access/storage-quota.js'
import type { Confirmation } from '../../db/entities/accounts.js'
import { newId } from '../../db/ids.js'
import { addNotification, labelOf, type UnitOfWork } from '../../engine/index.js'
import type { ConfirmedOperation } from '../../model/enums.js'
import { LIMITS } from '../../model/limits.js'
import { tooLarge } from '../../model/refusal.js'
import { roughSize } from '../../model/rough-size.js'
import { instant, quoted } from '../../model/text.js'
import { confirmationTable, pendingConfirmations, TIME_TO_ANSWER } from './read.js'

const VERBS: Record<ConfirmedOperation, string> = { RUN_NOW: 'run', DELETE: 'delete', RETRY: 'retry a run of' }

/** Asks an agent's user, unless the same request still waits. The caller is the agent, and holds the activity's lock. */
export async function requestConfirmation(
  uow: UnitOfWork,
  caller: Caller,
  activityId: string,
  revision: number,
  operation: ConfirmedOperation,
  {
    input = null,
    idempotencyKey = null,
    retryOf = null,
  }: Partial<Pick<Confirmation, 'input' | 'idempotencyKey' | 'retryOf'>> = {},
): Promise<Confirmation> {
  const { tx, now } = uow
  const pending = await pendingConfirmations({ sql: tx, now }, caller)
  if (operation !== 'RUN_NOW' || idempotencyKey !== null) {
    const same = pending.find(
      (each) =>
        each.activityId === activityId &&
        each.operation === operation &&
        each.idempotencyKey === idempotencyKey &&
        each.retryOf === retryOf,
    )
    if (same) return same
  }
  if (pending.length >= LIMITS.pendingConfirmationsPerAgent) {
    throw tooLarge(
      [],
      `${pending.length} of this agent's requests wait for an answer, and the limit is ${LIMITS.pendingConfirmationsPerAgent}. Ask again when some are answered or have expired.`,
    )
  }
  const confirmation: Confirmation = {
    id: newId(now),
    operation,
    activityId,
    revision,
    username: caller.username,
    agentId: caller.agentId!,
    conversationId: caller.conversationId,
    input,
    idempotencyKey,
    retryOf,
    status: 'PENDING',
    runId: null,
    expiresAt: now + TIME_TO_ANSWER,
  }
  StorageQuota.of(uow, caller.username)?.charge(roughSize(input))
  confirmationTable.insert(tx, [confirmation])
  await notifyUser(uow, confirmation)
  return confirmation
}

async function notifyUser(uow: UnitOfWork, { username, agentId, operation, activityId, expiresAt }: Confirmation) {
  const { publicUrl } = uow.runtime.settings
  const agent = (await uow.credentials.load([], [agentId])).agent(agentId)!
  const label = labelOf(uow.activities.get(activityId)!.definition, activityId)
  const message = {
    title: `The agent ${quoted(agent.name)} asks to ${VERBS[operation]} ${label}`,
    message: `Approve or deny it by ${instant(expiresAt)}, under Confirmations in the dashboard.`,
    url: publicUrl && `${publicUrl}/confirmations`,
  }
  addNotification(uow, { usernames: [username] }, message, null)
}
