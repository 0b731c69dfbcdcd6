import type { ConfigCache } from '../../db/config-cache.js'
import type { ActiveRun } from '../../db/entities/run.js'
import type { Definition } from '../../model/definition.js'
import type { Step } from '../../model/target.js'
import { workflowOf } from '../runs/run-target.js'

/** The steps of a running workflow that have not begun, and whose needs are met. */
export function readySteps(run: ActiveRun, definition: Definition, configCache: ConfigCache): Step[] {
  const { plan, status } = run
  if (!plan?.begun || plan.failure || status !== 'RUNNING') return []
  const begun = new Set(plan.begun)
  const done = new Set(plan.done)
  return workflowOf(run, definition, configCache).steps.filter(
    (step) => !begun.has(step.id) && step.needs.every((id) => done.has(id)),
  )
}
