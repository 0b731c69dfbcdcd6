import { UNRESTRICTED } from '../../access/token-caller.js'
import { hashOf, newTokenSecret } from '../../access/token-secret.js'
import { Token } from '../../db/entities/config.js'
import { newId } from '../../db/ids.js'
import type { UnitOfWork } from '../../engine/index.js'

export type TokenFields = Pick<Token, 'username' | 'name'> & Partial<Pick<Token, 'id' | keyof typeof UNRESTRICTED>>

export function issueToken(
  uow: UnitOfWork,
  fields: TokenFields,
  secret = newTokenSecret(),
): { token: Token; secret: string } {
  const token = uow.saveConfig(Token, {
    ...UNRESTRICTED,
    ...fields,
    id: fields.id ?? newId(uow.now),
    hash: hashOf(secret),
    revoked: false,
  })
  return { token, secret }
}

export function revokeTokens(uow: UnitOfWork, which: (token: Token) => boolean): void {
  for (const token of [...uow.configCache.tokens.values()].filter(which)) {
    uow.saveConfig(Token, { ...token, revoked: true })
  }
}
