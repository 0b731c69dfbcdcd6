import type { Caller } from '../../access/caller.js'
import type { ActiveRun } from '../../db/entities/run.js'
import { endAttempt, type OpenRun } from '../../engine/index.js'
import type { Optional } from '../../model/inputs.js'
import { LIMITS } from '../../model/limits.js'
import type { Outcome } from '../../model/outcome.js'
import { invalid, Refusal, tooLarge, within } from '../../model/refusal.js'
import { storable } from '../../model/text.js'
import { readWorkerOutput } from '../../targets/index.js'
import type { App } from '../app.js'
import { inSlices } from '../../model/in-slices.js'
import { guarded } from '../mutate.js'
import { mutateShared } from '../shared-commit.js'
import { heldRun, mutateLeased, runNamedBy } from './lease.js'

type Result = Optional<{
  succeeded: { output?: unknown }
  failed: { message: string } & Optional<{ type: string; retryable: boolean }>
  cancelled: boolean
}>

function outcomeOf({ succeeded, failed, cancelled }: Result, run: OpenRun): Outcome {
  if (succeeded) return within(['result', 'succeeded', 'output'], () => readWorkerOutput(run.target, succeeded.output))
  if (failed) {
    const error = { type: storable(failed.type ?? 'Error', LIMITS.nameLength), message: storable(failed.message) }
    return { kind: 'failed', error, retryable: failed.retryable ?? true }
  }
  if (cancelled) return { kind: 'cancelled' }
  throw invalid(['result', 'cancelled'], 'False is no result. Give `succeeded`, `failed`, or `cancelled: true`.')
}

export function finishRun(
  app: App,
  caller: Caller,
  { lease, result }: { lease: string; result: Result },
): Promise<{ run: ActiveRun; deduplicated: boolean }> {
  return mutateLeased(app, caller, { operation: 'finishRun', lease }, (uow, run, audit) => {
    const outcome = outcomeOf(result, run)
    endAttempt(uow, run, outcome, uow.now)
    audit.changes = { runId: run.row.id, result: result.succeeded ? 'succeeded' : outcome.kind }
    return { run: run.row, deduplicated: false }
  })
}

const FINISH_MANY = { operation: 'finishRuns' }
/** Results that are stored, or not, together, and have one audit entry. */
const SHARE = 100

interface Finished {
  lease: string
  result: Result
}

/** Returns the leases whose results it refused. */
function finishShare(app: App, caller: Caller, share: Finished[]): Promise<string[]> {
  const named = share.map(({ lease }) => runNamedBy(lease))
  return mutateShared(app, caller, { ...FINISH_MANY, runs: named.flatMap((run) => run ?? []) }, (uow, audit) => {
    const runIds: string[] = []
    const refused: string[] = []
    share.forEach(({ lease, result }, index) => {
      try {
        const run = heldRun(uow, caller, lease, named[index])
        endAttempt(uow, run, outcomeOf(result, run), uow.now)
        runIds.push(run.row.id)
      } catch (error) {
        if (!(error instanceof Refusal)) throw error
        refused.push(lease)
      }
    })
    audit.changes = { runIds, refused: refused.length }
    return refused
  })
}

export async function finishRuns(app: App, caller: Caller, { results }: { results: Finished[] }) {
  const shares = await guarded(app, caller, FINISH_MANY, async () => {
    if (results.length <= LIMITS.claimedRuns) return [...inSlices(results, () => 1, SHARE)]
    throw tooLarge(
      ['results'],
      `${results.length} is over the limit of ${LIMITS.claimedRuns} results. Send them in parts.`,
    )
  })
  return { refused: (await Promise.all(shares.map(({ items }) => finishShare(app, caller, items)))).flat() }
}
