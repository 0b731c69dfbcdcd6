// The parts of a request that both an inline target and an endpoint have.
import { LRUCache } from 'lru-cache'
import { SecretError, Secrets } from '../../catalog/secrets.js'
import { type Headers, readHeaders } from '../../model/headers.js'
import { invalid, within } from '../../model/refusal.js'
import { quoted } from '../../model/text.js'
import { originOf } from '../http-url.js'
import { literalFault } from './address.js'

export const DEFAULT_EVENT = 'activity.fired'
/** Each origin has a queue, whose name begins with this. */
export const QUEUE = 'http:'

export const sendsBody = (method: string | undefined) => method !== 'GET' && method !== 'HEAD'

const SET_BY_THE_SERVER =
  /^(content-length|transfer-encoding|connection|keep-alive|upgrade|expect|te|trailer|host|proxy-connection|webhook-(id|timestamp|signature))$/i

const queues = new LRUCache<string, string>({ max: 1000, memoMethod: (saved) => QUEUE + originOf(saved) })

/** Of a URL as it is saved. */
export const queueOf = (saved: string) => queues.get(saved) ?? queues.memo(saved)

const destinations = new LRUCache<string, { origin: string; path: string }>({
  max: 1000,
  memoMethod(url) {
    const { origin, pathname, search } = new URL(url)
    return { origin, path: pathname + search }
  },
})

/** Of a URL whose secrets are filled in. */
export const destinationOf = (url: string) => destinations.get(url) ?? destinations.memo(url)

export function checkLiteralAddress(url: string, trusted: boolean, field: string[]): void {
  const fault = literalFault(new URL(url).hostname, trusted)
  if (fault) throw invalid(field, fault)
}

export function readRequestHeaders(input: unknown, stored: Headers | undefined, field: string[]): Headers | undefined {
  const headers = readHeaders(input, stored, field)
  const taken = Object.keys(headers ?? {}).find((name) => SET_BY_THE_SERVER.test(name))
  if (taken === undefined) return headers
  throw invalid(
    [...field, taken],
    `The header ${quoted(taken)} frames or signs the request, so only the server sets it. Remove it.`,
  )
}

export function fillHeader(name: string, saved: string, secrets: Secrets): string {
  const value = secrets.fill(saved)
  if (!/[^\0-\xff]/.test(value)) return value
  throw new SecretError(
    [],
    `A secret in the header ${quoted(name)} has a character that HTTP does not allow. Correct it.`,
  )
}

export function checkHeaderSecrets(headers: Headers | undefined, field: string[]): void {
  for (const name in headers) within([...field, name], () => fillHeader(name, headers[name]!, new Secrets()))
}
