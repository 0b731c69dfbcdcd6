import { Migration } from '@mikro-orm/migrations'

const CHANGES = `
select;
`

export class OldSecret extends Migration {
  override up(): void {
    this.addSql(CHANGES)
  }
}
