import type { Caller } from '../../access/caller.js'
import { readCode } from '../../catalog/code.js'
import { readInputSchema } from '../../catalog/input-schema.js'
import { readNames, savedField } from '../../catalog/saved-fields.js'
import { readStepGraph } from '../../catalog/step-graph.js'
import { Workflow } from '../../db/entities/config.js'
import { readExecution } from '../../model/execution.js'
import type { ExecutionInput, Optional, TargetInput } from '../../model/inputs.js'
import { withoutBlanks } from '../../model/json.js'
import { LIMITS } from '../../model/limits.js'
import { invalid, tooLarge, within } from '../../model/refusal.js'
import type { Step } from '../../model/target.js'
import { readName } from '../../model/text.js'
import type { Setting } from '../../targets/contract.js'
import { readTarget } from '../../targets/index.js'
import { saveInlineSchedule } from '../activities/inline-schedule.js'
import type { App } from '../app.js'
import { mutate } from '../mutate.js'

type StepInput = { id: string; target: TargetInput } & Optional<{
  needs: string[]
  execution: ExecutionInput
}>

export type PublishWorkflowInput = { code: string; steps: StepInput[] } & Optional<{
  name: string
  inputSchema: unknown
  groups: string[]
  schedule: Parameters<typeof saveInlineSchedule>[3]
}>

function readSteps(given: StepInput[], previous: Step[], setting: Setting): Step[] {
  if (given.length === 0) throw invalid([], 'A workflow needs a step. Add one.')
  if (given.length > LIMITS.workflowSteps) {
    throw tooLarge([], `The workflow has ${given.length} steps, and the limit is ${LIMITS.workflowSteps}. Split it.`)
  }
  return readStepGraph(given).map(({ id, needs, ancestors }, index) => {
    const { target, execution } = given[index]!
    const stored = previous.find((step) => step.id === id)
    // Any workflow may one day be called by an event.
    const roots = { event: true, steps: ancestors }
    return withoutBlanks<Step>({
      id,
      needs,
      target: within([String(index), 'target'], () => readTarget(target, stored?.target, setting, roots)),
      execution: execution && within([String(index), 'execution'], () => readExecution(execution, stored?.execution)),
    })
  })
}

export const publishWorkflow = (app: App, caller: Caller, { input }: { input: PublishWorkflowInput }) =>
  mutate(app, caller, { operation: 'publishWorkflow', changesConfig: true }, async (uow, audit) => {
    const { configCache } = uow
    const code = readCode(input.code, ['input', 'code'])
    const last = configCache.workflows.get(code)?.at(-1)
    const workflow = uow.saveConfig(Workflow, {
      code,
      version: (last?.version ?? 0) + 1,
      name: savedField(input.name, last?.name, null, (name) => readName(name, ['input', 'name'])),
      inputSchema: savedField(input.inputSchema, last?.inputSchema, null, (schema) =>
        readInputSchema(schema, ['input', 'inputSchema']),
      ),
      groups: savedField(input.groups, last?.groups, [], (groups) => readNames(groups, ['input', 'groups'])),
      steps: within(['input', 'steps'], () =>
        readSteps(input.steps, last?.steps ?? [], { configCache, principal: caller, nodePath: null }),
      ),
      publishedAt: uow.now,
    })
    if (input.schedule !== undefined) await saveInlineSchedule(uow, caller, workflow, input.schedule)
    const { version, groups, steps } = workflow
    audit.changes = { code, version, groups, steps: steps.map((step) => step.id) }
    return { workflow }
  })
