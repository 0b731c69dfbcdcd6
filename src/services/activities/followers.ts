import type { Caller, Principal } from '../../access/caller.js'
import { seesSql } from '../../access/visibility.js'
import { select } from '../../db/select.js'
import type { LockedActivity, UnitOfWork } from '../../engine/index.js'
import { LIMITS } from '../../model/limits.js'
import { conflict } from '../../model/refusal.js'
import { quoted } from '../../model/text.js'
import { AFTER_KEY } from '../../triggers/trigger-columns.js'
import type { App } from '../app.js'
import { groupedBy } from '../ids.js'
import { seesActivitySql, VIEW_COLUMNS, VIEW_TABLES, type ViewRow, viewsOf } from './read.js'

const NAMED = 5

/** For each activity its first followers that the caller sees. */
export async function readFollowers(app: App, caller: Caller, ids: readonly string[]) {
  const keys = ids.map((id) => AFTER_KEY + id)
  const rows = await select<ViewRow>(
    app.db,
    (bind) => `select follower.* from unnest(${bind(keys)}::text[]) source(key), lateral (
      select ${VIEW_COLUMNS} from ${VIEW_TABLES}
      where a.event_key = source.key and a.deleted_at is null and ${seesActivitySql(caller, bind)}
      order by a.id limit ${LIMITS.listItems}) follower`,
  )
  return groupedBy(keys, await viewsOf(app, rows), ({ activity }) => activity.eventKey!)
}

/** Refuses to delete an activity that another follows, which would never fire again. */
export async function checkUnfollowed(
  uow: UnitOfWork,
  caller: Principal,
  activities: LockedActivity[],
  field: string[],
) {
  for (const { id, state, definition } of activities) {
    if (!state.isFollowed) continue
    const followers = await select<{ label: string; isSeen: boolean }>(
      uow.tx,
      (bind) => `select coalesce(key, name, id::text) as label, (${seesSql(caller, 'a', bind)}) is true as "isSeen"
        from activity a where event_key = ${bind(AFTER_KEY + id)} and deleted_at is null order by id limit ${NAMED + 1}`,
    )
    if (followers.length === 0) continue
    const names = followers.map(({ label, isSeen }, place) =>
      place === NAMED ? 'more' : isSeen ? quoted(label) : 'an activity that you do not see',
    )
    throw conflict(
      field,
      `${quoted(definition.key!)} is followed by ${new Intl.ListFormat('en').format(new Set(names))}. Delete what follows it, or give that another schedule, first.`,
    )
  }
}
