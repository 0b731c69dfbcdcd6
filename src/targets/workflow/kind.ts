import { checkAction } from '../../catalog/actions.js'
import { checkGitRemote } from '../../catalog/git-remotes.js'
import { checkInput } from '../../catalog/input-schema.js'
import { checkWorkflow } from '../../catalog/workflows.js'
import type { WorkflowCallInput } from '../../model/inputs.js'
import { withoutBlanks } from '../../model/json.js'
import type { WorkflowTarget } from '../../model/target.js'
import { actionRoute } from '../action/kind.js'
import type { Route } from '../contract.js'
import { fieldsOf, type Kind } from '../kind.js'
import { firedInput, INPUT_FIELD, readStoredInput } from '../stored-input.js'

const INPUTS_FROM_FIELD = ['inputsFrom']
const WITHOUT_ATTEMPT: Route = { queue: null, profile: 'handler' }

/** With `inputsFrom`, the run's input is that action's, and the workflow's schema holds for what it returns. */
export const workflow: Kind<WorkflowCallInput, WorkflowTarget> = {
  read(given, _stored, setting, roots) {
    const { configCache, principal, nodePath } = setting
    const version = given.version ?? undefined
    const found = checkWorkflow(configCache, principal, { code: given.code.trim(), version }, 'saved')
    for (const { target } of found.steps) {
      if (target.type === 'CHANGE' && nodePath !== null)
        checkGitRemote(configCache, nodePath, target.gitRemote, ['code'])
    }
    const source =
      given.inputsFrom == null
        ? null
        : checkAction(configCache, principal, given.inputsFrom.trim(), INPUTS_FROM_FIELD, 'saved')
    const input = readStoredInput(given.input, source ?? found, setting, roots)
    return withoutBlanks<WorkflowTarget>({
      type: 'WORKFLOW',
      code: found.code,
      version,
      input,
      inputsFrom: source?.code,
    })
  },

  asInput: fieldsOf,

  admit(target, firing) {
    const { configCache, principal } = firing
    const found = checkWorkflow(configCache, principal, target, 'fired')
    const taker = target.inputsFrom
      ? checkAction(configCache, principal, target.inputsFrom, INPUTS_FROM_FIELD, 'fired')
      : found
    const input = firedInput(target.input, firing)
    checkInput(taker, input, INPUT_FIELD)
    return { target, input, workflowVersion: found.version }
  },

  route: (target, configCache) => (target.inputsFrom ? actionRoute(target.inputsFrom, configCache) : WITHOUT_ATTEMPT),
  templated: (target) => target.input,
}
