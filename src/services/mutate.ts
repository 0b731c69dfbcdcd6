import type { Caller } from '../access/caller.js'
import { Credentials } from '../access/credentials.js'
import { permit } from '../access/permissions.js'
import { ROW_BYTES, StorageQuota } from '../access/storage-quota.js'
import { tables } from '../db/bulk/tables.js'
import type { AuditEntry } from '../db/entities/accounts.js'
import { isId, newId } from '../db/ids.js'
import { Meters } from '../db/meters.js'
import { transact, type UnitOfWork } from '../engine/index.js'
import { LIMITS } from '../model/limits.js'
import { Refusal } from '../model/refusal.js'
import { roughSize } from '../model/rough-size.js'
import { storable } from '../model/text.js'
import type { App } from './app.js'

export interface Mutation {
  /** The root field's name. */
  operation: string
  activityId?: string
  /** The user, code or path that it is about, as the caller gave it. */
  subject?: string | null
  changesConfig?: boolean
}

export function auditEntry(now: number, caller: Caller, { operation, activityId, subject }: Mutation): AuditEntry {
  return {
    id: newId(now),
    at: now,
    username: caller.username,
    agentId: caller.agentId,
    operation,
    activityId: activityId !== undefined && isId(activityId) ? activityId : null,
    subject: subject ? storable(subject.trim(), LIMITS.nameLength) : null,
    idempotencyKey: null,
    refused: null,
    changes: null,
  }
}

/** Checks the caller's kind, and audits a refusal. `work` audits its own success, in its own commit. */
export async function guarded<T>(app: App, caller: Caller, mutation: Mutation, work: () => Promise<T>): Promise<T> {
  try {
    permit(caller, mutation.operation)
    return await work()
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    await auditRefusal(app, { ...auditEntry(app.clock.now(), caller, mutation), refused: error.code })
    throw error
  }
}

/** An entry takes room too, so a user whose storage quota is used up gets no more. */
function auditRefusal({ db, configCache, credentialCache }: App, entry: AuditEntry): Promise<void> {
  return db.transaction(async (tx) => {
    const meters = new Meters()
    const credentials = await new Credentials(credentialCache, tx).load([entry.username])
    const quota = StorageQuota.of({ configCache, credentials, meters, now: entry.at }, entry.username)
    if (await quota?.refusalOf(tx, entry.operation)) return
    tables.audit.insert(tx, [entry])
    quota?.charge(ROW_BYTES)
    if (quota) tx.defer(meters.statement()!)
  })
}

/** About how many bytes the unit of work's new revisions and runs will take. */
function addedBytes({ added, runs }: UnitOfWork): number {
  let bytes = 0
  for (const revision of added.revisions) bytes += revision.bytes
  for (const { row, saved } of runs.values()) if (saved === null) bytes += ROW_BYTES + roughSize(row.given)
  return bytes
}

/** It may run again, so it has no effects outside the unit of work. */
export type Work<T> = (uow: UnitOfWork, audit: AuditEntry) => Promise<T> | T

export function audited<T>(caller: Caller, mutation: Mutation, work: Work<T>): (uow: UnitOfWork) => Promise<T> {
  return async (uow) => {
    const audit = auditEntry(uow.now, caller, mutation)
    await uow.credentials.load([caller.username])
    const quota = StorageQuota.of(uow, caller.username)
    const refusal = quota && (await quota.refusalOf(uow.tx, mutation.operation))
    if (refusal) throw refusal
    const before = quota ? addedBytes(uow) : 0
    const result = await work(uow, audit)
    quota?.charge(ROW_BYTES + roughSize(audit.changes) + addedBytes(uow) - before)
    uow.added.audit.push(audit)
    return result
  }
}

/** One mutation: one transaction, with its audit entry. */
export const mutate = <T>(app: App, caller: Caller, mutation: Mutation, work: Work<T>): Promise<T> =>
  guarded(app, caller, mutation, () => transact(app, mutation, audited(caller, mutation, work)))
