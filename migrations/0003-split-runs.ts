import { type Execute, ResumableMigration } from './resumable-migration.js'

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

const TABLES = `
-- Under other names, so that a server of 0.1.0 that was frozen cannot write to them when it wakes.
alter table run rename to unsplit_run;
alter table log_chunk rename to unsplit_log;

-- Truncating would lock out every firing for a moment.
create table active_run (${SHARED}, ${QUEUE})
  with (autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);
-- PostgreSQL 19 would see from the column's own constraint that the condition of active_run_activity always holds.
alter table active_run alter activity_id drop not null, add constraint active_run_has_activity check (activity_id is not null);
create table run_history (${SHARED}, archived_in bigint) with (autovacuum_vacuum_scale_factor = 0.02);
create table run_log (run_id uuid not null, end_offset bigint not null, activity_id uuid not null, lines json not null);

create table split_progress (source text primary key, total bigint not null, copied bigint not null, last_key text);
insert into split_progress values
  ('unsplit_run', (select count(*) from unsplit_run), 0), ('unsplit_log', (select count(*) from unsplit_log), 0);
`

const INDEXES = [
  `alter table active_run add constraint active_run_pkey primary key (id)`,
  // Always true. It keeps a planner that takes the table for empty from reading all of this index to find one id.
  `create index active_run_activity on active_run (activity_id, id) where activity_id is not null`,
  `create index active_run_children on active_run (parent_id, seq) where parent_id is not null`,
  `create index active_run_trigger on active_run (trigger_event_id) where trigger_event_id is not null and parent_id is null`,
  `create unique index active_run_idempotency on active_run (activity_id, idempotency_key) where idempotency_key is not null`,
  `create index active_run_ready on active_run (queue, ready_at, id) where ready_at is not null and server_id is null`,
  `create index active_run_waiting on active_run (node_path) where status = 'QUEUED' and server_id is null and parent_id is null`,
  `create index active_run_parked on active_run (limiter, id) where limiter is not null`,
  `create index active_run_alarm on active_run (alarm_at) where alarm_at is not null`,
  `create index active_run_ended on active_run (id) where finished_at is not null`,
  // Citus needs the distribution column in every key.
  `alter table run_history add constraint run_history_pkey primary key (id, activity_id)`,
  // Time comes first, so that runs add at the index's end and a range of time is a range of it.
  `create index run_history_occurrence on run_history (scheduled_at, activity_id) where parent_id is null`,
  `create index run_history_activity on run_history (activity_id, id) where parent_id is null`,
  `create index run_history_stretch on run_history (activity_id, covers_until) where covers_until is not null`,
  `create index run_history_idempotency on run_history (activity_id, idempotency_key) where idempotency_key is not null`,
  `create index run_history_children on run_history (parent_id, seq) where parent_id is not null`,
  `create index run_history_trigger on run_history (trigger_event_id) where trigger_event_id is not null and parent_id is null`,
  `create index run_history_unsuccessful on run_history (status, id) where status <> 'SUCCEEDED' and parent_id is null`,
  `create index run_history_unsuccessful_of on run_history (activity_id, status, id) where status <> 'SUCCEEDED' and parent_id is null`,
  `create index run_history_untimed on run_history (cause, id) where cause <> 'SCHEDULE' and parent_id is null`,
  // Every other run's id tells when it was due, closely enough to page by.
  `create index run_history_late on run_history (id, scheduled_at) where fired_at - scheduled_at > interval '10 seconds' and parent_id is null`,
  `alter table run_log add constraint run_log_pkey primary key (run_id, end_offset, activity_id)`,
]

/** Where a column's value comes from, if not from the column of its name. */
const SOURCES: Record<string, string> = {
  queue: 'lane',
  limiter: 'gate',
  fencing_token: 'claim',
  originals: 'null',
  // Notices posed as a step.
  cause: "case when step_id = '@notify' then 'NOTICE' else cause end",
  step_id: "nullif(step_id, '@notify')",
}

function copyRuns(table: string, columns: string, condition: string): string {
  const names = columns.match(/(?<=^ {2})\w+/gm)!
  const values = names.map((name) => SOURCES[name] ?? name)
  return `insert into ${table} (${names.join(', ')}) select ${values.join(', ')} from unsplit_run where ${condition}`
}

