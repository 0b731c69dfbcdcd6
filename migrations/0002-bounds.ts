import { Migration } from '@mikro-orm/migrations'

const CHANGES = `
select;
`

export class Bounds extends Migration {
  override up(): void {
    this.addSql(CHANGES)
  }
}
