import { checkAction } from '../../catalog/actions.js'
import { checkInput } from '../../catalog/input-schema.js'
import { checkWorkflow } from '../../catalog/workflows.js'
import type { Optional } from '../../model/inputs.js'
import { type Json, type JsonObject, withoutBlanks } from '../../model/json.js'
import type { Outcome } from '../../model/outcome.js'
import { callOf } from '../action/call-of-attempt.js'
import { actionRoute } from '../action/queue.js'
import { fieldsOf, type Kind } from '../kind.js'
import {
  firedInput,
  type GivenInput,
  INPUT_FIELD,
  readStoredInput,
  type StoredInput,
  templatedInput,
} from '../stored-input.js'
import { readInputs } from './inputs.js'

type WorkflowCallInput = { code: string } & GivenInput & Optional<{ version: number; inputsFrom: string }>

interface WorkflowTarget extends StoredInput {
  type: 'WORKFLOW'
  code: string
  version?: number
  inputsFrom?: string
}

const INPUTS_FROM_FIELD = ['inputsFrom']

/** The output has passed `readInputs`. */
const asChildren = (outcome: Outcome): Outcome =>
  outcome.kind === 'succeeded' ? { kind: 'children', inputs: outcome.output as Json[] } : outcome

/**
 * Its attempt gives children, which `engine/workflows/` starts. With `inputsFrom`, the run's input is that action's, and
 * the workflow's schema holds for what it returns.
 */
export const workflow: Kind<WorkflowCallInput, WorkflowTarget> = {
  type: 'WORKFLOW',
  member: 'workflow',

  read(given, _stored, setting, roots, kindOf) {
    const { configCache, principal, nodePath } = setting
    const version = given.version ?? undefined
    const found = checkWorkflow(configCache, principal, { code: given.code.trim(), version }, 'saved')
    if (nodePath !== null)
      for (const { target } of found.steps) kindOf(target).checkOnNode?.(target, configCache, nodePath, ['code'])
    const source =
      given.inputsFrom == null
        ? null
        : checkAction(configCache, principal, given.inputsFrom.trim(), INPUTS_FROM_FIELD, 'saved')
    const { input, literal } = readStoredInput(given, source ?? found, setting, roots)
    return withoutBlanks<WorkflowTarget>({
      type: 'WORKFLOW',
      code: found.code,
      version,
      input,
      literal,
      inputsFrom: source?.code,
    })
  },

  asInput: fieldsOf,
  attributes: ({ type, code, version, ...rest }) =>
    withoutBlanks<JsonObject>({ workflowCode: code, workflowVersion: version, ...rest }),
  facets: ({ code }) => ({ workflowCode: code }),

  leastDuration({ code, version }, configCache, kindOf) {
    const steps = configCache.workflows.get(code)?.at((version ?? 0) - 1)?.steps ?? []
    const ends = new Map<string, number>()
    const endOf = (id: string): number => {
      const step = steps.find((each) => each.id === id)!
      // A step with a condition may be skipped.
      const own = 'if' in step ? 0 : (kindOf(step.target).leastDuration?.(step.target, configCache, kindOf) ?? 0)
      ends.set(id, own + Math.max(0, ...step.needs.map((need) => ends.get(need) ?? endOf(need))))
      return ends.get(id)!
    }
    return Math.max(0, ...steps.map(({ id }) => endOf(id)))
  },

  admit(target, firing) {
    const { configCache, principal } = firing
    const version = firing.workflowVersion ?? target.version
    const found = checkWorkflow(configCache, principal, { code: target.code, version }, 'fired')
    const taker = target.inputsFrom
      ? checkAction(configCache, principal, target.inputsFrom, INPUTS_FROM_FIELD, 'fired')
      : found
    const input = firedInput(target, firing)
    checkInput(taker, input, INPUT_FIELD)
    return { target, input, workflowVersion: found.version }
  },

  route: (target, configCache) => (target.inputsFrom ? actionRoute(target.inputsFrom, configCache) : null),
  templated: templatedInput,
  begin: () => ({ kind: 'children' }),
  fanOut: { readInputs, targetOfInput: ({ type, code }) => ({ type, code }) },

  executor: ({ runner }) => ({
    async attempt(attempt, target) {
      return asChildren(await runner.run(target.inputsFrom!, { ...callOf(attempt, attempt.input), yieldsInputs: true }))
    },
  }),
}
