import type { Ownership } from '../../access/visibility.js'
import { Activity } from '../../db/entities/activity.js'
import { selectList } from '../../db/entities/column.js'
import type { Chunk } from '../../events/chunk.js'
import type { App } from '../app.js'

type Owned = Ownership & { id: string; nodePath: string }

/** Whose the chunk's activities are now, by id. One that retention has removed is absent. */
export const ownershipsIn = (app: App, chunk: Chunk): Promise<Map<string, Owned>> =>
  chunk.once('ownerships', async () => {
    const ids = new Set([...chunk.of('run'), ...chunk.of('activity')].map(({ event }) => event[2]))
    const rows = await app.db.query<Owned>(
      `select ${selectList(Activity, 'id', 'nodePath', 'createdBy', 'ownedBy')},
              array(select g.agent_id::text from agent_grant g where g.activity_id = a.id) as grantees
       from activity a where a.id = any($1::uuid[])`,
      [[...ids]],
    )
    return new Map(rows.map((row) => [row.id, row]))
  })
