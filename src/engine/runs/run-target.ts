// What a run carries out: its activity's target, a step of its workflow, or a notice to an endpoint.
import type { ConfigCache } from '../../db/config-cache.js'
import type { Workflow } from '../../db/entities/config.js'
import type { ActiveRun } from '../../db/entities/run.js'
import type { Definition } from '../../model/definition.js'
import type { ExecutionOptions } from '../../model/execution.js'
import type { Json } from '../../model/json.js'
import { keptParentsOf, originalCauseOf } from '../../model/lineage.js'
import { type Step, storedInputOf, type Target } from '../../model/target.js'
import type { Route } from '../../targets/contract.js'
import { facetsOfTarget, kindOf } from '../../targets/index.js'

/** Whether it is a child run that tells an endpoint of its parent, on which it has no bearing. */
export const isNotice = ({ cause }: ActiveRun) => cause === 'NOTICE'

/** Whether it is the retry of a run that has fanned out, whose inputs it takes, rather than ask its action for new ones. */
export const repeatsChildren = (run: { row: ActiveRun; route: Route }) =>
  run.row.lineage !== null && keptParentsOf(run.row).length > 0 && run.route.queue !== null

export function workflowOf(
  run: Pick<ActiveRun, 'workflowVersion'>,
  definition: Definition,
  configCache: ConfigCache,
): Workflow {
  const code = facetsOfTarget(definition.target).workflowCode!
  const workflow = configCache.workflows.get(code)?.[run.workflowVersion! - 1]
  if (!workflow) throw new Error(`Version ${run.workflowVersion} of the workflow ${code} is not loaded`)
  return workflow
}

export const stepOf = (
  run: Pick<ActiveRun, 'workflowVersion' | 'stepId'>,
  definition: Definition,
  configCache: ConfigCache,
): Step => workflowOf(run, definition, configCache).steps.find((step) => step.id === run.stepId)!

export function targetOf(run: ActiveRun, definition: Definition, configCache: ConfigCache): Target {
  if (run.given?.target) return run.given.target
  if (run.parentId === null) return definition.target
  if (run.stepId !== null) return stepOf(run, definition, configCache).target
  return kindOf(definition.target).fanOut!.targetOfInput(definition.target)
}

export function optionsOf(
  run: ActiveRun,
  definition: Definition,
  configCache: ConfigCache,
): ExecutionOptions | undefined {
  if (isNotice(run)) return undefined
  if (run.stepId === null) return definition.execution
  const own = stepOf(run, definition, configCache).execution
  const inherited = definition.execution
  if (!inherited) return own
  return {
    scheduleToCloseTimeout: inherited.scheduleToCloseTimeout,
    ...own,
    headers: { ...inherited.headers, ...own?.headers },
  }
}

/** Whether its input is its trigger event's payload, which is stored once however many runs the event fires. */
export const takesPayload = (run: Pick<ActiveRun, 'given' | 'parentId' | 'triggerEventId'>, definition: Definition) =>
  run.triggerEventId !== null &&
  run.parentId === null &&
  run.given?.input === undefined &&
  storedInputOf(definition.target) === null

export function inputOf(
  run: Pick<ActiveRun, 'given' | 'parentId'>,
  definition: Definition,
  payload: Json = null,
): Json {
  if (run.given?.input !== undefined) return run.given.input
  return run.parentId === null ? (storedInputOf(definition.target) ?? payload) : null
}

/** The input that `runNow` was given for a run that it fired, or null. */
export const suppliedInputIn = (given: ActiveRun['given']): Json =>
  given?.supplied === undefined ? (given?.input ?? null) : given.supplied

/** Gives the run another input, and keeps the one that a retry must have. */
export function replaceInput(row: ActiveRun, input: Json): void {
  const { given } = row
  const isManual = row.parentId === null && originalCauseOf(row) === 'MANUAL'
  row.given = isManual ? { ...given, input, supplied: suppliedInputIn(given) } : { ...given, input }
}
