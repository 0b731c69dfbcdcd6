import { ResumableMigration } from './resumable-migration.js'

const TABLES = `
alter table activity_state add is_followed boolean;
alter table trigger_event add is_awaited boolean, add ended_wait boolean;

create table wait_check (
  arrival bigint not null,
  run_id uuid not null,
  activity_id uuid not null,
  primary key (arrival, run_id)
);

create table event_wait (
  id uuid not null,
  activity_id uuid not null,
  owner text not null,
  event_key text collate "C" not null,
  event_match jsonb,
  primary key (id)
);
create index event_wait_key on event_wait (event_key);

create table approval (
  id uuid not null,
  activity_id uuid not null,
  title text not null,
  groups jsonb not null,
  requested_at timestamptz(3) not null,
  expires_at timestamptz(3) not null,
  closed_at timestamptz(3),
  outcome text,
  primary key (id)
);
create index approval_open on approval (id) where closed_at is null;
create index approval_groups on approval using gin (groups) where closed_at is null;
`

/** Activities that follow one another, and steps that wait for an event or an approval. */
export class ChainsAndWaits extends ResumableMigration {
  override async up(): Promise<void> {
    await this.createOnce('approval', TABLES)
    await this.createIndexConcurrently(
      'trigger_event_awaited',
      'trigger_event (project_code, md5(source), received_at, id) where is_awaited',
    )
    // Every search would read the whole list of pending entries.
    await this.createIndexConcurrently(
      'trigger_event_payload',
      'trigger_event using gin ((payload::jsonb) jsonb_path_ops) with (fastupdate = off) where is_awaited',
    )
  }
}
