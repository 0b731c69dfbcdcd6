import { EventEmitter, once } from 'node:events'
import { createClient } from 'graphql-ws'
import { WebSocket } from 'ws'

const PATIENCE = 30_000

/** Top-level errors, or the closing of a socket, whose `code` is then a number. */
export class OperationFailed extends Error {
  readonly code

  constructor(readonly errors) {
    super(errors.map((error) => `${error.extensions?.code}: ${error.message}`).join('\n'))
    this.code = errors[0].extensions?.code
  }
}

const failureOf = (error) =>
  new OperationFailed(
    Array.isArray(error) ? error : [{ message: error.reason ?? error.message, extensions: { code: error.code } }],
  )

/** Calls a server as a user would. A token of null sends none. */
export function clientOf(url: string, defaultToken: string) {
  const sockets = new Set<{ terminate(): void; dispose(): unknown }>()
  const authorization = (token: string | null) => (token === null ? {} : { authorization: `Bearer ${token}` })

  /** The whole answer: `{status, headers, data, errors}`. */
  async function raw(query: string, variables?: object, token: string | null = defaultToken) {
    const response = await fetch(`${url}/graphql`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...authorization(token) },
      body: JSON.stringify({ query, variables }),
    })
    return { status: response.status, headers: response.headers, ...(await response.json()) }
  }

  /** The answer's `data`. */
  async function gql(query: string, variables?: object, token: string | null = defaultToken) {
    const { data, errors } = await raw(query, variables, token)
    if (errors) throw new OperationFailed(errors)
    return data
  }

  /** One graphql-ws connection, which does not reconnect. */
  function connect(token: string | null = defaultToken) {
    const client = createClient({
      url: `${url.replace('http', 'ws')}/graphql`,
      webSocketImpl: WebSocket,
      connectionParams: authorization(token),
      lazy: false,
      retryAttempts: 0,
      onNonLazyError: () => {},
    })
    sockets.add(client)
    const closed = new Promise<{ code: number; reason: string }>((resolve) =>
      client.on('closed', ({ code, reason }) => resolve({ code, reason })),
    )
    const close = async () => {
      sockets.delete(client)
      await Promise.resolve(client.dispose()).catch(() => {})
    }

    /** The first result of any operation, as `{data, errors}`. It rejects only when the socket closes. */
    const request = (query: string, variables?) =>
      new Promise<{ data?; errors? }>((resolve, reject) => {
        const error = (errors) => (Array.isArray(errors) ? resolve({ errors }) : reject(failureOf(errors)))
        client.subscribe({ query, variables }, { next: resolve, error, complete: () => {} })
      })

    /** Resolves once the server has the subscription. An event is the value of the subscription's root field. */
    async function subscribe(query: string, variables?, onClose = () => {}) {
      const events = []
      const changes = new EventEmitter()
      let taken = 0
      let failure: OperationFailed | undefined
      const fail = (error) => {
        failure ??= failureOf(error)
        changes.emit('change')
      }
      const unsubscribe = client.subscribe(
        { query, variables },
        {
          next({ data, errors }) {
            if (errors) return fail(errors)
            events.push(Object.values(data)[0])
            changes.emit('change')
          },
          error: fail,
          complete: () => {},
        },
      )
      // The server takes a socket's messages in order.
      await request('{ __typename }').catch(() => {})

      async function waitFor(condition: () => boolean) {
        const signal = AbortSignal.timeout(PATIENCE)
        while (!condition()) {
          if (failure) throw failure
          await once(changes, 'change', { signal }).catch(() => {
            throw new Error(
              `Still waiting after ${events.length} events, the last: ${JSON.stringify(events.slice(-5))}`,
            )
          })
        }
      }

      return {
        /** All that has arrived, taken or not. */
        events,
        closed,
        /** The next events that were not taken yet. It throws OperationFailed if the subscription fails first. */
        async take(count = 1) {
          await waitFor(() => events.length >= taken + count)
          return events.slice(taken, (taken += count))
        },
        /** The next events, up to and including the first that matches. */
        async until(matches: (event) => boolean) {
          let at = taken
          await waitFor(() => {
            while (at < events.length && !matches(events[at])) at++
            return at < events.length
          })
          return events.slice(taken, (taken = at + 1))
        },
        /** Resolves to the error that ends it. */
        async failure() {
          await waitFor(() => failure !== undefined)
          return failure!
        },
        async close() {
          unsubscribe()
          await onClose()
        },
      }
    }

    return { request, subscribe, closed, close }
  }

  /** A subscription on a socket of its own. */
  function subscribe(query: string, variables?: object, token: string | null = defaultToken) {
    const socket = connect(token)
    return socket.subscribe(query, variables, socket.close)
  }

  async function closeSockets() {
    await Promise.allSettled([...sockets].map((client) => client.dispose()))
    sockets.clear()
  }

  return { raw, gql, connect, subscribe, closeSockets }
}
