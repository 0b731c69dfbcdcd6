import { Migration } from '@mikro-orm/migrations'
import { migrations } from '../../migrations/index.js'
import { ResumableMigration } from '../../migrations/resumable-migration.js'

export const inTransaction = (name: string, sql: string, isBreaking = false) => ({
  name,
  isBreaking,
  load: async () =>
    class extends Migration {
      up() {
        this.addSql(sql)
      }
    },
})

export const resumable = (name: string, up, isBreaking = false) => ({
  name,
  isBreaking,
  load: async () =>
    class extends ResumableMigration {
      up() {
        return up(this)
      }
    },
})

/** Does `work` as a version that has these migrations and no others. */
export async function asVersion(list, work) {
  const own = migrations.splice(0, Infinity, ...list)
  try {
    return await work()
  } finally {
    migrations.splice(0, Infinity, ...own)
  }
}

export const asNewerVersion = (later, work) => asVersion([...migrations, later], work)
