import type { Principal } from '../access/caller.js'
import type { ConfigCache } from '../db/config-cache.js'
import type { Action } from '../db/entities/config.js'
import type { ActionRequirement } from '../model/enums.js'
import type { Optional } from '../model/inputs.js'
import { invalid } from '../model/refusal.js'
import { quoted, readText } from '../model/text.js'
import { readInputSchema } from './input-schema.js'
import { readNames, savedField } from './saved-fields.js'
import { type Moment, usable } from './usable.js'

export const isReserved = (code: string) => /^(cron|trigger|workflow|agent|memory)\./i.test(code)

export type ActionRuleInput = Optional<{
  description: string
  inputSchema: unknown
  requires: ActionRequirement[]
  deprecated: boolean
  groups: string[]
}>

/** What a config module and `registerAction` both say about an action, as it will be stored. */
export const readActionRule = (input: ActionRuleInput, stored: Action | undefined, field: string[]) => ({
  description: savedField(input.description, stored?.description, null, (text) =>
    readText(text, [...field, 'description']),
  ),
  inputSchema: savedField(input.inputSchema, stored?.inputSchema, null, (schema) =>
    readInputSchema(schema, [...field, 'inputSchema']),
  ),
  requires: savedField(input.requires, stored?.requires, [], (list) => [...new Set(list)]),
  deprecated: savedField(input.deprecated, stored?.deprecated, false, Boolean),
  groups: savedField(input.groups, stored?.groups, [], (groups) => readNames(groups, [...field, 'groups'])),
})

/** The action, if the principal may schedule it. */
export function checkAction(
  configCache: ConfigCache,
  principal: Principal,
  code: string,
  field: string[],
  moment: Moment,
): Action {
  if (isReserved(code)) {
    throw invalid(
      field,
      `${quoted(code)} lies in a namespace that cannot be scheduled (cron., trigger., workflow., agent., memory.). Name another action.`,
    )
  }
  // What is due waits for a server that has the action, which may only be restarting.
  const found = configCache.actions.get(code) ?? (moment === 'fired' ? configCache.retiredActions.get(code) : undefined)
  const action = usable(found, principal, 'action', code, field, moment)
  if (action.deprecated) throw invalid(field, `The action ${quoted(code)} is deprecated. Name its successor.`)
  if (action.requires.length > 0) {
    throw invalid(
      field,
      `The action ${quoted(code)} requires ${action.requires.join(' and ')}, and nobody attends a scheduled run. Name one that requires nothing.`,
    )
  }
  return action
}