interface Copy {
  what: string
  source: string
  key: string[]
  /** The columns that can be long. */
  long: string[]
  statements(inBatch: string): string[]
}

const COPIES: Copy[] = [
  {
    what: 'runs',
    source: 'unsplit_run',
    key: ['id'],
    long: ['message', 'given', 'output', 'progress', 'error', 'plan'],
    statements: (inBatch) => [
      copyRuns('active_run', SHARED + QUEUE, `${inBatch} and finished_at is null`),
      copyRuns('run_history', SHARED, `${inBatch} and finished_at is not null`),
    ],
  },
  {
    what: 'chunks of logs',
    source: 'unsplit_log',
    key: ['run_id', 'end_offset'],
    long: ['lines'],
    // Nothing could ever read or remove a chunk that has no run.
    statements: (inBatch) => [
      `insert into run_log select run_id, end_offset, activity_id, lines
       from unsplit_log, lateral (select activity_id from unsplit_run where id = run_id limit 1) run where ${inBatch}`,
    ],
  },
]

const BATCH = { rows: 20_000, bytes: 16 * 1024 * 1024 }

interface Progress {
  total: number
  copied: number
  /** As an SQL row. */
  lastKey: string | null
}

/** Copies the next rows, in the order of their keys. Returns nothing once there are none. */
async function copyBatch(execute: Execute, copy: Copy): Promise<Progress | undefined> {
  const { source } = copy
  const key = copy.key.join(', ')
  // The old tables may have no statistics, and no batch must read one whole.
  await execute('set local enable_seqscan = off')
  const [before] = await execute<Progress>(
    'select last_key as "lastKey" from split_progress where source = ? for update',
    [source],
  )
  const isNext = before!.lastKey === null ? 'true' : `(${key}) > ${before!.lastKey}`
  const [batch] = await execute<{ rows: number; lastKey: string }>(
    `select rows, format('(${copy.key.map(() => '%L').join(', ')})', ${key}) as "lastKey" from (
       select ${key}, row_number() over in_order as rows, sum(bytes) over in_order - bytes as bytes_before from (
         select ${key}, ${copy.long.map((name) => `coalesce(pg_column_size(${name}), 0)`).join(' + ')} as bytes
         from ${source} where ${isNext} order by ${key} limit ${BATCH.rows}
       ) next window in_order as (order by ${key} rows unbounded preceding)
     ) sized where bytes_before < ${BATCH.bytes} order by rows desc limit 1`,
  )
  if (!batch) return undefined
  for (const statement of copy.statements(`${isNext} and (${key}) <= ${batch.lastKey}`)) await execute(statement)
  const [after] = await execute<Progress>(
    'update split_progress set copied = copied + ?, last_key = ? where source = ? returning total, copied',
    [batch.rows, batch.lastKey, source],
  )
  return after
}

/** Moves the runs of the one table of 0.1.0 to the active runs and the history, and gives each log its activity. */
export class SplitRuns extends ResumableMigration {
  override async up(): Promise<void> {
    await this.createOnce('run_history', TABLES)
    if (await this.exists('split_progress')) {
      for (const copy of COPIES) await this.copyAll(copy)
      // Before the indexes, which can then have their room on the disk.
      await this.execute('drop table unsplit_run, unsplit_log, split_progress')
    }
    for (const [place, statement] of INDEXES.entries()) {
      this.report(`building index ${place + 1} of ${INDEXES.length}`)
      await this.createOnce(/(?<=(?:index|constraint) )\w+/.exec(statement)![0], statement)
    }
    // Statistics of an empty table would mislead the planner once it fills.
    if ((await this.execute('select from run_history limit 1')).length > 0) await this.execute('analyze run_history')
  }

  private async copyAll(copy: Copy): Promise<void> {
    for (;;) {
      const progress = await this.transaction((execute) => copyBatch(execute, copy))
      if (!progress) return
      const [copied, total] = [progress.copied, progress.total].map((count) => count.toLocaleString('en-US'))
      this.report(`copied ${copied} of ${total} ${copy.what}`)
    }
  }
}
