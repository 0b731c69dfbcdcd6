import type { ObjectQuery } from '@mikro-orm/core'
import { UNRESTRICTED } from '../../access/token-caller.js'
import { hashOf, newTokenSecret } from '../../access/token-secret.js'
import { tables } from '../../db/bulk/tables.js'
import type { Token } from '../../db/entities/credentials.js'
import { newId } from '../../db/ids.js'
import type { UnitOfWork } from '../../engine/index.js'

export type TokenFields = Pick<Token, 'username' | 'name'> & Partial<Pick<Token, keyof typeof UNRESTRICTED>>

export function issueToken(
  uow: UnitOfWork,
  fields: TokenFields,
  secret = newTokenSecret(),
): { token: Token; secret: string } {
  const token = uow.credentials.add(tables.token, {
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
