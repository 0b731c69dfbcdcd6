import type { Caller } from '../../access/caller.js'
import type { ActiveRun } from '../../db/entities/run.js'
import { endAttempt, type OpenRun } from '../../engine/index.js'
import type { Optional } from '../../model/inputs.js'
import { LIMITS } from '../../model/limits.js'
import type { Outcome } from '../../model/outcome.js'
import { invalid, within } from '../../model/refusal.js'
import { storable } from '../../model/text.js'
import { readWorkerOutput } from '../../targets/index.js'
import type { App } from '../app.js'
import { mutateLeased } from './lease.js'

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
