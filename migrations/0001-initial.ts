import { Migration } from '@mikro-orm/migrations'

// There are no foreign keys: each would cost a lookup and a row lock for every firing.
const SCHEMA = `
create table activity (
  id uuid not null,
  node_path text collate "C" not null,
  key text collate "C",
  name text,
  activity_type text not null,
  schedule_kind text not null,
  action text,
  workflow_code text,
  created_by text not null,
  owner text not null,
  owned_by text,
  agent_id uuid,
  inline_of text,
  event_key text collate "C",
  event_match jsonb,
  created_at timestamptz(3) not null,
  updated_at timestamptz(3) not null,
  deleted_at timestamptz(3),
  primary key (id)
);
-- An agent's keys are its own, so that no conflict tells it of an activity that it may not see.
create unique index activity_key on activity (key, node_path, created_by, agent_id) nulls not distinct
  where key is not null and deleted_at is null;
create index activity_node on activity (node_path, id);
create index activity_name on activity (lower(coalesce(name, key, '')), id);
create index activity_creator on activity (created_by, id);
create index activity_run_as on activity (owner) where owner <> created_by;
create index activity_group on activity (owned_by, id) where owned_by is not null;
create index activity_agent on activity (agent_id) where agent_id is not null;
create index activity_action on activity (action, id) where action is not null;
create index activity_workflow on activity (workflow_code, id) where workflow_code is not null;
create unique index activity_inline on activity (inline_of) where inline_of is not null and deleted_at is null;
create index activity_event on activity (event_key) where event_key is not null and deleted_at is null;
create index activity_deleted on activity (deleted_at) where deleted_at is not null;
-- Without the id its entries are deduplicated, which makes it small enough to count by.
create index activity_kind on activity (activity_type, schedule_kind) where deleted_at is null;
-- Where the extension is missing or not ours to create, a search gives the same answer by reading the table.
do $$ begin
  create extension if not exists pg_trgm;
  create index activity_search on activity using gin (name gin_trgm_ops, key gin_trgm_ops) with (gin_pending_list_limit = 1024);
exception when insufficient_privilege or feature_not_supported or undefined_file or undefined_object then null;
end $$;

create table activity_state (
  id uuid not null,
  revision int not null,
  disabled_reason text,
  disabled_note text,
  disabled_until timestamptz(3),
  next_occurrence_at timestamptz(3),
  next_run_at timestamptz(3),
  last_occurrence_at timestamptz(3),
  review_at timestamptz(3),
  run_count int not null,
  last_run_id uuid,
  active_runs int not null,
  waiting_runs int not null,
  failure_streak int not null,
  quota_rejections int not null,
  last_trouble text,
  marks json,
  deferral json,
  commits json,
  version int not null,
  primary key (id)
);
alter table activity_state set (fillfactor = 70, autovacuum_vacuum_scale_factor = 0.02);
create index activity_state_due on activity_state (next_run_at, id) where next_run_at is not null;
create index activity_state_idle on activity_state (id) where next_run_at is null or disabled_reason is not null;
create index activity_state_review on activity_state (review_at) where review_at is not null;
create index activity_state_deferred on activity_state (id) where deferral is not null;

create table revision (
  activity_id uuid not null,
  revision int not null,
  definition json not null,
  bytes int not null,
  created_at timestamptz(3) not null,
  primary key (activity_id, revision)
);

create table enabling (
  activity_id uuid not null,
  id uuid not null,
  at timestamptz(3) not null,
  disabled_reason text,
  note text,
  username text,
  primary key (activity_id, id)
);

create table agent_grant (
  activity_id uuid not null,
  agent_id uuid not null,
  access text not null,
  primary key (activity_id, agent_id)
);
create index agent_grant_agent on agent_grant (agent_id, activity_id);

create table run (
  id uuid not null,
  activity_id uuid not null,
  revision int not null,
  node_path text collate "C" not null,
  parent_id uuid,
  root_id uuid,
  step_id text,
  seq int,
  cause text not null,
  status text not null,
  reason text,
  message text,
  scheduled_at timestamptz(3) not null,
  covers_until timestamptz(3),
  occurrence_count int not null,
  fired_at timestamptz(3) not null,
  started_at timestamptz(3),
  finished_at timestamptz(3),
  attempt int not null,
  attempt_started_at timestamptz(3),
  given json,
  output json,
  progress json,
  error json,
  log_bytes bigint,
  commit_sha text,
  workflow_version int,
  child_count int,
  plan json,
  trigger_event_id uuid,
  idempotency_key text,
  traceparent text,
  price int,
  lane text collate "C",
  gate text collate "C",
  released boolean,
  ready_at timestamptz(3),
  alarm_at timestamptz(3),
  server_id uuid,
  worker text,
  lease_expires_at timestamptz(3),
  claim int not null,
  version int not null,
  primary key (id)
);
alter table run set (autovacuum_vacuum_scale_factor = 0.02);
-- The last guard against firing an occurrence twice. Other causes give null, which never collides.
-- Time comes first, so that firings add at the index's end and a range of time is a range of it.
create unique index run_occurrence on run
  (scheduled_at, activity_id, (case when cause in ('SCHEDULE', 'CATCH_UP') then revision end)) where parent_id is null;
create index run_activity on run (activity_id, id) where parent_id is null;
create index run_stretch on run (activity_id, covers_until) where covers_until is not null;
create unique index run_idempotency on run (activity_id, idempotency_key) where idempotency_key is not null;
create index run_children on run (parent_id, seq) where parent_id is not null;
create index run_trigger on run (trigger_event_id) where trigger_event_id is not null and parent_id is null;
create index run_active on run (activity_id, id) where finished_at is null;
create index run_unsuccessful on run (status, id) where finished_at is not null and status <> 'SUCCEEDED' and parent_id is null;
create index run_unsuccessful_of on run (activity_id, status, id)
  where finished_at is not null and status <> 'SUCCEEDED' and parent_id is null;
create index run_untimed on run (cause, id) where cause <> 'SCHEDULE' and parent_id is null;
-- Every other run's id tells when it was due, closely enough to page by.
create index run_late on run (id, scheduled_at) where fired_at - scheduled_at > interval '10 seconds' and parent_id is null;
create index run_ready on run (lane, ready_at, id) where ready_at is not null and server_id is null;
create index run_waiting on run (node_path) where status = 'QUEUED' and server_id is null and parent_id is null;
create index run_gated on run (gate, id) where gate is not null;
create index run_alarm on run (alarm_at) where alarm_at is not null;

create table past_attempt (
  run_id uuid not null,
  number int not null,
  activity_id uuid not null,
  started_at timestamptz(3) not null,
  finished_at timestamptz(3) not null,
  error json not null,
  primary key (run_id, number, activity_id)
);

create table log_chunk (
  run_id uuid not null,
  end_offset bigint not null,
  lines json not null,
  primary key (run_id, end_offset)
);

create table server (
  id uuid not null,
  lease_expires_at timestamptz(3) not null,
  actions json not null,
  primary key (id)
);

create table log_head (
  id int not null,
  position bigint not null,
  trimmed_through bigint not null,
  history_from timestamptz(3),
  rules_version bigint not null,
  rules_trimmed_through bigint not null,
  secret text not null,
  primary key (id)
);
alter table log_head set (fillfactor = 10);
insert into log_head values (1, 0, 0, null, 1, 0, gen_random_uuid()::text || gen_random_uuid()::text);

create table log_batch (
  id uuid not null,
  events text not null,
  primary key (id)
);
-- The default compression would cost more than the firing itself, and not every build has lz4.
do $$ begin
  alter table log_batch alter events set compression lz4;
exception when feature_not_supported then
  alter table log_batch alter events set storage external;
end $$;

create table log_entry (
  position bigint not null,
  size int not null,
  batch_id uuid not null,
  at timestamptz(3) not null,
  signals json,
  primary key (position)
);
create index log_entry_signals on log_entry (position) where signals is not null;

create table project_node (
  path text collate "C" not null,
  name text not null,
  state text not null,
  max_running int,
  max_queued int,
  groups json not null,
  git_remotes json not null,
  changed_in bigint not null,
  primary key (path)
);
insert into project_node values ('/projects/default', 'default', 'READY', null, null, '["*"]', '[]', 1);

create table calendar (
  code text not null,
  name text not null,
  spec json not null,
  changed_in bigint not null,
  primary key (code)
);

create table endpoint (
  code text not null,
  url text not null,
  enabled boolean not null,
  headers json,
  events json not null,
  price int not null,
  rate_per_minute int,
  groups json not null,
  secret text not null,
  old_secret text,
  old_secret_until timestamptz(3),
  changed_in bigint not null,
  primary key (code)
);

create table action (
  code text not null,
  kind text not null,
  description text,
  input_schema json,
  requires json not null,
  deprecated boolean not null,
  groups json not null,
  retired boolean not null,
  changed_in bigint not null,
  primary key (code)
);

create table workflow (
  code text not null,
  version int not null,
  name text,
  input_schema json,
  groups json not null,
  steps json not null,
  published_at timestamptz(3) not null,
  changed_in bigint not null,
  primary key (code, version)
);

create table app_user (
  username text not null,
  role text not null,
  groups json not null,
  disabled boolean not null,
  webhook_secret text not null,
  credited bigint not null,
  changed_in bigint not null,
  primary key (username)
);
create index app_user_changed on app_user (changed_in);

create table agent (
  id uuid not null,
  username text not null,
  name text not null,
  deleted boolean not null,
  changed_in bigint not null,
  primary key (id)
);

create table token (
  id uuid not null,
  hash text not null,
  username text not null,
  name text,
  expires_at timestamptz(3),
  agent_id uuid,
  conversation_id text,
  public boolean not null,
  read_only boolean not null,
  worker_actions json,
  producer_projects json,
  revoked boolean not null,
  changed_in bigint not null,
  primary key (id)
);
create index token_changed on token (changed_in);

create table quota (
  subject text not null,
  kind text not null,
  maximum int,
  changed_in bigint not null,
  primary key (subject, kind)
);

create table notification (
  id uuid not null,
  username text not null,
  position bigint not null,
  title text not null,
  message text,
  url text,
  run_id uuid,
  created_at timestamptz(3) not null,
  primary key (id)
);
create index notification_user on notification (username, position);

create table trigger_event (
  id uuid not null,
  publisher text not null,
  reaches_all boolean not null,
  identity text collate "C" not null,
  project_code text not null,
  source text not null,
  source_event_id text not null,
  type text,
  payload json,
  matched boolean not null,
  delivery_count int not null,
  received_at timestamptz(3) not null,
  primary key (id)
);
create unique index trigger_event_identity on trigger_event (identity);
-- Arrival is the database's order, which holds across servers.
alter table trigger_event add arrival bigint generated by default as identity;
create index trigger_event_unmatched on trigger_event (arrival) where not matched;

create table meter (
  key text collate "C" not null,
  value bigint not null,
  ceiling bigint,
  primary key (key)
);
alter table meter add constraint meter_ceiling check (value <= ceiling);

create table reservation (
  run_id uuid not null,
  username text not null,
  agent_id uuid,
  conversation_id text,
  notifies boolean not null,
  at timestamptz(3) not null,
  primary key (run_id)
);
create index reservation_user on reservation (username, at);

create table node_places (
  path text collate "C" not null,
  counted_in bigint not null,
  run_ids json not null,
  primary key (path)
);

create table endpoint_rate (
  code text not null,
  sent json not null,
  primary key (code)
);

create table wallet_credit (
  username text not null,
  idempotency_key text not null,
  amount int not null,
  at timestamptz(3) not null,
  primary key (username, idempotency_key)
);

create table confirmation (
  id uuid not null,
  operation text not null,
  activity_id uuid not null,
  revision int not null,
  username text not null,
  agent_id uuid not null,
  conversation_id text,
  input json,
  idempotency_key text,
  status text not null,
  run_id uuid,
  expires_at timestamptz(3) not null,
  primary key (id)
);
create index confirmation_pending on confirmation (username, id) where status = 'PENDING';

create table audit_entry (
  id uuid not null,
  at timestamptz(3) not null,
  username text not null,
  agent_id uuid,
  operation text not null,
  activity_id uuid,
  refused text,
  changes json,
  primary key (id)
);
create index audit_entry_user on audit_entry (username, id);
create index audit_entry_activity on audit_entry (activity_id, id) where activity_id is not null;
create index audit_entry_of_many on audit_entry (id) where operation in ('applyScheduledActivities', 'deleteAgent');
`

export class Initial extends Migration {
  override up(): void {
    this.addSql(SCHEMA)
  }
}
