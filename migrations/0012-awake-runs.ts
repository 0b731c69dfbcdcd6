import { ResumableMigration } from './resumable-migration.js'

/** Lets recovery and the metrics pass over sleeping runs, and over activities without `succeedWithin`. */
export class AwakeRuns extends ResumableMigration {
  override async up(): Promise<void> {
    await this.createIndexConcurrently(
      'active_run_awake',
      "active_run (status) where (server_id is not null or status = 'QUEUED' or ready_at is not null) is true",
    )
    await this.createIndexConcurrently(
      'activity_state_succeeded',
      'activity_state (succeeded_at) where succeeded_at is not null',
    )
  }
}
