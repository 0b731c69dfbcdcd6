// Child runs: a workflow's steps, a fan-out's inputs, and notices.
import { newId } from '../../db/ids.js'
import { ownerOf } from '../../model/definition.js'
import type { RunCause } from '../../model/enums.js'
import type { Target } from '../../model/target.js'
import { isPriced } from '../../targets/index.js'
import { holdPrice, rejectionOf, templateFailure, type Verdict } from '../admission/admit-target.js'
import { refuse } from '../firing/create-run.js'
import { enqueue } from '../queue/enqueue.js'
import { endRun } from '../runs/end-run.js'
import { announceRun } from '../runs/notify-rules.js'
import { isNotice, stepOf } from '../runs/run-target.js'
import { newRunRow, OpenRun } from '../unit-of-work/open-run.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'

export function openChild(uow: UnitOfWork, parent: OpenRun, own: { stepId?: string; cause?: RunCause } = {}): OpenRun {
  const above = parent.row
  const row = newRunRow({ ...above, id: newId(uow.now), firedAt: uow.now, cause: own.cause ?? above.cause })
  row.parentId = above.id
  row.rootId = above.rootId ?? above.id
  row.stepId = own.stepId ?? null
  row.seq = above.childCount ?? 0
  row.workflowVersion = above.workflowVersion
  row.triggerEventId = above.triggerEventId
  row.traceparent = above.traceparent && uow.runtime.engine.tracing.newSpan(above.traceparent, row.id)
  above.childCount = row.seq + 1
  if (!isNotice(row)) above.plan = { ...above.plan, open: above.plan!.open + 1 }
  return uow.open(new OpenRun(row, null, parent.revised, uow.configCache))
}

export function admitChild(uow: UnitOfWork, child: OpenRun, verdict: Verdict): void {
  const rejection = rejectionOf(uow, child, verdict)
  if (rejection) {
    refuse(uow, child, rejection.reason, rejection.message)
    if (!isNotice(child.row)) uow.pending.endedChildren.push(child)
    return
  }
  holdPrice(uow, child, verdict)
  announceRun(uow, child, 'FIRED', uow.now)
  if (verdict.kind === 'broken') endRun(uow, child, 'FAILED', templateFailure(verdict.error))
  else enqueue(uow, child)
}

export const loadWallets = ({ tx, configCache, quotas }: UnitOfWork, work: { run: OpenRun; target: Target }[]) =>
  quotas.loadWallets(
    tx,
    work.filter(({ target }) => isPriced(configCache, target)).map(({ run }) => ownerOf(run.definition)),
  )

/** Whether its parent goes on. Cancelling is no failure, so it stops a workflow whatever the step says. */
function isTolerated({ configCache }: UnitOfWork, { row, definition }: OpenRun): boolean {
  if (row.status === 'SUCCEEDED' || row.status === 'SKIPPED') return true
  return row.stepId !== null && row.status !== 'CANCELLED' && !!stepOf(row, definition, configCache).continueOnFailure
}

/** Counts an ended child toward its parent. */
export function countChild(uow: UnitOfWork, parent: OpenRun, ended: OpenRun): void {
  const child = ended.row
  const plan = { ...parent.row.plan!, open: parent.row.plan!.open - 1 }
  parent.row.plan = plan
  uow.pending.advancing.add(parent)
  if (isTolerated(uow, ended)) {
    if (child.stepId !== null) plan.done = [...plan.done!, child.stepId]
  } else if (!plan.failure) {
    const which = child.stepId === null ? `The run of input ${child.seq}` : `The step "${child.stepId}"`
    const why = child.message === null ? '.' : `: ${child.message}`
    plan.failure = {
      type: child.stepId === null ? 'ChildFailed' : 'StepFailed',
      message: `${which} ended ${child.status}${why}`,
    }
    if (child.stepId !== null && plan.open > 0) uow.pending.stopping.push(parent)
  }
}
