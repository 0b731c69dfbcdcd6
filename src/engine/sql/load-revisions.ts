import type { Sql } from '../../db/database.js'
import type { Revised } from '../open-run.js'

export interface RevisionKey {
  activityId: string
  revision: number
}

export const loadRevisions = (sql: Sql, keys: RevisionKey[]) =>
  sql.query<RevisionKey & Revised>(
    `select r.activity_id as "activityId", r.revision, r.definition, r.bytes
     from unnest($1::uuid[], $2::int[]) k(activity_id, revision) join revision r using (activity_id, revision)`,
    [keys.map((key) => key.activityId), keys.map((key) => key.revision)],
  )
