// The service that looks at waits which have just begun, or which a trigger event may end.
import { tables } from '../../db/bulk/tables.js'
import type { WaitCheck } from '../../db/entities/waits.js'
import type { Step } from '../loop.js'
import { checkWaits } from '../runs/waits.js'
import type { Runtime } from '../runtime.js'
import { Batches } from '../unit-of-work/batches.js'

const BATCH = 500
const TAKE = `select ${tables.waitCheck.select('c')} from wait_check c where run_id <> all($2::uuid[])
  order by arrival, run_id limit $1 for update skip locked`
const REMOVE = `delete from wait_check c using unnest($1::bigint[], $2::uuid[]) done(arrival, run_id)
  where c.arrival = done.arrival and c.run_id = done.run_id`

export function checkWaitingRuns(runtime: Runtime): Step {
  const batches = new Batches(runtime, BATCH, 'A waiting run could not be checked')
  return () =>
    batches.transact(async (uow, { limit, except, pick }) => {
      const checks = await uow.tx.query<WaitCheck>(TAKE, [limit, except])
      if (checks.length === 0) return null
      pick([...new Set(checks.map(({ runId }) => runId))])
      const runs = await uow.lockRuns(checks.map(({ runId, activityId }) => ({ id: runId, activityId })))
      const left = await checkWaits(uow, runs)
      const done = checks.filter(({ runId }) => !left.has(uow.runs.get(runId)!))
      uow.tx.defer({ text: REMOVE, values: [done.map(({ arrival }) => arrival), done.map(({ runId }) => runId)] })
      return checks.length === limit || left.size > 0 ? uow.now : null
    })
}
