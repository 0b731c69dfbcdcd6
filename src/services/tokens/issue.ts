import { UNRESTRICTED } from '../../access/token-caller.js'
import { hashOf, newTokenSecret } from '../../access/token-secret.js'
import { Token } from '../../db/entities/rules.js'
import { newId } from '../../db/ids.js'
import type { Ledger } from '../../engine/ledger.js'

export type TokenFields = Pick<Token, 'username' | 'name'> & Partial<Pick<Token, 'id' | keyof typeof UNRESTRICTED>>

export async function issueToken(
  ledger: Ledger,
  fields: TokenFields,
  secret = newTokenSecret(),
): Promise<{ token: Token; secret: string }> {
  const token = await ledger.saveRule(Token, {
    ...UNRESTRICTED,
    ...fields,
    id: fields.id ?? newId(ledger.now),
    hash: hashOf(secret),
    revoked: false,
  })
  return { token, secret }
}

export async function revokeTokens(ledger: Ledger, which: (token: Token) => boolean): Promise<void> {
  for (const token of [...ledger.rules.tokens.values()].filter(which)) {
    await ledger.saveRule(Token, { ...token, revoked: true })
  }
}
