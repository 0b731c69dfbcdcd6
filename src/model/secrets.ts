// How saved text names a secret. `catalog/secrets.ts` has the values.

/** It takes in the near misses too, such as GitHub's `${{ secrets.NAME }}`, so that they are refused and not sent. */
export const SECRET_PLACEHOLDER = /\$?\{\{\s*secrets?\.([^{}]*)\}\}/gi

/** A few words may come first, as in "Bearer " or "Token token=". */
const NOTHING_BUT_A_SECRET = /^([a-z][a-z =-]{0,18}[ =])?\{\{\s*secrets\.\w+\s*\}\}$/i

export const namesSecret = (text: string) => text.includes('{{') && text.search(SECRET_PLACEHOLDER) >= 0

export function anyNamesSecret(texts: Record<string, string> | null | undefined): boolean {
  for (const name in texts) if (namesSecret(texts[name]!)) return true
  return false
}

/** A value that is never read back, unless it gives nothing away. */
export const shownSecret = (text: string | null): string | null =>
  text !== null && NOTHING_BUT_A_SECRET.test(text) ? text : null

export const WHERE_SECRETS_GO =
  "A secret is filled in only in an endpoint's URL, headers and routingKey, in an outbound target's headers, and in a git remote."
