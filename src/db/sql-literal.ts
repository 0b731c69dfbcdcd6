import { randomBytes } from 'node:crypto'

/**
 * Quotes text for SQL that takes no parameters. Dollar quotes have no escapes, so no setting changes
 * their meaning, and megabytes are passed on without being rewritten.
 */
export function sqlLiteral(text: string): string {
  if (text.includes('\0')) throw new Error('PostgreSQL cannot store a NUL character. Remove it from the text.')
  let tag = '$q'
  while (text.includes(tag)) tag = `$q${randomBytes(8).toString('hex')}`
  // The space keeps the quote from becoming part of a word before it.
  return ` ${tag}$${text}${tag}$`
}
