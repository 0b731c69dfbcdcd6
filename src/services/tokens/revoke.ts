import type { Caller } from '../../access/caller.js'
import { Token } from '../../db/entities/config.js'
import { notFound } from '../../model/refusal.js'
import type { App } from '../app.js'
import { readId } from '../ids.js'
import { mutate } from '../mutate.js'
import { checkAdminRemains } from '../users/lockout.js'

export function revokeToken(app: App, caller: Caller, args: { id: string }): Promise<{ token: Token }> {
  return mutate(app, caller, { operation: 'revokeToken', changesRules: true }, async (ledger, audit) => {
    const id = readId(args.id, ['id'])
    const token = [...ledger.rules.tokens.values()].find((each) => each.id === id)
    if (!token || !(caller.isAdmin || token.username === caller.username)) throw notFound(['id'], `token ${id}`)
    checkAdminRemains(ledger, (each) => each === token, ['id'])
    audit.changes = { tokenId: id, username: token.username }
    return { token: ledger.saveRule(Token, { ...token, revoked: true }) }
  })
}
