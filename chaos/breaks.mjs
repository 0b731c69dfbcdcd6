// Guards that are taken away from outside the product, to show that each check can fail.
const trigger = (when, table, body) => {
  const name = `broken_${table}_${when.replace(' ', '_')}`
  return `create function ${name}() returns trigger language plpgsql as $$ begin ${body}; end $$;
    create trigger ${name} ${when} on ${table} for each row execute function ${name}();`
}

const LAZY_COMMIT = "perform set_config('synchronous_commit', 'off', true); return new"

/**
 * Each is named for the check that must catch it. `setUp` runs before the servers start, and `sql` after. `faults` picks
 * those that the guard is there for; the others need only the work.
 */
export const BREAKS = {
  occurrences: {
    what: 'now and then an activity does not move on after firing',
    sql: trigger(
      'before update',
      'activity_state',
      `if new.run_count > old.run_count and old.run_count % 5 = 4 and new.disabled_reason is null then
           new.next_run_at = old.next_run_at; new.next_occurrence_at = old.next_occurrence_at;
           new.last_occurrence_at = old.last_occurrence_at;
         end if; return new`,
    ),
  },
  acknowledged: {
    what: 'commits are acknowledged before they are written, and the database crashes',
    faults: /^database: crash/,
    settings: ['wal_writer_delay=10s', 'wal_buffers=64MB'],
    sql: trigger('before update', 'log_head', LAZY_COMMIT) + trigger('before update', 'server', LAZY_COMMIT),
  },
  calls: {
    what: 'every fifth call of a transaction is not stored',
    sql: trigger('before insert', 'stored_call', 'if new.id % 5 = 1 then return null; end if; return new'),
  },
  retries: {
    what: 'a backfill cannot tell that a retry stands for an occurrence',
    sql: trigger(
      'before insert',
      'active_run',
      `new.lineage = jsonb_set(new.lineage::jsonb, '{originalCause}', '"MANUAL"'); return new`,
    ),
  },
  flow: {
    what: 'activities forget that they are followed',
    sql: trigger('before update', 'activity_state', 'new.is_followed = null; return new'),
  },
  overlap: {
    what: 'activities forget their active runs',
    sql: trigger('before update', 'activity_state', 'new.active_runs = 0; new.sole_run_id = null; return new'),
  },
  limits: {
    what: 'no ceiling on the meters, which servers share',
    sql: `alter table meter drop constraint meter_ceiling;
      ${trigger('before insert', 'reservation', 'perform pg_sleep(0.05); return new')}`,
  },
  attempts: {
    what: "the database's clock is a second fast",
    setUp: `create function public.clock_timestamp() returns timestamptz return pg_catalog.clock_timestamp() + '1s';
      alter role postgres set search_path = public, pg_catalog;`,
  },
  endings: {
    what: 'dead servers keep their leases',
    faults: /^server: kill -9 as it commits|^receiver: hangs/,
    sql: trigger('before delete', 'server', 'return null'),
  },
  alerts: {
    what: 'now and then an opening is not queued for its endpoint',
    sql: trigger(
      'before insert',
      'alert_delivery',
      "if new.type = 'alert.opened' and new.position % 3 = 0 then return null; end if; return new",
    ),
  },
  subscribers: {
    what: 'a subscriber comes back without its cursor',
    faults: /^subscriber: cut/,
    subscriber: { resumes: false },
  },
}
