import { Migration } from '@mikro-orm/migrations'

/** Fixed widths first, the widest first, so that no row is padded. */
const SHARED = `
  id uuid not null,
  activity_id uuid not null,
  scheduled_at timestamptz(3) not null,
  fired_at timestamptz(3) not null,
  started_at timestamptz(3),
  attempt_started_at timestamptz(3),
  finished_at timestamptz(3),
  covers_until timestamptz(3),
  log_bytes bigint,
  parent_id uuid,
  trigger_event_id uuid,
  revision int not null,
  occurrence_count int not null,
  attempt int not null,
  seq int,
  workflow_version int,
  child_count int,
  cause text not null,
  status text not null,
  reason text,
  message text,
  step_id text,
  originals json,
  given json,
  output json,
  progress json,
  error json,
  commit_sha text,
  idempotency_key text,
  traceparent text`

const QUEUE = `
  node_path text collate "C" not null,
  root_id uuid,
  plan json,
  price int,
  queue text collate "C",
  limiter text collate "C",
  released boolean,
  ready_at timestamptz(3),
  alarm_at timestamptz(3),
  server_id uuid,
  worker text,
  lease_expires_at timestamptz(3),
  fencing_token int not null,
  version int not null`

const namesOf = (columns: string) => columns.match(/(?<=^ {2})\w+/gm)!.join(', ')

const CHANGES = `
create table active_run (${SHARED}, ${QUEUE});
create table run_history (${SHARED}, archived_in bigint);
create table run_log (
  run_id uuid not null,
  end_offset bigint not null,
  activity_id uuid not null,
  lines json not null,
  primary key (run_id, end_offset, activity_id)
);
insert into active_run select ${namesOf(SHARED + QUEUE)} from run where finished_at is null;
insert into run_history select ${namesOf(SHARED)} from run where finished_at is not null;
insert into run_log select run_id, end_offset, activity_id, lines from log_chunk join run on run.id = run_id;
drop table run, log_chunk;

alter table active_run add primary key (id);
-- Truncating would lock out every firing for a moment.
alter table active_run set (autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);
create index active_run_activity on active_run (activity_id, id);
create index active_run_children on active_run (parent_id, seq) where parent_id is not null;
create index active_run_trigger on active_run (trigger_event_id) where trigger_event_id is not null and parent_id is null;
create unique index active_run_idempotency on active_run (activity_id, idempotency_key) where idempotency_key is not null;
create index active_run_ready on active_run (queue, ready_at, id) where ready_at is not null and server_id is null;
create index active_run_waiting on active_run (node_path) where status = 'QUEUED' and server_id is null and parent_id is null;
create index active_run_parked on active_run (limiter, id) where limiter is not null;
create index active_run_alarm on active_run (alarm_at) where alarm_at is not null;
create index active_run_ended on active_run (id) where finished_at is not null;

-- Citus needs the distribution column in every key.
alter table run_history add primary key (id, activity_id);
alter table run_history set (autovacuum_vacuum_scale_factor = 0.02);
-- Time comes first, so that runs add at the index's end and a range of time is a range of it.
create index run_history_occurrence on run_history (scheduled_at, activity_id) where parent_id is null;
create index run_history_activity on run_history (activity_id, id) where parent_id is null;
create index run_history_stretch on run_history (activity_id, covers_until) where covers_until is not null;
create index run_history_idempotency on run_history (activity_id, idempotency_key) where idempotency_key is not null;
create index run_history_children on run_history (parent_id, seq) where parent_id is not null;
create index run_history_trigger on run_history (trigger_event_id) where trigger_event_id is not null and parent_id is null;
create index run_history_unsuccessful on run_history (status, id) where status <> 'SUCCEEDED' and parent_id is null;
create index run_history_unsuccessful_of on run_history (activity_id, status, id) where status <> 'SUCCEEDED' and parent_id is null;
create index run_history_untimed on run_history (cause, id) where cause <> 'SCHEDULE' and parent_id is null;
-- Every other run's id tells when it was due, closely enough to page by.
create index run_history_late on run_history (id, scheduled_at)
  where fired_at - scheduled_at > interval '10 seconds' and parent_id is null;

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
`

export class SplitRuns extends Migration {
  override up(): void {
    this.addSql(CHANGES)
  }
}
