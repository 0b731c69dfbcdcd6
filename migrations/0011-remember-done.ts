import { ResumableMigration } from './resumable-migration.js'

/** Lets an apply find what `deleteWhenDone` has deleted. */
export class RememberDone extends ResumableMigration {
  override async up(): Promise<void> {
    await this.execute('alter table activity add if not exists remembered_at timestamptz(3)')
    await this.createIndexConcurrently('activity_done', 'activity (key, node_path, id) where remembered_at is not null')
  }
}
