import type { ConfigCache } from '../../db/config-cache.js'
import { forEachOwner, inBoth } from '../../db/run-tables.js'
import { select } from '../../db/select.js'
import type { Sql } from '../../db/sql.js'
import { originalRunIdOf } from '../../model/lineage.js'
import type { Pinned } from '../kind.js'

/** Carrying out a run's commit after a later run has succeeded would undo that one. */
export async function superseded(runs: Pinned[], { sql, configCache }: { sql: Sql; configCache: ConfigCache }) {
  const owners = {
    activityId: ['uuid', runs.map((run) => run.activityId)],
    original: ['uuid', runs.map(originalRunIdOf)],
    stepId: ['text', runs.map((run) => run.stepId)],
    sha: ['text', runs.map((run) => run.commitSha)],
  } as const
  const later = await select<{ place: number; id: string; sha: string }>(sql, (bind) =>
    inBoth(configCache, (table) =>
      forEachOwner(
        table,
        bind,
        owners,
        // A step that a retry kept made no attempt, and the steps of one fan-out share a commit.
        ({ activityId, original, stepId, sha }) => `select id, commit_sha as sha from ${table.from} r
          where activity_id = ${activityId} and id > ${original} and commit_sha is not null and status = 'SUCCEEDED'
            and attempt > 0 and (step_id is null and ${stepId} is null or step_id = ${stepId} and commit_sha <> ${sha})
          limit 1`,
      ),
    ),
  )
  return new Map(
    later.map(({ place, id, sha }) => [
      runs[place]!.id,
      `The later run ${id} has succeeded, at the commit ${sha.slice(0, 12)}, and a retry would go back to ${runs[place]!.commitSha!.slice(0, 12)}. Use runNow to carry out the latest commit.`,
    ]),
  )
}
