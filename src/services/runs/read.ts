import type { Caller } from '../../access/caller.js'
import { kindOf, permit } from '../../access/permissions.js'
import { inBoth } from '../../db/run-tables.js'
import { type Bind, select } from '../../db/select.js'
import { seesActivitySql } from '../activities/read.js'
import type { App } from '../app.js'
import { inOrderOf, readId } from '../ids.js'
import { type RunSummary, SUMMARY_COLUMNS } from './summary.js'

/** A condition on a run `r`: a run is seen with its activity, and by the worker that holds it. */
export function seesRunSql(caller: Caller, bind: Bind): string {
  if (caller.isAdmin) return 'true'
  if (kindOf(caller) === 'worker') return `r.worker = ${bind(caller.tokenId)}`
  return `r.activity_id in (select id from activity a where ${seesActivitySql(caller, bind)})`
}

/** A statement for the runs `r` that meet the condition, active or not. */
export const summariesWhere = ({ configCache }: Pick<App, 'configCache'>, condition: string) =>
  inBoth(configCache, ({ from }) => `select ${SUMMARY_COLUMNS} from ${from} r where ${condition} offset 0`)

/** For each id its run, or null where the caller sees none. */
export async function readRuns(app: App, caller: Caller, ids: readonly string[]): Promise<(RunSummary | null)[]> {
  const rows = await select<RunSummary>(app.db, (bind) => {
    const condition = `r.id = any(${bind([...new Set(ids)])}::uuid[]) and ${seesRunSql(caller, bind)}`
    return summariesWhere(app, condition)
  })
  return inOrderOf(ids, rows, (run) => run.id)
}

export async function findRun(app: App, caller: Caller, args: { id: string }): Promise<RunSummary | null> {
  permit(caller, 'run')
  const [run = null] = await readRuns(app, caller, [readId(args.id, ['id'])])
  return run
}

/** For each id the retry of its run, or null. */
export async function readRetries(app: App, caller: Caller, ids: readonly string[]): Promise<(RunSummary | null)[]> {
  const rows = await select<RunSummary>(app.db, (bind) =>
    summariesWhere(app, `r.retry_of = any(${bind(ids)}::uuid[]) and ${seesRunSql(caller, bind)}`),
  )
  return inOrderOf(ids, rows, (run) => run.retryOf!)
}
