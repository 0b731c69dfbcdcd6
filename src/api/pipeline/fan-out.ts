import { createHash } from 'node:crypto'
import { setImmediate } from 'node:timers/promises'
import { createSourceEventStream, execute, visit } from 'graphql'
import type { Caller } from '../../access/caller.js'
import { isDatabaseAway } from '../../db/database.js'
import { outlasting } from '../../events/outlasting.js'
import type { Positioned, Slice } from '../../services/subscriptions/feed.js'
import { createContext } from '../context.js'
import { Removed } from '../subscriptions/removed.js'
import { causeOf, formatError } from './errors.js'
import type { Pipeline, Prepared } from './pipeline.js'

/** A subscriber, as the fan-out sees it. */
export interface Sink {
  /** With the rights that it has now. */
  caller(): Caller
  /** Resolves once the results, each as JSON, have left this process. */
  send(results: string[]): Promise<void>
  signal: AbortSignal
}

interface Rendered {
  position: number
  json: string
}

const SENDS_PER_TURN = 50
let sends = 0
let turn: Promise<void> = Promise.resolve()

/** All subscribers get a chunk at once. Sending to a few in each turn of the event loop keeps firings on time. */
const takeTurn = () => (++sends % SENDS_PER_TURN === 0 ? (turn = turn.then(() => setImmediate())) : turn)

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
 * same operation, variables and rights; the chunk that holds the event holds the result too.
 */
export async function deliver(pipeline: Pipeline, prepared: Prepared, sink: Sink): Promise<void> {
  const { signal } = sink
  const contextValue = createContext(pipeline.app, sink.caller(), () => signal)
  const source = await createSourceEventStream({ ...prepared, contextValue })
  if (!(Symbol.asyncIterator in source)) throw source.errors?.[0]

  const request = requestOf(prepared)
  let keyed: Caller | undefined
  let key = ''
  for await (const slice of source as AsyncIterable<Slice<Positioned>>) {
    const caller = sink.caller()
    if (caller !== keyed) [keyed, key] = [caller, `${request} ${rightsOf(caller)}`]
    const { chunk, after } = slice
    const rendered = await outlasting(signal, () => chunk.once(key, () => render(pipeline, prepared, slice, caller)))
    const results = rendered.filter(({ position }) => position > after).map(({ json }) => json)
    if (results.length === 0) continue
    await takeTurn()
    await sink.send(results)
  }
}

async function render(pipeline: Pipeline, prepared: Prepared, slice: Slice<Positioned>, caller: Caller) {
  const events = await slice.select(caller)
  // Fresh loaders, so that the chunk costs a fixed number of statements and shows nothing stale.
  const context = createContext(pipeline.app, caller)
  const results = await Promise.all(
    events.map(async (event) => execute({ ...prepared, contextValue: context, rootValue: event })),
  )
  return results.flatMap((result, index): Rendered[] => {
    const causes = result.errors?.map(causeOf) ?? []
    const outage = causes.find(isDatabaseAway)
    if (outage) throw outage
    if (causes.some((cause) => cause instanceof Removed)) return []
    const errors = result.errors?.map((error) => formatError(error, pipeline.app.log))
    return [{ position: events[index]!.position, json: JSON.stringify({ errors, data: result.data }) }]
  })
}
