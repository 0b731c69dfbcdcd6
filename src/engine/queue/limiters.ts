// The duty that lets parked runs in, oldest first, as nodes and endpoints have room.
import type { Step } from '../loop.js'
import type { Runtime } from '../runtime.js'
import { Batches, idsOf } from '../unit-of-work/batches.js'
import { ENDPOINT_GATE, enqueue, makeReady, NODE_GATE, parkAtNode } from './enqueue.js'
import { enteringNodes } from './max-running.js'
import { outdatedAtNodes } from './node-pause.js'
import { less } from './parked-runs.js'
import { enteringEndpoints } from './rate-limit.js'

const BATCH = 1000

const GATES = `with recursive gates(gate) as (
    select min(gate) from run
    union all select (select min(gate) from run where gate > gates.gate) from gates where gate is not null
  ) select gate from gates where gate is not null`

export function openGates(runtime: Runtime): Step {
  const batches = new Batches(runtime, BATCH, 'A waiting run could not be let in')
  return () => letIn(runtime, batches)
}

async function letIn(runtime: Runtime, batches: Batches): Promise<number | null> {
  const gates = (await runtime.db.query<{ gate: string }>(GATES)).map(({ gate }) => gate)
  if (gates.length === 0) return null
  return batches.transact(async (ledger, batch) => {
    // One server at a time, so that what is counted here stays true until the commit.
    await ledger.tx.query("select pg_advisory_xact_lock(hashtext('punctual gates'))")
    const paths = gates.filter((gate) => gate.startsWith(NODE_GATE)).map((gate) => gate.slice(NODE_GATE.length))
    const relabelled = await outdatedAtNodes(ledger, paths, batch)
    const entering = await enteringNodes(ledger, paths, less(batch, relabelled))
    const codes = gates.filter((gate) => gate.startsWith(ENDPOINT_GATE)).map((gate) => gate.slice(ENDPOINT_GATE.length))
    const rated = await enteringEndpoints(ledger, codes, less(less(batch, relabelled), entering))
    const admitted = new Set(entering.map(({ id }) => id))
    const chosen = [...relabelled, ...entering, ...rated.entering]
    batch.pick(idsOf(chosen))
    for (const run of await ledger.lockRuns(chosen)) {
      const { row } = run
      if (row.gate?.startsWith(ENDPOINT_GATE)) makeReady(ledger, run)
      else if (row.gate === null) continue
      else if (admitted.has(row.id) || !parkAtNode(ledger, run)) {
        if (row.parentId === null) row.released = true
        enqueue(ledger, run)
      }
    }
    return chosen.length >= batch.limit ? ledger.now : rated.nextAt
  })
}
