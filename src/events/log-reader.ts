import { setImmediate, setTimeout as sleep } from 'node:timers/promises'
import { LRUCache } from 'lru-cache'
import type { Sql } from '../db/database.js'
import type { LogEvent } from '../model/log-event.js'
import { Chunk, type Logged } from './chunk.js'
import { CursorExpired, foreignCursor } from './cursors.js'
import type { Notifier } from './notifier.js'
import { decodeBatch } from './batch-format.js'
import { retryWhileAway } from './retry.js'

const CHUNK_EVENTS = 256
/** No further row of the log is read for a chunk that has this much. */
const CHUNK_BYTES = 256 * 1024
const SHARED_CHUNKS = 32
// What a chunk knows of runs and of who sees them is as old as the chunk.
const SHARED_FOR = 1000
/**
 * A write to a socket costs the same for one event as for many. So after a round of deliveries, news waits this many
 * milliseconds for each subscriber, and a crowd gets it in fewer writes and leaves time to fire.
 */
const PAUSE_PER_SUBSCRIBER = 0.05
const LONGEST_PAUSE = 100
const LAST_DELIVERIES = 1000

interface Entry {
  position: number
  at: number
  events: LogEvent[]
}

/** Reads a subscriber's next chunk, which if shared may begin earlier than `after`, and lends it to `take`. */
export type ReadNext = (take: (chunk: Chunk, after: number) => Promise<void>) => Promise<void>

interface SharedRead {
  serial: number
  after: number
  through: number
  chunk: Promise<Chunk>
}

/**
 * This server's one reader of the log. Each subscriber pulls at its own pace, replaying or live alike, and those who
 * are at the same place share one read. Nothing is read or queued for a subscriber that has not asked.
 */
export class LogReader {
  subscribers = 0
  private serial = 0
  /** How far subscribers may read. */
  private released: number
  private pause?: NodeJS.Timeout
  private readonly sharedReads = new LRUCache<number, SharedRead>({
    max: SHARED_CHUNKS,
    ttl: SHARED_FOR,
    ttlAutopurge: true,
  })
  /** A burst is one row of many chunks, which would otherwise be fetched and parsed for each of them. */
  private readonly longEntries = new LRUCache<number, Entry>({ max: 4, ttl: 10_000, ttlAutopurge: true })
  /** Each position to which the log has gone back. */
  private readonly rewinds: number[] = []
  private readonly waiting = new Set<() => void>()

  constructor(
    private readonly db: Sql,
    private readonly notifier: Notifier,
  ) {
    this.released = notifier.position
    notifier.on('logged', () => this.release())
    notifier.on('rewound', () => this.rewind())
  }

  private rewind(): void {
    this.released = Math.min(this.released, this.notifier.position)
    this.rewinds.push(this.released)
    this.sharedReads.clear()
    this.longEntries.clear()
    for (const wake of this.waiting) wake()
  }

  private release(): void {
    if (this.pause || this.released === this.notifier.position) return
    this.released = this.notifier.position
    for (const wake of this.waiting) wake()
    const pause = Math.min(this.subscribers * PAUSE_PER_SUBSCRIBER, LONGEST_PAUSE)
    if (pause < 1) return
    this.pause = setTimeout(() => {
      this.pause = undefined
      this.release()
    }, pause).unref()
  }

  /** For a stop: gives the subscribers a moment to get what has been logged. */
  async drain(): Promise<void> {
    const until = performance.now() + LAST_DELIVERIES
    const isBehind = () => this.released < this.notifier.position || this.waiting.size < this.subscribers
    while (isBehind() && performance.now() < until) await sleep(5)
  }

  async head(): Promise<{ position: number; trimmedThrough: number }> {
    const [head] = await this.db.query<{ position: number; trimmedThrough: number }>({
      name: 'log-bounds',
      text: 'select position, trimmed_through as "trimmedThrough" from log_head',
    })
    return head!
  }

