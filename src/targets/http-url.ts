import { invalid } from '../model/refusal.js'
import { readText } from '../model/text.js'

/** An http or https URL, without surrounding space. No message repeats it, since it may hold a secret. */
export function readHttpUrl(given: string, field: string[]): string {
  const text = readText(given, field).trim()
  if (!/^https?:\/\/[^/\p{Control}]\P{Control}*$/iu.test(text) || !URL.canParse(text)) {
    throw invalid(field, 'This is not an http or https URL. Write it whole, like https://example.com/hooks/daily.')
  }
  const { username, password } = new URL(text)
  if (username || password) {
    throw invalid(
      field,
      'The URL holds a user name or a password, which all who read it would see. Take them out; a request can carry them in an Authorization header.',
    )
  }
  if (/\{\{[^{}]*\}\}/.test(text)) {
    throw invalid(field, 'Templates are not looked up in a URL. Put the value in the body or the message.')
  }
  return text
}

/** The path and query of a URL such as Slack's are its credentials, so only an admin reads past the origin. */
export const withOriginOnly = <Holder extends { url?: string }>(holder: Holder): Holder =>
  holder.url === undefined ? holder : { ...holder, url: new URL(holder.url).origin }
