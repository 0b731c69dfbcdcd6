// Fills a migrated, empty database with activities and their history, by SQL: millions would take hours through the API.
import { ZONE_DATA_VERSION } from '../dist/src/time/zone-data.js'

const DAY = 86_400_000
const HISTORY = 28 * DAY
const AGE = 365 * DAY
const PROJECTS = 100
export const USERS = 1000

/** The member whose share stays the same at every size: it created 200 activities, and its group owns 100 more. */
export const MEMBER = { username: 'member', group: 'team' }

const idSql = (at, serial) => `(lpad(to_hex(${at}), 12, '0') || '70008' || lpad(to_hex(${serial}), 15, '0'))::uuid`
const instantSql = (at) => `to_timestamp((${at})::float8 / 1000)`

/** With `lopsided`, this activity has a twentieth as many runs again as all the others together. */
export const BUSY_KEY = 'key-2'

function lopsidedStatements({ runs, now }) {
  const count = Math.floor(runs / 20)
  const at = `(${now - HISTORY} + j::bigint * ${HISTORY} / ${count})`
  return [
    `insert into run_history (id, activity_id, revision, cause, status, scheduled_at, occurrence_count, fired_at,
       started_at, finished_at, attempt, attempt_started_at)
     select ${idSql(at, `j + ${runs}`)}, id, 1, 'SCHEDULE', 'SUCCEEDED', due, 1, due, due, due, 1, due
     from activity, generate_series(1, ${count - 1}) j, ${instantSql(`${at} - 1`)} due where key = '${BUSY_KEY}'`,
    `insert into audit_entry (id, at, username, operation, activity_id, changes)
     select id, created_at, created_by, 'createScheduledActivity', id, json_build_object('key', key) from activity`,
    `insert into alert (id, activity_id, kind, message, endpoints, opened_at, resolved_at)
     select id, id, 'FAILING', 'It failed.', '[]', created_at, now() from activity`,
    `insert into notification (id, username, position, title, created_at)
     select ${idSql(at, 'j')}, 'admin', j - ${count}, 'Notification ' || j, ${instantSql(at)}
     from generate_series(1, ${count - 1}) j`,
  ]
}

