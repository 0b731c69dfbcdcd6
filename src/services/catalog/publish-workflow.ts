import type { Caller } from '../../access/caller.js'
import { readCode } from '../../catalog/code.js'
import { readInputSchema } from '../../catalog/input-schema.js'
import { readNames, savedField } from '../../catalog/saved-fields.js'
import { latestWorkflow } from '../../catalog/workflows.js'
import type { ConfigFields } from '../../db/config-cache.js'
import { Workflow } from '../../db/entities/config.js'
import type { UnitOfWork } from '../../engine/index.js'
import type { Optional } from '../../model/inputs.js'
import { conflict, withinAsync } from '../../model/refusal.js'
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

/** The next version. Its number follows those of a deleted workflow too, which old runs still name. */
export async function readWorkflow(
  { configCache, now }: UnitOfWork,
  caller: Caller,
  code: string,
  input: PublishWorkflowInput,
): Promise<ConfigFields<Workflow>> {
  const last = latestWorkflow(configCache, code)
  return {
    code,
    version: (configCache.workflows.get(code)?.length ?? 0) + 1,
    name: savedField(input.name, last?.name, null, (name) => readName(name, ['name'])),
    inputSchema: savedField(input.inputSchema, last?.inputSchema, null, (schema) =>
      readInputSchema(schema, ['inputSchema']),
    ),
    groups: savedField(input.groups, last?.groups, [], (groups) => readNames(groups, ['groups'])),
    steps: await readSteps(input.steps, last?.steps ?? [], { configCache, principal: caller, nodePath: null }),
    publishedAt: now,
  }
}

export function publishWorkflow(
  app: App,
  caller: Caller,
  { input, createOnly, expectedVersion }: SaveArgs<PublishWorkflowInput> & Optional<{ expectedVersion: number }>,
) {
  const mutation = { operation: 'publishWorkflow', subject: input.code, changesConfig: true }
  return mutate(app, caller, mutation, async (uow, audit) => {
    const code = readCode(input.code, ['input', 'code'])
    const last = latestWorkflow(uow.configCache, code)
    if (createOnly && last) throw existsAlready('workflow', code, 'code')
    if (expectedVersion != null && expectedVersion !== last?.version) {
      throw conflict(
        ['expectedVersion'],
        `Version ${expectedVersion} is not the workflow's latest: somebody has changed it. Read it again, and redo your change.`,
      )
    }
    const workflow = await withinAsync(['input'], async () => {
      const saved = uow.saveConfig(Workflow, await readWorkflow(uow, caller, code, input))
      if (input.schedule !== undefined) await saveInlineSchedule(uow, caller, saved, input.schedule)
      return saved
    })
    const { version, groups, steps } = workflow
    audit.changes = { code, version, groups, steps: steps.map((step) => step.id) }
    return { workflow }
  })
}
