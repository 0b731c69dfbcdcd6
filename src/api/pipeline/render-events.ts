import { execute } from 'graphql'
import { LRUCache } from 'lru-cache'
import type { Caller } from '../../access/caller.js'
import { isDatabaseAway } from '../../db/database.js'
import type { Chunk } from '../../events/chunk.js'
import { SLICE_BYTES } from '../../model/in-slices.js'
import type { Positioned } from '../../services/subscriptions/feed.js'
import { Allowance } from '../allowance.js'
import { createContext } from '../context.js'
import { Removed } from '../subscriptions/removed.js'
import { causeOf, describeFailure, formatError } from './errors.js'
import type { Pipeline, Prepared } from './pipeline.js'

/** Subscribers who get equal answers for one chunk. `key` stands for their request and their rights. */
export interface Audience {
  pipeline: Pipeline
  prepared: Prepared
  caller: Caller
  chunk: Chunk
  key: string
}

type Part = { position: number; json: string }[] | 'too large'

const parts = new LRUCache<string, Promise<Part>>({
  max: 2000,
  maxSize: 16 * 1024 * 1024,
  ttl: 1000,
  ttlAutopurge: true,
})

const serials = new WeakMap<Chunk, number>()
let chunks = 0

const serialOf = (chunk: Chunk) => serials.get(chunk) ?? serials.set(chunk, ++chunks).get(chunk)!

const sizeOf = (part: Part) => (part === 'too large' ? 0 : part.reduce((sum, { json }) => sum + json.length, 0))

/** The results of consecutive events. The first of an audience to ask does the work, and a failure is not kept. */
export function renderPart(audience: Audience, events: Positioned[]): Promise<Part> {
  const key = `${serialOf(audience.chunk)} ${events[0]!.position} ${events.length} ${audience.key}`
  const known = parts.get(key)
  if (known) return known
  const part = render(audience, events)
  parts.set(key, part, { size: key.length })
  part.then(
    (done) => parts.set(key, Promise.resolve(done), { size: key.length + sizeOf(done) }),
    () => parts.delete(key),
  )
  return part
}

async function render({ pipeline: { app }, prepared, caller }: Audience, events: Positioned[]): Promise<Part> {
  const allowance = events.length > 1 ? new Allowance(SLICE_BYTES) : new Allowance()
  // Fresh loaders, so that the part costs a fixed number of statements and shows nothing stale.
  const contextValue = { ...createContext(app, caller), allowance }
  const results = await Promise.all(
    events.map(async (rootValue) => execute({ ...prepared, contextValue, rootValue })),
  ).finally(() => allowance.close())
  if (allowance.refusal) {
    if (events.length > 1) return 'too large'
    const json = JSON.stringify({ errors: [describeFailure(allowance.refusal, app.log)], data: null })
    return [{ position: events[0]!.position, json }]
  }
  return results.flatMap((result, index) => {
    const causes = result.errors?.map(causeOf) ?? []
    const outage = causes.find(isDatabaseAway)
    if (outage) throw outage
    if (causes.some((cause) => cause instanceof Removed)) return []
    const errors = result.errors?.map((error) => formatError(error, app.log))
    return [{ position: events[index]!.position, json: JSON.stringify({ errors, data: result.data }) }]
  })
}