  /** Refuses a position that the log cannot be followed from. */
  async checkStart(after: number, field: string[], signal: AbortSignal): Promise<void> {
    const { position, trimmedThrough } = await retryWhileAway(signal, () => this.head())
    if (after > position) throw foreignCursor(field)
    if (after < trimmedThrough) throw new CursorExpired()
  }

  /** Yields whenever there is more after a position, until `signal` aborts. Nothing is held between two reads. */
  async *follow(after: number, signal: AbortSignal): AsyncGenerator<ReadNext> {
    // A read from before it subscribed could show it what it has since lost the right to see.
    const since = this.serial
    let rewinds = this.rewinds.length
    let resume = () => {}
    const wake = () => {
      this.waiting.delete(wake)
      resume()
    }
    const readNext: ReadNext = async (take) => {
      if (signal.aborted || rewinds < this.rewinds.length) return
      const chunk = await retryWhileAway(signal, () => this.chunkAfter(after, since))
      const end = chunk.events.at(-1)!.position
      // A shared chunk may have been cut short of this subscriber's place.
      if (rewinds < this.rewinds.length || end <= after) return
      await take(chunk, after)
      after = end
    }
    signal.addEventListener('abort', wake)
    this.subscribers++
    try {
      while (!signal.aborted) {
        while (rewinds < this.rewinds.length) if (after > this.rewinds[rewinds++]!) throw new CursorExpired()
        if (after >= this.released) {
          this.waiting.add(wake)
          await new Promise<void>((resolve) => (resume = resolve))
          continue
        }
        yield readNext
      }
    } finally {
      this.subscribers--
      signal.removeEventListener('abort', wake)
    }
  }

  private chunkAfter(after: number, since: number): Promise<Chunk> {
    const shared = this.sharedReads.find((each) => each.serial > since && each.after <= after && after < each.through)
    if (shared) return shared.chunk

    const long = this.longEntries.find((entry) => startOf(entry) <= after && after < entry.position)
    const through = Math.min(after + CHUNK_EVENTS, this.released, long?.position ?? Infinity)
    // The pause keeps a long replay from memory from starving the firing.
    const entries = long ? setImmediate([long]) : this.readEntries(after, through)
    const chunk = entries.then((read) => {
      reading.through = Math.min(through, read.at(-1)?.position ?? through)
      return new Chunk(eventsOf(read, after, reading.through))
    })
    const serial = ++this.serial
    const reading: SharedRead = { serial, after, through, chunk }
    this.sharedReads.set(serial, reading)
    chunk.catch(() => this.sharedReads.delete(serial))
    return chunk
  }

  private async readEntries(after: number, through: number): Promise<Entry[]> {
    const rows = await this.db.query<{ position: number; at: number; events: string }>(
      `select position, at, (select events from log_batch b where b.id = batch_id) from (
         select e.*, sum((select octet_length(events) from log_batch where id = e.batch_id))
           over (order by e.position rows between unbounded preceding and 1 preceding) as bytes_before
         from log_entry e
         where e.position > $1 and e.position <= (select min(position) from log_entry where position >= $2)
       ) e where coalesce(bytes_before, 0) < ${CHUNK_BYTES} order by position`,
      [after, through],
    )
    const entries = rows.map((row) => ({ ...row, events: decodeBatch(row.events) }))
    for (const entry of entries) if (entry.events.length > CHUNK_EVENTS) this.longEntries.set(entry.position, entry)
    return entries
  }
}

const startOf = (entry: Entry) => entry.position - entry.events.length

function eventsOf(entries: Entry[], after: number, through: number): Logged[] {
  const logged: Logged[] = []
  for (const entry of entries) {
    const start = startOf(entry)
    const last = Math.min(entry.position, through)
    for (let position = Math.max(start, after) + 1; position <= last; position++) {
      logged.push({ position, at: entry.at, event: entry.events[position - start - 1]! })
    }
  }
  // Positions have no holes, so only retention can have taken what is missing.
  if (logged.length < through - after) throw new CursorExpired()
  return logged
}
