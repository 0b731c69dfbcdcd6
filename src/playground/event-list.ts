// GraphiQL shows only the latest result of a subscription, so each result here is the whole list so far.
import type { SubscriptionClient, SubscriptionRequest } from '@graphiql/toolkit'
import type { FormattedExecutionResult } from 'graphql'
import { type Client, type ConnectionState, PunctualError } from '../client/index.js'
import { Wakeup } from '../client/waiting.js'
import { resumable } from './resumable.js'

const MOST_SHOWN = 200
/** The editor is redrawn for each result. */
const REDRAW_GAP = 100

const STATES: Record<ConnectionState, string> = {
  idle: 'Stopped',
  connecting: 'Connecting',
  connected: 'Listening',
  reconnecting: 'Reconnecting, and will catch up',
}

async function* lists(client: Client, request: SubscriptionRequest, signal: AbortSignal, onRefused: () => void) {
  const events: object[] = []
  const changed = new Wakeup()
  let count = 0
  let errors: object[] | undefined
  const { query, variables } = resumable(request)
  const asksForCursor = /\bcursor\b/.test(request.query)

  async function collect() {
    for await (const { cursor, ...event } of client.subscribe(query, variables, { signal })) {
      events.unshift(asksForCursor ? { cursor, ...event } : event)
      events.length = Math.min(++count, MOST_SHOWN)
      changed.ring()
    }
  }
  function fail(error: Error) {
    const code = error instanceof PunctualError ? error.code : undefined
    if (code === 'UNAUTHENTICATED') onRefused()
    errors = [{ message: error.message, extensions: { code } }]
  }
  const stopListening = client.onConnectionState(() => changed.ring())
  void collect()
    .catch(fail)
    .finally(() => {
      stopListening()
      changed.ring()
    })

  while (!signal.aborted) {
    const next = changed.next()
    const received = count > MOST_SHOWN ? `${count}, of which these are the last ${MOST_SHOWN}` : count
    const hasFailed = errors !== undefined
    const status = STATES[hasFailed ? 'idle' : client.connectionState]
    yield { errors, status, received, newestFirst: [...events] } as FormattedExecutionResult
    if (hasFailed) return
    await Promise.all([next, new Promise((resolve) => setTimeout(resolve, REDRAW_GAP))])
  }
}

/** `onRefused` hears that the token is no longer good. */
export const eventLists = (client: Client, onRefused: () => void): SubscriptionClient => ({
  iterate(request) {
    const stopper = new AbortController()
    const results = lists(client, request, stopper.signal, onRefused)
    return {
      next: () => results.next(),
      // A generator would put off its own return until the next event.
      return: () => (stopper.abort(), results.return()),
      [Symbol.asyncIterator]() {
        return this
      },
    }
  },
})
