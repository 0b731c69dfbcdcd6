// Child runs: a workflow's steps, and a fan-out's inputs.
import { newId } from '../../db/ids.js'
import { ownerOf } from '../../model/definition.js'
import type { Target } from '../../model/target.js'
import { holdPrice, isPriced, rejectionOf, templateFailure, type Verdict } from '../admission/admit-target.js'
import { refuse } from '../firing/create-run.js'
import { enqueue } from '../queue/enqueue.js'
import { endRun } from '../runs/end-run.js'
import { announceRun } from '../runs/notify.js'
import { NOTICE } from '../runs/run-target.js'
import { newRunRow, OpenRun } from '../unit-of-work/open-run.js'
import type { Ledger } from '../unit-of-work/unit-of-work.js'

export function openChild(ledger: Ledger, parent: OpenRun, stepId: string | null): OpenRun {
  const above = parent.row
  const row = newRunRow({ ...above, id: newId(ledger.now), firedAt: ledger.now })
  row.parentId = above.id
  row.rootId = above.rootId ?? above.id
  row.stepId = stepId
  row.seq = above.childCount ?? 0
  row.workflowVersion = above.workflowVersion
  row.triggerEventId = above.triggerEventId
  row.traceparent = above.traceparent && ledger.runtime.engine.tracing.newSpan(above.traceparent, row.id)
  above.childCount = row.seq + 1
  if (stepId !== NOTICE) above.plan = { ...above.plan, open: above.plan!.open + 1 }
  return ledger.open(new OpenRun(row, null, parent.revised, ledger.rules))
}

export function admitChild(ledger: Ledger, child: OpenRun, verdict: Verdict): void {
  const rejection = rejectionOf(ledger, child, verdict)
  if (rejection) {
    refuse(ledger, child, rejection.reason, rejection.message)
    if (child.row.stepId !== NOTICE) ledger.pending.endedChildren.push(child)
    return
  }
  holdPrice(ledger, child, verdict)
  announceRun(ledger, child, 'FIRED', ledger.now)
  if (verdict.kind === 'broken') endRun(ledger, child, 'FAILED', templateFailure(verdict.error))
  else enqueue(ledger, child)
}

export const loadWallets = ({ tx, rules, budget }: Ledger, work: { run: OpenRun; target: Target }[]) =>
  budget.loadWallets(
    tx,
    work.filter(({ target }) => isPriced(rules, target)).map(({ run }) => ownerOf(run.definition)),
  )

/** Counts an ended child toward its parent. A step that found no new commits lets the workflow go on. */
export function countChild(ledger: Ledger, parent: OpenRun, { row: child }: OpenRun): void {
  const plan = { ...parent.row.plan!, open: parent.row.plan!.open - 1 }
  parent.row.plan = plan
  ledger.pending.advancing.add(parent)
  if (child.status === 'SUCCEEDED' || child.status === 'SKIPPED') {
    if (child.stepId !== null) plan.done = [...plan.done!, child.stepId]
  } else if (!plan.failure) {
    const which = child.stepId === null ? `The run of input ${child.seq}` : `The step "${child.stepId}"`
    const why = child.message === null ? '.' : `: ${child.message}`
    plan.failure = {
      type: child.stepId === null ? 'ChildFailed' : 'StepFailed',
      message: `${which} ended ${child.status}${why}`,
    }
    if (child.stepId !== null && plan.open > 0) ledger.pending.stopping.push(parent)
  }
}
