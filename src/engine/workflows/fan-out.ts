// A fan-out: one child run of the workflow for each input that its `inputsFrom` action returned.
import type { Json } from '../../model/json.js'
import { checkWorkflowInput } from '../../targets/index.js'
import { rejectionFor, type Verdict } from '../admission/admit-target.js'
import { inherit } from '../runs/retry-of.js'
import { repeatsChildren, workflowOf } from '../runs/run-target.js'
import { OpenRun } from '../unit-of-work/open-run.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'
import { admitChild, openChild } from './child-run.js'
import { failedChildren } from './resume.js'

export async function startInputs(uow: UnitOfWork, parent: OpenRun, given: Json[]): Promise<void> {
  if (parent.row.status !== 'RUNNING') return
  const workflow = workflowOf(parent.row, parent.definition, uow.configCache)
  const failed = repeatsChildren(parent) ? await failedChildren(uow, parent) : undefined
  const inputs = failed?.map((each) => each.given!.input!) ?? given
  for (const [place, input] of inputs.entries()) {
    const child = openChild(uow, parent)
    const earlier = failed?.[place]
    if (earlier) inherit(child.row, { earlier, isSameTarget: true, hasChildren: earlier.childCount !== null })
    child.row.given = { input }
    let verdict: Verdict = { kind: 'admitted', price: 0 }
    try {
      checkWorkflowInput(workflow, input)
    } catch (error) {
      verdict = { kind: 'rejected', ...rejectionFor(error) }
    }
    admitChild(uow, child, verdict)
  }
  uow.pending.advancing.add(parent)
}
