import { secretsOfPath, secretsOfValue, without } from '../../catalog/secrets.js'
import { LIMITS } from '../../model/limits.js'
import type { SignedRequest } from './signed-request.js'

const NO_SECRET = /^(user-agent|content-type|accept|traceparent|webhook-(id|timestamp))$/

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
