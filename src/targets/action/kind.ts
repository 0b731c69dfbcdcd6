import { checkAction } from '../../catalog/actions.js'
import { checkInput } from '../../catalog/input-schema.js'
import type { ConfigCache } from '../../db/config-cache.js'
import type { ActionCallInput } from '../../model/inputs.js'
import { withoutBlanks } from '../../model/json.js'
import type { ActionCallTarget } from '../../model/target.js'
import { actionQueue, type Route } from '../contract.js'
import { fieldsOf, type Kind } from '../kind.js'
import { firedInput, INPUT_FIELD, readStoredInput } from '../stored-input.js'

export const ACTION_FIELD = ['action']

export const actionRoute = (code: string, configCache: ConfigCache): Route => ({
  queue: actionQueue(code),
  profile:
    (configCache.actions.get(code) ?? configCache.retiredActions.get(code))?.kind === 'COMMAND' ? 'process' : 'handler',
})

export const actionCall: Kind<ActionCallInput, ActionCallTarget> = {
  read(given, _stored, setting, roots) {
    const action = checkAction(setting.configCache, setting.principal, given.action.trim(), ACTION_FIELD, 'saved')
    const input = readStoredInput(given.input, action, setting, roots)
    return withoutBlanks<ActionCallTarget>({ type: 'ACTION_CALL', action: action.code, input })
  },

  asInput: fieldsOf,

  admit(target, firing) {
    const action = checkAction(firing.configCache, firing.principal, target.action, ACTION_FIELD, 'fired')
    const input = firedInput(target.input, firing)
    checkInput(action, input, INPUT_FIELD)
    return { target, input }
  },

  route: (target, configCache) => actionRoute(target.action, configCache),
  templated: (target) => target.input,
}
