// The values of `{{ secrets.NAME }}`, which only this server's environment and files hold.
import { readFileSync } from 'node:fs'
import { unescape } from 'node:querystring'
import { Refusal } from '../model/refusal.js'
import { SECRET_PLACEHOLDER } from '../model/secrets.js'
import { quoted } from '../model/text.js'

const HIDDEN = '***'
const LONGEST_SECRET = 8192
/** A shorter part is no secret, and to hide it would garble the text. */
const SHORTEST_PART = 6
/** What comes before a query parameter's value, or before a password. */
const BEFORE_A_COMPONENT = /\?.*=$|^\w+:\/\/[^/]*:$/

/** Its message names the secret, and never its value. */
export class SecretError extends Refusal {
  constructor(field: string[], message: string) {
    super('INVALID', field, message)
  }
}

/** A file is read each time, so that a rotated secret needs no restart. */
function readSecret(name: string, field: string[]): string {
  const refuse = (why: string) => new SecretError(field, `The secret ${quoted(name)} ${why}`)
  if (!/^\w+$/.test(name) || name.endsWith('_FILE'))
    throw refuse('cannot exist. A name has letters, digits and _, and does not end in _FILE.')
  const variable = `PUNCTUAL_SECRET_${name}`
  const { [variable]: given, [`${variable}_FILE`]: path } = process.env
  if (given && path) throw refuse(`is set twice on the server, by ${variable} and ${variable}_FILE. Keep one.`)
  let value: string
  try {
    value = (path ? readFileSync(path, 'utf8') : (given ?? '')).trim()
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    throw refuse(`is missing: the server cannot read the file that ${variable}_FILE names (${code}). Put it there.`)
  }
  if (value === '' && path) throw refuse(`is missing: the file that ${variable}_FILE names is empty. Write it there.`)
  if (value === '') throw refuse(`is missing. Set ${variable} or ${variable}_FILE on every server, and restart them.`)
  if (value.length > LONGEST_SECRET || /\p{Control}/u.test(value))
    throw refuse(`must be one line of at most ${LONGEST_SECRET} characters. Correct it on the server.`)
  return value
}

const isLongEnough = (part: string) => part.length >= SHORTEST_PART

/** The parts of a URL's path and query that may be credentials. */
export function secretsOfPath(path: string): string[] {
  const [pathname = '', ...query] = path.split(/[?&]/)
  // A plain word, like "orders", is more likely to be the explanation's own.
  const segments = pathname.split('/').filter((segment) => !/^[a-z]{0,15}$/.test(segment))
  const values = query.map((pair) => pair.slice(pair.indexOf('=') + 1))
  return [path, pathname].filter((whole) => whole !== '/').concat([...segments, ...values].filter(isLongEnough))
}

/** With and without a scheme such as "Bearer". */
export const secretsOfValue = (value: string) => [value, value.replace(/^\w+ +/, '')].filter(isLongEnough)

/** An answer may repeat a URL in pieces, or one address of a list. */
function partsOf(value: string): string[] {
  const url = URL.parse(value)
  if (!url?.host) {
    const addresses = value.replace(/^mailto:/i, '').split(/\s*,\s*/)
    return [value, ...secretsOfValue(value), ...addresses.filter(isLongEnough)]
  }
  const credentials = [url.username, url.password].filter(isLongEnough)
  return [value, url.host, url.hostname, ...credentials, ...secretsOfPath(url.pathname + url.search)]
}

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' }
const codeOf = (mark: string) => mark.charCodeAt(0).toString(16).padStart(4, '0')

/** As it was sent, and as an answer may write it: in a URL, in HTML, and in the JSON of PHP, Go and .NET. */
function spellingsOf(secret: string): string[] {
  const escaped = JSON.stringify(secret).slice(1, -1)
  return [
    secret,
    unescape(secret),
    encodeURIComponent(secret),
    secret.replace(/[&<>"']/g, (mark) => ENTITIES[mark]!),
    escaped,
    escaped.replaceAll('/', '\\/'),
    escaped.replace(/[&<>]/g, (mark) => `\\u${codeOf(mark)}`),
    escaped.replace(/[&<>+'`]/g, (mark) => `\\u${codeOf(mark).toUpperCase()}`),
  ]
}

/** A text that is not whole also loses its end, which may be the start of one of them. */
export function without(text: string, secrets: string[], isWhole = true): string {
  const longestFirst = [...new Set(secrets.flatMap(spellingsOf))].sort((a, b) => b.length - a.length)
  const masked = longestFirst.reduce((left, secret) => left.replaceAll(secret, HIDDEN), text)
  return isWhole ? masked : masked.slice(0, Math.max(0, masked.length - (longestFirst[0]?.length ?? 0)))
}

/** Fills in the saved text of one request, and then keeps those values out of what comes back. */
export class Secrets {
  private readonly values = new Set<string>()

  /** `field` is where a save has the text. */
  constructor(private readonly field: string[] = []) {}

  fill(saved: string): string {
    return saved.replace(SECRET_PLACEHOLDER, (placeholder, name: string) => this.read(placeholder, name))
  }

  /** For a text that is never read back, and so is masked even if it was saved as it is. */
  fillWhole(saved: string): string {
    const value = this.fill(saved)
    this.values.add(value)
    return value
  }

  /** A password and a query parameter's value are percent-encoded. Elsewhere a value may be a path, or the whole URL. */
  fillUrl(saved: string): string {
    return saved.replace(SECRET_PLACEHOLDER, (placeholder, name: string, at: number) =>
      BEFORE_A_COMPONENT.test(saved.slice(0, at))
        ? encodeURIComponent(this.read(placeholder, name))
        : this.read(placeholder, name),
    )
  }

  mask(text: string, isWhole = true): string {
    return without(text, [...this.values].flatMap(partsOf), isWhole)
  }

  private read(placeholder: string, name: string): string {
    if (!/^\{\{\s*secrets\./.test(placeholder))
      throw new SecretError(
        this.field,
        `${quoted(placeholder)} is not how a secret is named. Write it like {{ secrets.NAME }}.`,
      )
    const value = readSecret(name.trim(), this.field)
    this.values.add(value)
    return value
  }
}
