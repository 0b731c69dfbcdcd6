import { Migration } from '@mikro-orm/migrations'

const CHANGES = `
alter table run rename lane to queue;
alter table run rename gate to limiter;
alter table run rename claim to fencing_token;
alter table log_head rename rules_version to config_version;
alter table log_head rename rules_trimmed_through to config_trimmed_through;

alter table log_head add instance text not null default '';
create table log_epoch (
  changed_in bigint not null,
  after_position bigint not null,
  primary key (changed_in)
);

alter table trigger_event add bytes int not null default 0;
update trigger_event set bytes = coalesce(octet_length(payload::text), 0) where not matched;
create table trigger_match (
  arrival bigint not null,
  activity_id uuid not null,
  event_id uuid not null,
  primary key (arrival, activity_id)
);
`

export class Bounds extends Migration {
  override up(): void {
    this.addSql(CHANGES)
  }
}
