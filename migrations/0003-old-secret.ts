import { Migration } from '@mikro-orm/migrations'

const CHANGES = `
alter table app_user add old_secret text, add old_secret_until timestamptz(3);
`

export class OldSecret extends Migration {
  override up(): void {
    this.addSql(CHANGES)
  }
}
