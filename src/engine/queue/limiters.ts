// The service that lets parked runs in, oldest first, as nodes and endpoints have room.
import type { Step } from '../loop.js'
import type { Runtime } from '../runtime.js'
import { Batches, idsOf } from '../unit-of-work/batches.js'
import { ENDPOINT_LIMITER, enqueue, makeReady, NODE_LIMITER, parkAtNode } from './enqueue.js'
import { enteringNodes } from './max-running.js'
import { outdatedAtNodes } from './node-pause.js'
import { less } from './parked-runs.js'
import { enteringEndpoints, lockLimiters } from './rate-limit.js'

const BATCH = 1000

const LIMITERS = `with recursive limiters(limiter) as (
    select min(limiter) from active_run
    union all select (select min(limiter) from active_run where limiter > limiters.limiter) from limiters where limiter is not null
  ) select limiter from limiters where limiter is not null`

export function releaseParkedRuns(runtime: Runtime): Step {
  const batches = new Batches(runtime, BATCH, 'A waiting run could not be let in')
  return () => letIn(runtime, batches)
}

async function letIn(runtime: Runtime, batches: Batches): Promise<number | null> {
  const limiters = (await runtime.db.query<{ limiter: string }>(LIMITERS)).map(({ limiter }) => limiter)
  if (limiters.length === 0) return null
  return batches.transact(async (uow, batch) => {
    await lockLimiters(uow.tx)
    const paths = limiters
      .filter((limiter) => limiter.startsWith(NODE_LIMITER))
      .map((limiter) => limiter.slice(NODE_LIMITER.length))
    const relabelled = await outdatedAtNodes(uow, paths, batch)
    const entering = await enteringNodes(uow, paths, less(batch, relabelled))
    const codes = limiters
      .filter((limiter) => limiter.startsWith(ENDPOINT_LIMITER))
      .map((limiter) => limiter.slice(ENDPOINT_LIMITER.length))
    const rated = await enteringEndpoints(uow, codes, less(less(batch, relabelled), entering))
    const admitted = new Set(entering.map(({ id }) => id))
    const chosen = [...relabelled, ...entering, ...rated.entering]
    batch.pick(idsOf(chosen))
    for (const run of await uow.lockRuns(chosen)) {
      const { row } = run
      if (row.limiter?.startsWith(ENDPOINT_LIMITER)) makeReady(uow, run)
      else if (row.limiter === null) continue
      else if (admitted.has(row.id) || !parkAtNode(uow, run)) {
        if (row.parentId === null) row.released = true
        enqueue(uow, run)
      }
    }
    return chosen.length >= batch.limit ? uow.now : rated.nextAt
  })
}
