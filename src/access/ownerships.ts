import { Activity } from '../db/entities/activity.js'
import { selectList } from '../db/entities/column.js'
import type { Sql } from '../db/sql.js'
import type { Ownership } from './visibility.js'

export type Owned = Ownership & { id: string; nodePath: string }

/** Whose the activities are now, by id. One that retention has removed is absent. */
export async function readOwnerships(sql: Sql, ids: Iterable<string>): Promise<Map<string, Owned>> {
  const rows = await sql.query<Owned>(
    `select ${selectList(Activity, 'id', 'nodePath', 'createdBy', 'ownedBy')},
            array(select g.agent_id::text from agent_grant g where g.activity_id = a.id) as grantees
     from activity a where a.id = any($1::uuid[])`,
    [[...new Set(ids)]],
  )
  return new Map(rows.map((row) => [row.id, row]))
}
