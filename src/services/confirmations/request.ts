import type { Caller } from '../../access/caller.js'
import { StorageQuota } from '../../access/storage-quota.js'
import type { Confirmation } from '../../db/entities/accounts.js'
import { newId } from '../../db/ids.js'
import type { UnitOfWork } from '../../engine/index.js'
import type { ConfirmedOperation } from '../../model/enums.js'
import { LIMITS } from '../../model/limits.js'
import { tooLarge } from '../../model/refusal.js'
import { roughSize } from '../../model/rough-size.js'
import { confirmationTable, pendingConfirmations, TIME_TO_ANSWER } from './read.js'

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
  return confirmation
}
