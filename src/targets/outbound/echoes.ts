import { unescape } from 'node:querystring'
import { LIMITS } from '../../model/limits.js'
import type { SignedRequest } from './signed-request.js'

const HIDDEN = '***'
/** A shorter part is no secret, and to hide it would garble the text. */
const SHORTEST_SECRET = 6
const NO_SECRET = /^(user-agent|content-type|accept|traceparent|webhook-(id|timestamp))$/

/** As it was sent, and as an error page may write it. */
function spellingsOf(secret: string): string[] {
  const escaped = JSON.stringify(secret).slice(1, -1)
  return [secret, unescape(secret), encodeURIComponent(secret), escaped, escaped.replaceAll('/', '\\/')]
}

const isLongEnough = (part: string) => part.length >= SHORTEST_SECRET

function secretsOfPath(path: string): string[] {
  const [pathname = '', ...query] = path.split(/[?&]/)
  // A plain word, like "orders", is more likely to be the explanation's own.
  const segments = pathname.split('/').filter((segment) => !/^[a-z]{0,15}$/.test(segment))
  const values = query.map((pair) => pair.slice(pair.indexOf('=') + 1))
  return [path, pathname].filter((whole) => whole !== '/').concat([...segments, ...values].filter(isLongEnough))
}

/** With and without a scheme such as "Bearer". */
const secretsOfValue = (value: string) => [value, value.replace(/^\w+ +/, '')].filter(isLongEnough)

function without(text: string, secrets: string[]): string {
  const longestFirst = [...new Set(secrets.flatMap(spellingsOf))].sort((a, b) => b.length - a.length)
  return longestFirst.reduce((left, secret) => left.replaceAll(secret, HIDDEN), text)
}

/**
 * The start of an error page, which often repeats the request, as in "Cannot POST /path". Those who read a run may
 * read neither the values of its headers nor an endpoint's path.
 */
export function withoutEchoes(text: string, { options: { path, headers }, endpointHeaders }: SignedRequest): string {
  // An admin's secrets go first, or a member could tell them from what a header of their own does to the text.
  const admins = [...secretsOfPath(path), ...Object.values(endpointHeaders ?? {}).flatMap(secretsOfValue)]
  const start = without(text.slice(0, 4 * LIMITS.textLength), admins).slice(0, 2 * LIMITS.textLength)
  const values = headers.filter((_, at) => at % 2 === 1 && !NO_SECRET.test(headers[at - 1]!))
  return without(start, values.flatMap(secretsOfValue))
}
