import { binaryArray } from '../../db/bulk/binary-array.js'
import { tables } from '../../db/bulk/tables.js'
import type { Sql } from '../../db/database.js'
import type { ActivityState } from '../../db/entities/activity.js'

const LOCK = {
  name: 'lock-states',
  text: `select ${tables.state.select('s')} from activity_state s where id = any($1::uuid[]) order by id for no key update`,
}

export const lockStates = (sql: Sql, ids: string[]) => sql.query<ActivityState>(LOCK, [binaryArray('uuid', ids)])
