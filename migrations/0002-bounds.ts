import { Migration } from '@mikro-orm/migrations'

const CHANGES = `
alter table log_head add instance text not null default '';
create table log_epoch (
  changed_in bigint not null,
  after_position bigint not null,
  primary key (changed_in)
);
`

export class Bounds extends Migration {
  override up(): void {
    this.addSql(CHANGES)
  }
}
