import type { LogEvent } from '../model/log-event.js'

export interface Logged<Event extends LogEvent = LogEvent> {
  position: number
  /** When it was committed. */
  at: number
  event: Event
}

/** Consecutive events of the log, and whatever has been worked out from them, for all subscribers to share. */
export class Chunk {
  private readonly derived = new Map<string, Promise<unknown>>()

  constructor(readonly events: Logged[]) {}

  of<Kind extends LogEvent[0]>(kind: Kind) {
    return this.events.filter(({ event }) => event[0] === kind) as Logged<Extract<LogEvent, { 0: Kind }>>[]
  }

  /** The first to ask for a key does the work. A failure is not kept. */
  once<T>(key: string, derive: () => Promise<T>): Promise<T> {
    let result = this.derived.get(key) as Promise<T> | undefined
    if (!result) {
      result = derive()
      this.derived.set(key, result)
      result.catch(() => this.derived.delete(key))
    }
    return result
  }
}
