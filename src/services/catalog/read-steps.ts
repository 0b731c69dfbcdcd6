import { readCondition } from '../../catalog/conditions/read-condition.js'
import { type GraphStep, readStepGraph } from '../../catalog/step-graph.js'
import { readExecution } from '../../model/execution.js'
import type { ExecutionInput, Optional, TargetInput } from '../../model/inputs.js'
import { withoutBlanks } from '../../model/json.js'
import { LIMITS } from '../../model/limits.js'
import { invalid, placed, Refusal, tooLarge, within } from '../../model/refusal.js'
import type { Step } from '../../model/target.js'
import { inStep } from '../../model/text.js'
import type { Setting } from '../../targets/contract.js'
import { readTarget } from '../../targets/index.js'

export type StepInput = { id: string; target: TargetInput } & Optional<{
  needs: string[]
  execution: ExecutionInput
  if: string
  continueOnFailure: boolean
}>

const FIELD = ['steps']

async function readStep(given: StepInput, { id, needs, ancestors }: GraphStep, previous: Step[], setting: Setting) {
  const { target, execution } = given
  const stored = previous.find((step) => step.id === id)
  // Any workflow may one day be called by an event.
  const roots = { event: true, steps: ancestors }
  return withoutBlanks<Step>({
    id,
    needs,
    target: within(['target'], () => readTarget(target, stored?.target, setting, roots)),
    execution: execution && within(['execution'], () => readExecution(execution, stored?.execution)),
    condition: given.if == null ? null : await readCondition(given.if, ancestors),
    continueOnFailure: given.continueOnFailure || null,
  })
}

/** The steps of a new version. `previous` are those of the last, from which hidden values are kept. */
export async function readSteps(given: StepInput[], previous: Step[], setting: Setting): Promise<Step[]> {
  if (given.length === 0) throw invalid(FIELD, 'A workflow needs a step. Add one.')
  if (given.length > LIMITS.workflowSteps) {
    throw tooLarge(FIELD, `The workflow has ${given.length} steps, and the limit is ${LIMITS.workflowSteps}. Split it.`)
  }
  const steps: Step[] = []
  for (const [index, step] of within(FIELD, () => readStepGraph(given)).entries()) {
    try {
      steps.push(await readStep(given[index]!, step, previous, setting))
    } catch (thrown) {
      const error = placed([...FIELD, String(index)], thrown)
      throw error instanceof Refusal ? new Refusal(error.code, error.field, inStep(step.id, error.message)) : error
    }
  }
  return steps
}
