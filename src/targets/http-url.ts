import { SecretError, Secrets } from '../catalog/secrets.js'
import { invalid, Refusal } from '../model/refusal.js'
import { namesSecret, WHERE_SECRETS_GO } from '../model/secrets.js'
import { readText } from '../model/text.js'

const isHttpUrl = (text: string) => /^https?:\/\/[^/\p{Control}]\P{Control}*$/iu.test(text) && URL.canParse(text)

export const isMailto = (url: string) => /^mailto:/i.test(url)

/** An http or https URL, without surrounding space. No message repeats it, since it may hold a secret. */
export function readHttpUrl(given: string, field: string[]): string {
  const text = readText(given, field).trim()
  if (namesSecret(text)) throw invalid(field, `${WHERE_SECRETS_GO} Save this URL as an endpoint.`)
  if (!isHttpUrl(text)) {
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

/** An endpoint's URL as it is saved, which may name secrets. `check` is given it as it will be sent. */
export function readEndpointUrl(given: string, field: string[], check: (filled: string) => void): string {
  const saved = readText(given, field).trim()
  const secrets = new Secrets(field)
  const filled = secrets.fillUrl(saved)
  try {
    check(filled)
  } catch (error) {
    throw error instanceof Refusal ? new Refusal(error.code, error.field, secrets.mask(error.message)) : error
  }
  return saved
}

/** The URL to send to. A secret may have changed since it was saved. */
export function fillHttpUrl(saved: string, secrets: Secrets): string {
  const url = secrets.fillUrl(saved)
  if (isHttpUrl(url)) return url
  throw new SecretError(
    [],
    `With its secrets filled in, the URL at ${originOf(saved)} is no http or https URL. Correct them.`,
  )
}

/** Of a saved URL. Where a secret is a part of the origin, it has the placeholder. */
export function originOf(saved: string): string {
  if (isMailto(saved)) return 'mailto:'
  const [start] = /^(\w+:\/\/)?[^/?#]*/.exec(saved)!
  return namesSecret(start) ? start : new URL(saved).origin
}

/** The path and query of a URL such as Slack's are its credentials, so only an admin reads past the origin. */
export const withOriginOnly = <Holder extends { url?: string }>(holder: Holder): Holder =>
  holder.url === undefined ? holder : { ...holder, url: originOf(holder.url) }
