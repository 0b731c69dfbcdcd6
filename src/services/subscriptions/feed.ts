import type { Caller } from '../../access/caller.js'
import type { Chunk } from '../../events/chunk.js'
import { retryWhileAway } from '../../events/retry.js'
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
  select: (caller: Caller) => Promise<Event[]>
}

/** Yields whenever there is more. Calling what it yields reads the next slice, and lends it to `take`. */
export type Feed<Event extends Positioned> = AsyncIterable<
  (take: (slice: Slice<Event>) => Promise<void>) => Promise<void>
>

/** Follows the log from a cursor, or else from now, until `signal` aborts. */
export async function openFeed<Event extends Positioned>(
  app: App,
  cursor: string | null | undefined,
  signal: AbortSignal,
  select: (chunk: Chunk, caller: Caller) => Promise<Event[]>,
): Promise<Feed<Event>> {
  // A cursor names the log's epoch, which is part of the config.
  if (cursor != null) await retryWhileAway(signal, () => app.configCache.refresh(app.db))
  const start = cursor == null ? app.notifier.position : app.cursors.positionOf(cursor, ['after'])
  if (cursor != null) await app.reader.checkStart(start, ['after'], signal)
  return (async function* (): Feed<Event> {
    for await (const readNext of app.reader.follow(start, signal)) {
      yield (take) => readNext((chunk, after) => take({ chunk, after, select: (caller) => select(chunk, caller) }))
    }
  })()
}
