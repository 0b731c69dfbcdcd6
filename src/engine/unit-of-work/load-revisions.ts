import { binaryArray } from '../../db/bulk/binary-array.js'
import type { Sql } from '../../db/database.js'
import { Revision } from '../../db/entities/activity.js'
import { selectList } from '../../db/entities/column.js'
import type { Revised } from './open-run.js'

export interface RevisionKey {
  activityId: string
  revision: number
}

export class BatchTooLarge extends Error {
  constructor() {
    super("The batch's definitions are too large")
  }
}

const KEY_AND_SIZE = selectList(Revision, 'activityId', 'revision', 'bytes')

/** If together they have more than `mostBytes`, each `definition` is null. */
export const loadRevisions = (sql: Sql, keys: RevisionKey[], mostBytes: number | null = null) =>
  sql.query<RevisionKey & Revised>(
    `select ${KEY_AND_SIZE},
       case when sum(r.bytes) over () > $3 then null else r.definition end as definition
     from unnest($1::uuid[], $2::int[]) k(activity_id, revision) join revision r using (activity_id, revision)`,
    [
      binaryArray(
        'uuid',
        keys.map((key) => key.activityId),
      ),
      binaryArray(
        'int',
        keys.map((key) => key.revision),
      ),
      mostBytes,
    ],
  )
