import type { Caller } from '../../access/caller.js'
import { Token } from '../../db/entities/config.js'
import { notFound } from '../../model/refusal.js'
import type { App } from '../app.js'
import { readId } from '../ids.js'
import { mutate } from '../mutate.js'
import { checkAdminRemains } from '../users/lockout.js'

export function revokeToken(app: App, caller: Caller, args: { id: string }): Promise<{ token: Token }> {
  return mutate(app, caller, { operation: 'revokeToken', changesConfig: true }, async (uow, audit) => {
    const id = readId(args.id, ['id'])
    const token = [...uow.configCache.tokens.values()].find((each) => each.id === id)
    if (!token || !(caller.isAdmin || token.username === caller.username)) throw notFound(['id'], `token ${id}`)
    checkAdminRemains(uow, (each) => each === token, ['id'])
    audit.changes = { tokenId: id, username: token.username }
    return { token: uow.saveConfig(Token, { ...token, revoked: true }) }
  })
}
