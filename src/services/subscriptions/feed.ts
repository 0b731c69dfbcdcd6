import type { Caller } from '../../access/caller.js'
import type { Chunk } from '../../events/chunk.js'
import type { App } from '../app.js'

export interface Positioned {
  position: number
}

/** A subscriber's next stretch of the log. */
export interface Slice<Event extends Positioned> {
  chunk: Chunk
  /** The subscriber has had the events up to here. */
  after: number
  /** The chunk's events that match, and that a caller with these rights sees. */
  select(caller: Caller): Promise<Event[]>
}

export type Feed<Event extends Positioned> = AsyncIterable<Slice<Event>>

/** Follows the log from a cursor, or else from now, until `signal` aborts. */
export async function openFeed<Event extends Positioned>(
  app: App,
  cursor: string | null | undefined,
  signal: AbortSignal,
  select: (chunk: Chunk, caller: Caller) => Promise<Event[]>,
): Promise<Feed<Event>> {
  const start = cursor == null ? app.pulse.position : app.cursors.positionOf(cursor, ['after'])
  if (cursor != null) await app.reader.checkStart(start, ['after'], signal)
  return (async function* () {
    for await (const { chunk, after } of app.reader.follow(start, signal)) {
      yield { chunk, after, select: (caller: Caller) => select(chunk, caller) }
    }
  })()
}
