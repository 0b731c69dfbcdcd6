import { isPassing, PunctualError } from './errors.js'
import type { SharedSocket } from './socket.js'
import { backOff, Wakeup } from './waiting.js'

/** With this many unread, the client stops listening, and later reads on from the server's log. */
const MOST_UNREAD = 2000
/** A stream that lasted this long had recovered, so its failure starts the back-off afresh. */
const RECOVERED_AFTER = 5000

export interface SubscribeOptions {
  /** An event's `cursor` or a page's `eventCursor`. Absent: from now. */
  after?: string | null
  /** Ends the iteration, with no error. */
  signal?: AbortSignal
}

export interface Source {
  socket: SharedSocket
  eventCursor(signal: AbortSignal): Promise<string>
}

/** A stream of events that outlives its connections. Each event comes once, in order. */
export class Subscription<Event extends { cursor: string }> implements AsyncIterableIterator<Event> {
  /** Resolves once the starting point is fixed, so that nothing later is missed, or the subscription has ended. */
  readonly ready: Promise<void>
  private readonly unread: Event[] = []
  private readonly changed = new Wakeup()
  private readonly stopper = new AbortController()
  private failure?: { error: unknown }
  private becomeReady!: () => void

  constructor(
    private readonly source: Source,
    query: string,
    variables: Record<string, unknown>,
    { after, signal }: SubscribeOptions,
  ) {
    this.ready = new Promise((resolve) => (this.becomeReady = resolve))
    const release = source.socket.use()
    const leave = () => void this.return()
    if (signal?.aborted) leave()
    signal?.addEventListener('abort', leave)
    void this.follow(query, { ...variables, after: after ?? variables.after })
      .catch((error: unknown) => !this.stopper.signal.aborted && (this.failure = { error }))
      .finally(() => {
        signal?.removeEventListener('abort', leave)
        this.stopper.abort()
        this.becomeReady()
        this.changed.ring()
        release()
      })
  }

  [Symbol.asyncIterator](): this {
    return this
  }

  async next(): Promise<IteratorResult<Event, undefined>> {
    while (this.unread.length === 0 && !this.stopper.signal.aborted) await this.changed.next()
    const value = this.unread.shift()
    if (this.unread.length === MOST_UNREAD / 2) this.changed.ring()
    if (value) return { done: false, value }
    const { failure } = this
    this.failure = undefined
    if (failure) throw failure.error
    return { done: true, value: undefined }
  }

  async return(): Promise<IteratorResult<Event, undefined>> {
    this.unread.length = 0
    this.stopper.abort()
    this.changed.ring()
    return { done: true, value: undefined }
  }

  private async follow(query: string, variables: Record<string, unknown>): Promise<void> {
    const { signal } = this.stopper
    const { socket } = this.source
    if (!/\$after\b/.test(query) || !/\bcursor\b/.test(query)) {
      const cure = 'Select `cursor`, and pass the variable `$after` as `after`.'
      throw new PunctualError('BAD_REQUEST', `This subscription could not resume after a lost connection. ${cure}`)
    }
    const take = (data: unknown) => {
      const [event] = Object.values(data as Record<string, Event>)
      variables.after = event!.cursor
      this.unread.push(event!)
      this.changed.ring()
      return this.unread.length < MOST_UNREAD
    }
    for (let failures = 0; !signal.aborted;) {
      const began = Date.now()
      try {
        variables.after ??= await this.source.eventCursor(signal)
        this.becomeReady()
        await socket.stream({ query, variables }, signal, take)
        while (this.unread.length > MOST_UNREAD / 2) await this.changed.next()
      } catch (error) {
        if (!isPassing(error)) throw error
        socket.lost()
        if (Date.now() - began > RECOVERED_AFTER) failures = 0
        await backOff(failures++, signal)
      }
    }
  }
}
