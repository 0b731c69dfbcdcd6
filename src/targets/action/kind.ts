import { checkAction } from '../../catalog/actions.js'
import { checkInput } from '../../catalog/input-schema.js'
import { withoutBlanks } from '../../model/json.js'
import { fieldsOf, type Kind } from '../kind.js'
import {
  firedInput,
  type GivenInput,
  INPUT_FIELD,
  readStoredInput,
  type StoredInput,
  templatedInput,
} from '../stored-input.js'
import { callOf } from './call-of-attempt.js'
import { actionPool, actionQueue, actionRoute } from './queue.js'

export const ACTION_FIELD = ['action']

type ActionCallInput = { action: string } & GivenInput

interface ActionCallTarget extends StoredInput {
  type: 'ACTION_CALL'
  action: string
}

export const actionCall: Kind<ActionCallInput, ActionCallTarget> = {
  type: 'ACTION_CALL',
  member: 'actionCall',

  read(given, _stored, setting, roots) {
    const action = checkAction(setting.configCache, setting.principal, given.action.trim(), ACTION_FIELD, 'saved')
    const { input, literal } = readStoredInput(given, action, setting, roots)
    return withoutBlanks<ActionCallTarget>({ type: 'ACTION_CALL', action: action.code, input, literal })
  },

  asInput: fieldsOf,
  facets: ({ action }) => ({ action }),

  admit(target, firing) {
    const action = checkAction(firing.configCache, firing.principal, target.action, ACTION_FIELD, 'fired')
    const input = firedInput(target, firing)
    checkInput(action, input, INPUT_FIELD)
    return { target, input }
  },

  queueOfAction: actionQueue,
  route: (target, configCache) => actionRoute(target.action, configCache),
  templated: templatedInput,

  executor(parts) {
    const codes = new Map([...parts.config.actions.keys()].map((code) => [actionQueue(code), code]))
    return {
      serves: (queue) => codes.has(queue),
      poolOf: (queue) => actionPool(parts, codes.get(queue)!),
      attempt: (attempt, target) => parts.runner.run(target.action, callOf(attempt, attempt.input)),
    }
  },
}
