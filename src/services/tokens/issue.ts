import type { ObjectQuery } from '@mikro-orm/core'
import { UNRESTRICTED } from '../../access/token-caller.js'
import { hashOf, newTokenSecret } from '../../access/token-secret.js'
import { Token } from '../../db/entities/credentials.js'
import { newId } from '../../db/ids.js'
import type { UnitOfWork } from '../../engine/index.js'

export type TokenFields = Pick<Token, 'username' | 'name'> & Partial<Pick<Token, keyof typeof UNRESTRICTED>>

export async function issueToken(
  uow: UnitOfWork,
  fields: TokenFields,
  secret = newTokenSecret(),
): Promise<{ token: Token; secret: string }> {
  const token = await uow.credentials.add(Token, {
    ...UNRESTRICTED,
    ...fields,
    id: newId(uow.now),
    hash: hashOf(secret),
    revoked: false,
  })
  return { token, secret }
}

export const revokeTokens = (uow: UnitOfWork, which: ObjectQuery<Token>) =>
  uow.credentials.changeTokens({ ...which, revoked: false }, { revoked: true })
