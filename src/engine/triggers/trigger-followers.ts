// The commit that ends a followed activity's run stores a trigger event, and its match with each follower.
import { tables } from '../../db/bulk/tables.js'
import type { RunStatus } from '../../model/enums.js'
import { endOfRun } from '../../triggers/run-ends.js'
import { AFTER_KEY } from '../../triggers/trigger-columns.js'
import type { OpenRun } from '../unit-of-work/open-run.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'

const FOLLOWED_ON = {
  name: 'followed-on',
  text: `select id, array(select distinct jsonb_array_elements_text(event_match) from activity
      where event_key = '${AFTER_KEY}' || source.id and deleted_at is null) as statuses
    from unnest((select $1::text[])) source(id)`,
}

const MATCH = {
  name: 'match-followers',
  text: `insert into trigger_match (arrival, activity_id, event_id)
    select (select arrival from trigger_event where id = ended.id), follower.id, ended.id
    from unnest((select $1::uuid[]), (select $2::text[]), (select $3::text[])) ended(id, source_id, status), lateral (
      select id from activity where event_key = '${AFTER_KEY}' || ended.source_id and deleted_at is null
        and event_match ? ended.status offset 0) follower`,
}

export async function triggerFollowers(uow: UnitOfWork, runs: OpenRun[]): Promise<void> {
  const { tx, activities, runtime } = uow
  const sourceIds = [...new Set(runs.map(({ row }) => row.activityId))]
  const sources = await tx.query<{ id: string; statuses: RunStatus[] }>(FOLLOWED_ON, [sourceIds])
  // A follower that this very transaction adds is not written yet.
  const gained = new Set(uow.added.activities.map(({ eventKey }) => eventKey))
  for (const { id, statuses } of sources)
    if (statuses.length === 0 && !gained.has(AFTER_KEY + id)) activities.get(id)!.state.isFollowed = null
  const followedOn = new Map(sources.map(({ id, statuses }) => [id, statuses]))
  const ended = runs.filter(({ row }) => followedOn.get(row.activityId)!.includes(row.status))
  if (ended.length === 0) return
  tables.triggerEvent.insert(
    tx,
    ended.map(({ row, definition }) => endOfRun(row, definition)),
  )
  const column = (name: 'id' | 'activityId' | 'status') => ended.map(({ row }) => row[name])
  tx.defer({ ...MATCH, values: [column('id'), column('activityId'), column('status')] })
  uow.afterCommit(() => runtime.engine.wake('events'))
}
