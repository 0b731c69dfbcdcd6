import type { Caller } from '../access/caller.js'
import { permit } from '../access/permissions.js'
import type { AuditEntry } from '../db/entities/accounts.js'
import { isId, newId } from '../db/ids.js'
import { tables } from '../db/tables.js'
import type { Ledger } from '../engine/ledger.js'
import { transact } from '../engine/transact.js'
import { Refusal } from '../model/refusal.js'
import type { App } from './app.js'

export interface Mutation {
  /** The root field's name. */
  operation: string
  activityId?: string
  changesRules?: boolean
}

function auditEntry(now: number, caller: Caller, { operation, activityId }: Mutation): AuditEntry {
  const { username, agentId } = caller
  const subject = activityId !== undefined && isId(activityId) ? activityId : null
  return { id: newId(now), at: now, username, agentId, operation, activityId: subject, refused: null, changes: null }
}

/** Checks the caller's kind, and audits a refusal. `work` audits its own success, in its own commit. */
export async function guarded<T>(app: App, caller: Caller, mutation: Mutation, work: () => Promise<T>): Promise<T> {
  try {
    permit(caller, mutation.operation)
    return await work()
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    const entry = { ...auditEntry(app.clock.now(), caller, mutation), refused: error.code }
    await app.db.transaction(async (tx) => tables.audit.insert(tx, [entry]))
    throw error
  }
}

/** It may run again, so it has no effects outside the ledger. */
export type Work<T> = (ledger: Ledger, audit: AuditEntry) => Promise<T> | T

export function audited<T>(caller: Caller, mutation: Mutation, work: Work<T>): (ledger: Ledger) => Promise<T> {
  return async (ledger) => {
    const audit = auditEntry(ledger.now, caller, mutation)
    const result = await work(ledger, audit)
    ledger.added.audit.push(audit)
    return result
  }
}

/** One mutation: one transaction, with its audit entry. */
export const mutate = <T>(app: App, caller: Caller, mutation: Mutation, work: Work<T>): Promise<T> =>
  guarded(app, caller, mutation, () => transact(app, mutation, audited(caller, mutation, work)))
