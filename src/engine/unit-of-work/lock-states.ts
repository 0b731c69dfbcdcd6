import { binaryArray } from '../../db/bulk/binary-array.js'
import { tables } from '../../db/bulk/tables.js'
import type { Sql } from '../../db/database.js'
import type { ActivityState } from '../../db/entities/activity.js'
import type { Definition } from '../../model/definition.js'

const LOCK = {
  name: 'lock-states',
  text: `with s as materialized (select * from activity_state where id = any($1::uuid[]) order by id for no key update)
    select ${tables.state.select('s')}, r.bytes, r.definition from s left join lateral (
      select bytes, definition from revision
      where $2 > 0 and activity_id = s.id and revision = s.revision and bytes <= $2 offset 0
    ) r on true`,
}

/** A definition comes too, unless it has more than `mostBytes`, or was saved while this waited for the lock. */
export const lockStates = (sql: Sql, ids: string[], mostBytes = 0) =>
  sql.query<ActivityState & { bytes: number; definition: Definition | null }>(LOCK, [
    binaryArray('uuid', ids),
    mostBytes,
  ])
