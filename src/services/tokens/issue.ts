import { UNRESTRICTED } from '../../access/token-caller.js'
import { hashOf, newTokenSecret } from '../../access/token-secret.js'
import { Token } from '../../db/entities/config.js'
import { newId } from '../../db/ids.js'
import type { Ledger } from '../../engine/index.js'

export type TokenFields = Pick<Token, 'username' | 'name'> & Partial<Pick<Token, 'id' | keyof typeof UNRESTRICTED>>

export function issueToken(
  ledger: Ledger,
  fields: TokenFields,
  secret = newTokenSecret(),
): { token: Token; secret: string } {
  const token = ledger.saveRule(Token, {
    ...UNRESTRICTED,
    ...fields,
    id: fields.id ?? newId(ledger.now),
    hash: hashOf(secret),
    revoked: false,
  })
  return { token, secret }
}

export function revokeTokens(ledger: Ledger, which: (token: Token) => boolean): void {
  for (const token of [...ledger.rules.tokens.values()].filter(which)) {
    ledger.saveRule(Token, { ...token, revoked: true })
  }
}
