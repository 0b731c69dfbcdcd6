import { ResumableMigration } from './resumable-migration.js'

const LINEAGE = 'add column if not exists retry_of uuid, add column if not exists lineage json'

// Servers' statements wait behind one that waits for its table, so this soon gives way.
const COLUMNS = `
set local lock_timeout = '500ms';
alter table active_run ${LINEAGE};
alter table run_history ${LINEAGE};
alter table confirmation add column if not exists retry_of uuid;
`

const INDEXES = {
  active_run_retry: 'active_run (retry_of) where retry_of is not null',
  run_history_retry: 'run_history (retry_of) where retry_of is not null',
  run_history_commit: "run_history (activity_id, id) where commit_sha is not null and status = 'SUCCEEDED'",
}

/** Lets a run name the one that it retries. */
export class Retries extends ResumableMigration {
  override async up(): Promise<void> {
    await this.transaction((execute) => execute(COLUMNS))
    for (const [name, definition] of Object.entries(INDEXES)) await this.createIndexConcurrently(name, definition)
  }
}
