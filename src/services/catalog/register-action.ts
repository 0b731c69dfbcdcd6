import type { Caller } from '../../access/caller.js'
import { type ActionRuleInput, readActionRule } from '../../catalog/actions.js'
import { readCode } from '../../catalog/code.js'
import { Action } from '../../db/entities/config.js'
import { conflict } from '../../model/refusal.js'
import { quoted } from '../../model/text.js'
import type { App } from '../app.js'
import { existsAlready, type SaveArgs } from '../create-only.js'
import { mutate } from '../mutate.js'

export type RegisterActionInput = { code: string } & ActionRuleInput

export function registerAction(app: App, caller: Caller, { input, createOnly }: SaveArgs<RegisterActionInput>) {
  const mutation = { operation: 'registerAction', subject: input.code, changesConfig: true }
  return mutate(app, caller, mutation, async (uow, audit) => {
    const code = readCode(input.code, ['input', 'code'])
    const stored = uow.configCache.actions.get(code)
    if (createOnly && stored) throw existsAlready('action', code, 'code')
    if (stored && stored.kind !== 'REMOTE') {
      throw conflict(
        ['input', 'code'],
        `A server's config module declares ${quoted(code)}. Choose another code, or take it out of the module and restart.`,
      )
    }
    const rule = readActionRule(input, stored, ['input'])
    const action = uow.saveConfig(Action, { code, kind: 'REMOTE', ...rule, retired: false })
    audit.changes = { code, requires: rule.requires, deprecated: rule.deprecated, groups: rule.groups }
    return { action }
  })
}
