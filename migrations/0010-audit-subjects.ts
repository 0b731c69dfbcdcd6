import { ResumableMigration } from './resumable-migration.js'

/** What an audit entry is about, the key that makes its call safe to repeat, and indexes for the log's filters. */
export class AuditSubjects extends ResumableMigration {
  async up(): Promise<void> {
    await this.execute(
      'alter table audit_entry add column if not exists subject text, add column if not exists idempotency_key text',
    )
    const indexes = {
      audit_entry_subject: '(subject, id) where subject is not null',
      audit_entry_key: '(username, idempotency_key) where idempotency_key is not null',
      audit_entry_refused: '(id) where refused is not null',
      // Calls that come in floods pay for no index, and a search along the log soon meets them.
      audit_entry_operation: `(operation, id) where operation not in
        ('createScheduledActivity', 'runNow', 'publishEvent', 'claimRuns', 'heartbeatRun', 'finishRun', 'finishRuns')`,
    }
    for (const [name, definition] of Object.entries(indexes)) {
      await this.createIndexConcurrently(name, `audit_entry ${definition}`)
    }
  }
}
