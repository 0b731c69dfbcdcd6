import type { Caller } from '../../access/caller.js'
import { Token } from '../../db/entities/credentials.js'
import { notFound } from '../../model/refusal.js'
import type { App } from '../app.js'
import { readId } from '../ids.js'
import { mutate } from '../mutate.js'
import { checkAdminRemains } from '../users/lockout.js'
import { revokeTokens } from './issue.js'

export function revokeToken(app: App, caller: Caller, args: { id: string }): Promise<{ token: Token }> {
  return mutate(app, caller, { operation: 'revokeToken', changesConfig: true }, async (uow, audit) => {
    const id = readId(args.id, ['id'])
    const token = await uow.tx.em.findOne(Token, { id, revoked: false })
    if (!token || !(caller.isAdmin || token.username === caller.username)) throw notFound(['id'], `token ${id}`)
    await checkAdminRemains(uow, { id }, ['id'])
    audit.subject = token.username
    audit.changes = { tokenId: id, name: token.name, username: token.username }
    await revokeTokens(uow, { id })
    return { token: { ...token, revoked: true } }
  })
}
