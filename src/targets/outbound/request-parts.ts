// The parts of a request that both an inline target and an endpoint have.
import { LRUCache } from 'lru-cache'
import { type Headers, readHeaders } from '../../model/headers.js'
import { invalid } from '../../model/refusal.js'
import { quoted } from '../../model/text.js'
import { literalFault } from './address.js'

export const DEFAULT_EVENT = 'activity.fired'
/** Each origin has a queue, whose name begins with this. */
export const QUEUE = 'http:'

export const sendsBody = (method: string | undefined) => method !== 'GET' && method !== 'HEAD'

const SET_BY_THE_SERVER =
  /^(content-length|transfer-encoding|connection|keep-alive|upgrade|expect|te|trailer|host|proxy-connection|webhook-(id|timestamp|signature))$/i

export interface Destination {
  origin: string
  path: string
  queue: string
}

const destinations = new LRUCache<string, Destination>({
  max: 1000,
  memoMethod(url) {
    const { origin, pathname, search } = new URL(url)
    return { origin, path: pathname + search, queue: QUEUE + origin }
  },
})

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
