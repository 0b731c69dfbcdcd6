import { AuditEntry } from '../../db/entities/accounts.js'
import type { UnitOfWork } from '../../engine/index.js'
import { readName } from '../../model/text.js'

/**
 * Files this call under its key, and gives the latest earlier call of the same caller and operation that has it. The
 * audit log is the record of keys, so they last as long as it does.
 */
export async function earlierCall(
  { tx, added }: UnitOfWork,
  audit: AuditEntry,
  given: string | null | undefined,
): Promise<AuditEntry | null> {
  if (given == null) return null
  const { username, agentId, operation } = audit
  const idempotencyKey = (audit.idempotencyKey = readName(given, ['idempotencyKey']))
  // The first call may still be committing, on another server.
  await tx.query('select pg_advisory_xact_lock(hashtextextended($1, 0))', [`call ${username} ${idempotencyKey}`])
  const same = { username, agentId, operation, idempotencyKey }
  // Or it may share this commit.
  const unwritten = added.audit.findLast((entry) =>
    Object.entries(same).every(([field, value]) => entry[field as keyof typeof same] === value),
  )
  return unwritten ?? tx.em.findOne(AuditEntry, same, { orderBy: { id: 'desc' } })
}