function statements({ activities, runs, now }) {
  const createdAt = (i) => `(${now - AGE} + ${i}::bigint * ${AGE - HISTORY} / ${activities})`
  const activityId = (i) => idSql(createdAt(i), i)
  const nodePath = (i) => `'/projects/p' || ${i} % ${PROJECTS} || '/environments/e' || ${i} / ${PROJECTS} % 3`
  const firedAt = (j) => `(${now - HISTORY} + ${j}::bigint * ${HISTORY} / ${Math.max(runs, 1)})`
  const lastRun = `(i + (${runs} - 1 - i) / ${activities} * ${activities})`
  const stride = Math.max(2, Math.floor(activities / 200))
  const nextYear = Date.UTC(new Date(now).getUTCFullYear() + 1, 0, 1)
  // Moduli that share no factor, so that every mix of creator, kind and state turns up.
  const seeds = `(
    select i, ${activityId('i')} as id, ${createdAt('i')} as created, ${nodePath('i')} as node_path,
      'key-' || i as key,
      (array['Nightly', 'Hourly', 'Weekly', 'Rebuild', 'Export', 'Remind', 'Purge'])[i % 7 + 1] || ' ' || left(md5(i::text), 10) as name,
      case when i % ${stride} = 0 then '${MEMBER.username}' when i % 3 = 0 then 'user' || i / 3 % ${USERS} else 'admin' end as created_by,
      case when i % ${2 * stride} = 1 then '${MEMBER.group}' when i % 11 = 0 then 'ops' end as owned_by,
      case when i % 13 = 0 then 'ACTION_CALL' when i % 13 = 1 then 'NOTIFY' else 'OUTBOUND' end as activity_type,
      case when i % 13 = 0 then 'action' || i % 50 end as action,
      case when i % 17 = 0 then 'ONCE' when i % 17 < 5 then 'CRON' else 'EVERY' end as schedule_kind,
      case when i % 101 = 100 then 'DELETED' when i % 17 = 0 then 'EXHAUSTED' when i % 103 = 102 then 'BY_USER' end as disabled_reason,
      case when i % 17 < 5 then ${nextYear} else ${now + DAY} + i * 7919::bigint % ${6 * DAY} end as next
    from generate_series(0, ${activities - 1}) i
  ) seeds`

  return [
    `update log_head set config_version = config_version + 1`,
    `insert into project_node (path, name, state, groups, git_remotes, changed_in)
     select '/projects/p' || p || below, 'p' || p || below, 'READY', '["*"]', '[]', config_version
     from log_head, generate_series(0, ${PROJECTS - 1}) p,
       unnest(array['', '/environments/e0', '/environments/e1', '/environments/e2']) below`,
    `insert into app_user (username, role, groups, disabled, webhook_secret)
     select username, 'MEMBER', groups::json, false, 'whsec_' || md5(random()::text)
     from (
       select 'user' || u, '["ops"]' from generate_series(0, ${USERS - 1}) u
       union all values ('${MEMBER.username}', '["${MEMBER.group}"]')
     ) users(username, groups)`,
    `insert into activity
       (id, node_path, key, name, activity_type, schedule_kind, action, created_by, owner, owned_by, created_at, updated_at, deleted_at)
     select id, node_path, key, name, activity_type, schedule_kind, action, created_by, created_by, owned_by,
       ${instantSql('created')}, ${instantSql('created')}, case when disabled_reason = 'DELETED' then ${instantSql(now)} end
     from ${seeds}`,
    `insert into activity_state (id, revision, disabled_reason, next_occurrence_at, next_run_at, run_count, last_run_id,
       active_runs, waiting_runs, failure_streak, quota_rejections, version, zone_data)
     select id, 1, disabled_reason, due, due, (${runs + activities - 1} - i) / ${activities},
       case when i < ${runs} then ${idSql(firedAt(lastRun), lastRun)} end, 0, 0, 0, 0, 0, '${ZONE_DATA_VERSION}'
     from ${seeds}, lateral (select case when disabled_reason is null then ${instantSql('next')} end) d(due)`,
    `insert into revision (activity_id, revision, definition, bytes, created_at)
     select id, 1, definition, octet_length(definition::text), ${instantSql('created')}
     from ${seeds}, json_strip_nulls(json_build_object(
       'nodePath', node_path, 'key', key, 'name', name, 'createdBy', created_by, 'ownedBy', owned_by,
       'schedule', case schedule_kind
         when 'ONCE' then json_build_object('kind', 'ONCE', 'runAt', created)
         when 'CRON' then json_build_object('kind', 'CRON', 'cron', '0 0 1 1 *')
         else json_build_object('kind', 'EVERY', 'every', ${7 * DAY}) end,
       'startAt', case when schedule_kind = 'EVERY' then next end,
       'target', case activity_type
         when 'ACTION_CALL' then json_build_object('type', activity_type, 'action', action)
         when 'NOTIFY' then json_build_object('type', activity_type, 'title', name)
         else json_build_object('type', activity_type, 'url', 'http://127.0.0.1:9/hook') end,
       'timeZone', 'UTC', 'dstGap', 'RUN_AFTER', 'dstRepeat', 'FIRST',
       'overlapPolicy', 'SKIP', 'missedRunPolicy', 'FIRE_ONCE', 'missedAfter', 60000
     )) definition`,
    `insert into run_history (id, activity_id, revision, cause, status, reason, scheduled_at, occurrence_count, fired_at,
       started_at, finished_at, attempt, attempt_started_at, error)
     select ${idSql('at', 'j')}, ${activityId('i')}, 1,
       case when j % 9973 = 0 then 'MANUAL' else 'SCHEDULE' end, status, case when status = 'SKIPPED' then 'OVERLAP' end,
       ${instantSql('at')}, 1, ${instantSql('at')}, started, ${instantSql('at + 40')}, (status <> 'SKIPPED')::int, started,
       case when status = 'FAILED' then '{"type":"HTTP_400","message":"The receiver answered 400."}'::json end
     from (
       select j, j % ${activities} as i, ${firedAt('j')} as at,
         case when j % 97 = 0 then 'FAILED' when j % 89 = 0 then 'SKIPPED' else 'SUCCEEDED' end as status
       from generate_series(0, ${runs - 1}) j
     ) runs, lateral (select case when status <> 'SKIPPED' then ${instantSql('at + j % 19')} end) s(started)`,
  ]
}

/**
 * Loads `activities` activities, none of them due within a day unless the year ends, and `runs` finished runs over the
 * last four weeks. `lopsided` adds one long history, an audit log, alerts and notifications.
 * `client` is a connected pg client. Start servers afterwards: the tables are locked meanwhile.
 */
export async function seed(client, { activities, runs = 0, lopsided = false, now = Date.now() }) {
  const tables = ['activity', 'activity_state', 'revision', 'run_history', 'audit_entry', 'notification']
  await client.query(`begin; set local maintenance_work_mem = '256MB'; set local jit = off`)
  // Building an index once is several times faster than growing it row by row.
  const { rows: indexes } = await client.query(
    `select indexrelid::regclass as name, pg_get_indexdef(indexrelid) as definition
     from pg_index where indrelid = any($1::regclass[]) and not indisprimary`,
    [tables],
  )
  for (const { name } of indexes) await client.query(`drop index ${name}`)
  for (const statement of statements({ activities, runs, now })) await client.query(statement)
  if (lopsided) for (const statement of lopsidedStatements({ runs, now })) await client.query(statement)
  for (const { definition } of indexes) await client.query(definition)
  await client.query('commit')
  await client.query(`vacuum analyze ${tables.join(', ')}`)
}
