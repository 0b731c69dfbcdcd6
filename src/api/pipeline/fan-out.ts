import { createHash } from 'node:crypto'
import { setImmediate } from 'node:timers/promises'
import { createSourceEventStream, visit } from 'graphql'
import type { Caller } from '../../access/caller.js'
import { retryWhileAway } from '../../events/retry.js'
import type { Feed, Positioned, Slice } from '../../services/subscriptions/feed.js'
import { createContext } from '../context.js'
import type { Turns } from '../turns.js'
import type { Pipeline, Prepared } from './pipeline.js'
import { renderPart } from './render-events.js'

/** A subscriber, as the fan-out sees it. */
export interface Sink {
  /** With the rights that it has now. */
  caller(): Caller
  /** Resolves once the results, each as JSON, have left this process. */
  send(results: string[]): Promise<void>
  /** Shared by a socket's subscriptions, so that one at a time has events in memory. */
  turns: Turns
  signal: AbortSignal
}

const SENDS_PER_TICK = 50
/** Into how many parts events are split when they are too large together. */
const PARTS = 8

let sends = 0
let tick: Promise<void> = Promise.resolve()

/** All subscribers get a chunk at once. Sending to a few in each turn of the event loop keeps firings on time. */
const pace = () => (++sends % SENDS_PER_TICK === 0 ? (tick = tick.then(() => setImmediate())) : tick)

const rightsKeys = new WeakMap<Caller, string>()

/** Equal for callers who get equal answers. */
function rightsOf(caller: Caller): string {
  if (!rightsKeys.has(caller)) rightsKeys.set(caller, JSON.stringify({ ...caller, tokenId: null, expiresAt: null }))
  return rightsKeys.get(caller)!
}

/** Equal for requests that get equal answers: a variable that only says where to start has no bearing on those. */
function requestOf({ document, operation, variableValues }: Prepared): string {
  const shaping = new Set<string>()
  visit(document, {
    VariableDefinition: () => false,
    Argument: (node, _key, _parent, _path, ancestors) =>
      node.name.value === 'after' && operation.selectionSet.selections.some((root) => root === ancestors.at(-1))
        ? false
        : undefined,
    Variable: ({ name }) => void shaping.add(name.value),
  })
  const variables = Object.entries(variableValues ?? {}).filter(([name]) => shaping.has(name))
  const request = JSON.stringify([document.loc!.source.body, operation.name?.value, variables])
  return createHash('sha256').update(request).digest('base64')
}

/**
 * Runs a subscription until its signal aborts. An event is executed and serialised once for all subscribers with the
 * same operation, variables and rights.
 */
export async function deliver(pipeline: Pipeline, prepared: Prepared, sink: Sink): Promise<void> {
  const { signal } = sink
  const contextValue = createContext(pipeline.app, sink.caller(), () => signal)
  const source = await createSourceEventStream({ ...prepared, contextValue })
  if (!(Symbol.asyncIterator in source)) throw source.errors?.[0]

  const request = requestOf(prepared)
  let keyed: Caller | undefined
  let key = ''

  async function deliverSlice({ chunk, after, select }: Slice<Positioned>): Promise<void> {
    const caller = sink.caller()
    if (caller !== keyed) [keyed, key] = [caller, `${request} ${rightsOf(caller)}`]
    const audience = { pipeline, prepared, caller, chunk, key }

    async function send(events: Positioned[]): Promise<void> {
      if (signal.aborted || !events.some(({ position }) => position > after)) return
      const rendered = await retryWhileAway(signal, () => renderPart(audience, events))
      if (rendered === 'too large') {
        const size = Math.ceil(events.length / PARTS)
        for (let at = 0; at < events.length; at += size) await send(events.slice(at, at + size))
        return
      }
      await pace()
      await sink.send(rendered.filter(({ position }) => position > after).map(({ json }) => json))
    }
    await send(await retryWhileAway(signal, () => chunk.once(key, () => select(caller))))
  }

  for await (const next of source as Feed<Positioned>) await sink.turns.run(() => next(deliverSlice))
}
