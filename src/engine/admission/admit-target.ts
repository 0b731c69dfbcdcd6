// The part of admission that top-level runs, steps and notices share: the target, and its price.
import type { Principal } from '../../access/caller.js'
import { ownerOf } from '../../model/definition.js'
import type { RunReason } from '../../model/enums.js'
import type { Json } from '../../model/json.js'
import { originalRunIdOf } from '../../model/lineage.js'
import { Refusal } from '../../model/refusal.js'
import type { Target } from '../../model/target.js'
import { TemplateError } from '../../model/template.js'
import { instant, storable } from '../../model/text.js'
import type { TemplateScope } from '../../targets/contract.js'
import { admitTarget } from '../../targets/index.js'
import { inputOf, replaceInput } from '../runs/run-target.js'
import type { OpenRun } from '../unit-of-work/open-run.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'

export interface Rejection {
  reason: RunReason
  message: string
}

export type Verdict =
  | { kind: 'admitted'; price: number }
  | ({ kind: 'rejected' } & Rejection)
  /** A template names a path that is not there: the run is admitted, and fails at once. */
  | { kind: 'broken'; error: TemplateError }

export interface Circumstances extends Pick<TemplateScope, 'event' | 'steps'> {
  principal: Principal
  /** Takes the place of the stored input. */
  input?: Json
  /** What `{{ input }}` means, where that is not `input`. */
  workflowInput?: Json
}

export function rejectionFor(error: unknown): Rejection {
  if (!(error instanceof Refusal)) throw error
  return { reason: error.code === 'FORBIDDEN' ? 'FORBIDDEN' : 'INVALID_TARGET', message: storable(error.message) }
}

/** Checks the target and renders it into the run. */
export function judgeTarget(
  { configCache, documents }: UnitOfWork,
  run: OpenRun,
  target: Target,
  circumstances: Circumstances,
): Verdict {
  const { row, definition } = run
  const { principal, input, event, steps } = circumstances
  const scope = (): TemplateScope => ({
    run: { id: row.id, originalId: originalRunIdOf(row), scheduledAt: instant(row.scheduledAt) },
    activity: { id: row.activityId, key: definition.key ?? null },
    input: circumstances.workflowInput ?? input ?? null,
    event,
    steps,
  })
  try {
    const { nodePath, workflowVersion } = row
    const admitted = admitTarget(target, { configCache, principal, nodePath, scope, input, workflowVersion })
    if (admitted.input !== inputOf(row, definition, event?.payload)) {
      replaceInput(row, admitted.input)
      documents.count(admitted.input)
    }
    if (admitted.target !== target) {
      row.given = { ...row.given, target: admitted.target }
      documents.count(admitted.target)
    }
    row.workflowVersion = admitted.workflowVersion ?? row.workflowVersion
    return { kind: 'admitted', price: admitted.price ?? 0 }
  } catch (error) {
    return error instanceof TemplateError ? { kind: 'broken', error } : { kind: 'rejected', ...rejectionFor(error) }
  }
}

/** Why the target cannot go ahead: its own fault, or the wallet's. */
export function rejectionOf({ quotas }: UnitOfWork, { definition }: OpenRun, verdict: Verdict): Rejection | null {
  if (verdict.kind === 'rejected') return verdict
  if (verdict.kind === 'broken' || verdict.price === 0) return null
  const balance = quotas.balance(ownerOf(definition))
  if (balance >= verdict.price) return null
  const message = `The endpoint costs ${verdict.price} credits, and the wallet of ${ownerOf(definition)} holds ${balance}. Ask an admin to credit it.`
  return { reason: 'INSUFFICIENT_FUNDS', message }
}

/** Takes the price now. It goes back if the run ends without success. */
export function holdPrice({ quotas }: UnitOfWork, { row, definition }: OpenRun, verdict: Verdict): void {
  if (verdict.kind !== 'admitted' || verdict.price === 0) return
  quotas.charge(ownerOf(definition), verdict.price)
  row.price = verdict.price
}

export const templateFailure = ({ message }: TemplateError) => ({
  error: { type: 'TemplateError', message: storable(message) },
})
