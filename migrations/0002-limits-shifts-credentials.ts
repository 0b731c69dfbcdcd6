import { Migration } from '@mikro-orm/migrations'

const CHANGES = `
alter table log_head rename rules_version to config_version;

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

alter table app_user add old_secret text, add old_secret_until timestamptz(3);

alter table activity_state
  add settled_ahead json,
  add next_slot_at timestamptz(3),
  add aimed_at timestamptz(3),
  add zone_data text;
create index activity_state_shifting on activity_state (id) where next_slot_at is not null;

-- One-offs queue by default. Taken apart as json, since jsonb would reorder the keys of users' documents.
update revision r set definition = (
  select json_object_agg(key, case key when 'overlapPolicy' then '"QUEUE"'::json else value end order by place)
  from json_each(r.definition) with ordinality field(key, value, place)
)
from activity a join activity_state s using (id)
where r.activity_id = a.id and r.revision = s.revision and a.schedule_kind = 'ONCE'
  and case when a.schedule_kind = 'ONCE' then r.definition ->> 'overlapPolicy' = 'SKIP' end;

create table archive_head (
  id int not null,
  is_distributed boolean not null,
  archived_through bigint not null,
  pending json,
  primary key (id)
);
insert into archive_head values (1, false, 0, null);

alter table activity_state add sole_run_id uuid;

create or replace function punctual_check_versions(written bigint, expected bigint) returns void language plpgsql as $$
begin
  if written <> expected then
    raise 'A row has changed since it was read' using errcode = 'PU001';
  end if;
end $$;

alter table log_head
  add users_version bigint not null default 0,
  add tokens_version bigint not null default 0,
  drop rules_trimmed_through;

-- A credit raises a meter, and leaves the user's row alone.
insert into meter (key, value) select 'credited:' || username, credited from app_user where credited > 0;

alter table app_user drop changed_in, drop credited, alter username type text collate "C";
create index app_user_admin on app_user (username) where role = 'ADMIN';
create index app_user_groups on app_user using gin ((groups::jsonb));

alter table agent drop changed_in;
create index agent_user on agent (username, id);

alter table token drop changed_in;
create index token_hash on token (hash);
create index token_user on token (username, id) where not revoked;
`

/** All that changed after 0.1.0, but for the tables of runs. */
export class LimitsShiftsCredentials extends Migration {
  override up(): void {
    this.addSql(CHANGES)
  }
}
