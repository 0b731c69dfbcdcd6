import type { Caller } from '../../access/caller.js'
import { readCode } from '../../catalog/code.js'
import { readInputSchema } from '../../catalog/input-schema.js'
import { readNames, savedField } from '../../catalog/saved-fields.js'
import { Workflow } from '../../db/entities/config.js'
import type { Optional } from '../../model/inputs.js'
import { conflict } from '../../model/refusal.js'
import { readName } from '../../model/text.js'
import { saveInlineSchedule } from '../activities/inline-schedule.js'
import type { App } from '../app.js'
import { existsAlready, type SaveArgs } from '../create-only.js'
import { mutate } from '../mutate.js'
import { readSteps, type StepInput } from './read-steps.js'

export type PublishWorkflowInput = { code: string; steps: StepInput[] } & Optional<{
  name: string
  inputSchema: unknown
  groups: string[]
  schedule: Parameters<typeof saveInlineSchedule>[3]
}>

export function publishWorkflow(
  app: App,
  caller: Caller,
  { input, createOnly, expectedVersion }: SaveArgs<PublishWorkflowInput> & Optional<{ expectedVersion: number }>,
) {
  const mutation = { operation: 'publishWorkflow', subject: input.code, changesConfig: true }
  return mutate(app, caller, mutation, async (uow, audit) => {
    const { configCache } = uow
    const code = readCode(input.code, ['input', 'code'])
    const last = configCache.workflows.get(code)?.at(-1)
    if (createOnly && last) throw existsAlready('workflow', code, 'code')
    if (expectedVersion != null && expectedVersion !== last?.version) {
      throw conflict(
        ['expectedVersion'],
        `Version ${expectedVersion} is not the workflow's latest: somebody has changed it. Read it again, and redo your change.`,
      )
    }
    const workflow = uow.saveConfig(Workflow, {
      code,
      version: (last?.version ?? 0) + 1,
      name: savedField(input.name, last?.name, null, (name) => readName(name, ['input', 'name'])),
      inputSchema: savedField(input.inputSchema, last?.inputSchema, null, (schema) =>
        readInputSchema(schema, ['input', 'inputSchema']),
      ),
      groups: savedField(input.groups, last?.groups, [], (groups) => readNames(groups, ['input', 'groups'])),
      steps: await readSteps(input.steps, last?.steps ?? [], { configCache, principal: caller, nodePath: null }),
      publishedAt: uow.now,
    })
    if (input.schedule !== undefined) await saveInlineSchedule(uow, caller, workflow, input.schedule)
    const { version, groups, steps } = workflow
    audit.changes = { code, version, groups, steps: steps.map((step) => step.id) }
    return { workflow }
  })
}
