import { type Client, CloseCode, createClient } from 'graphql-ws/client'
import { fromServerErrors, PunctualError, type ServerError } from './errors.js'
import type { Answer, Endpoint } from './http.js'

/** "idle" while nothing is subscribed; "reconnecting" from a failure until the next socket is accepted. */
export type ConnectionState = 'idle' | 'connecting' | 'connected' | 'reconnecting'

const PING_INTERVAL = 15_000
const ANSWER_WAIT = 10_000
const MESSAGE_TOO_BIG = 1009

function asError(failure: unknown): PunctualError {
  if (Array.isArray(failure)) return fromServerErrors(failure as ServerError[])
  const { code, reason = '' } = failure as { code?: number; reason?: string }
  if (code === CloseCode.Forbidden) {
    return new PunctualError('UNAUTHENTICATED', 'The token is unknown, expired or revoked. Use a valid one.')
  }
  if (code === CloseCode.BadRequest || code === MESSAGE_TOO_BIG) return new PunctualError('BAD_REQUEST', reason)
  return new PunctualError('UNREACHABLE', `The connection to the server was lost. ${reason}`.trim())
}

/** The one WebSocket that a client's subscriptions share. It is open only while there are some. */
export class SharedSocket {
  state: ConnectionState = 'idle'
  readonly listeners = new Set<(state: ConnectionState) => void>()
  private client?: Promise<Client>
  private accepted = false
  private users = 0

  constructor(private readonly endpoint: Endpoint) {}

  /** Counts a subscription in. The result counts it out. */
  use(): () => void {
    if (this.users++ === 0) this.setState(this.accepted ? 'connected' : 'connecting')
    return () => --this.users === 0 && this.setState('idle')
  }

  /** A subscription failed. That is news of the connection unless the socket is still open. */
  lost(): void {
    if (!this.accepted) this.setState('reconnecting')
  }

  private setState(state: ConnectionState): void {
    if (state === this.state) return
    this.state = state
    for (const listener of this.listeners) listener(state)
  }

  /** Hands on results until `take` returns false or the signal aborts. Rejects when the stream fails. */
  async stream(
    payload: { query: string; variables: Record<string, unknown> },
    signal: AbortSignal,
    take: (data: unknown) => boolean,
  ): Promise<void> {
    const client = await (this.client ??= this.create())
    if (signal.aborted) return
    return new Promise((resolve, reject) => {
      const end = (error?: PunctualError) => {
        signal.removeEventListener('abort', leave)
        unsubscribe()
        if (error) reject(error)
        else resolve()
      }
      const leave = () => end()
      const unsubscribe = client.subscribe(payload, {
        next({ data, errors }: Answer) {
          if (errors?.length) end(fromServerErrors(errors))
          else if (!take(data)) end()
        },
        error: (failure) => end(asError(failure)),
        // A stream has no end, so the server is going away.
        complete: () => end(asError({})),
      })
      signal.addEventListener('abort', leave)
    })
  }

  private async create(): Promise<Client> {
    let silence: ReturnType<typeof setTimeout> | undefined
    const gone = () => {
      this.accepted = false
      clearTimeout(silence)
    }
    const client = createClient({
      url: this.endpoint.url.href.replace(/^http/, 'ws'),
      webSocketImpl: (globalThis as { WebSocket?: unknown }).WebSocket ?? (await import('ws')).default,
      connectionParams: async () => ({ authorization: await this.endpoint.authorization() }),
      // Each subscription retries by itself, since it has to say where it left off.
      retryAttempts: 0,
      keepAlive: PING_INTERVAL,
      connectionAckWaitTimeout: ANSWER_WAIT,
      on: {
        connected: () => {
          this.accepted = true
          if (this.users > 0) this.setState('connected')
        },
        // A link that died without a word shows only as silence.
        ping: (received) => !received && (silence = setTimeout(() => client.terminate(), ANSWER_WAIT)),
        message: () => clearTimeout(silence),
        closed: gone,
        error: gone,
      },
    })
    return client
  }
}
