import { ResumableMigration } from './resumable-migration.js'

const COLUMNS = [
  'activity add if not exists set_name text, add if not exists most_fires int',
  'calendar add if not exists deleted boolean not null default false',
  'endpoint add if not exists deleted boolean not null default false',
  'workflow add if not exists deleted boolean not null default false',
]

export class Sets extends ResumableMigration {
  override async up(): Promise<void> {
    for (const column of COLUMNS) await this.execute(`alter table ${column}`)
    await this.createIndexConcurrently('activity_set', 'activity (set_name, id) where set_name is not null')
  }
}
