// How a batch of events is stored. Each batch names its format, since the log outlives the version that wrote it.
import type { LogEvent } from '../model/log-event.js'

/** A version that raises this must come with a breaking migration, as older servers could not read what it writes. */
const FORMAT = 1
const KINDS: LogEvent[0][] = ['run', 'activity', 'notification']
const FIRST_FIELD = 1 << 6

/** 0.1.0 wrote the bare list. */
type Batch = { format: number; events: unknown[] } | unknown[]

export class EventsTooNew extends Error {
  constructor(format: number) {
    super(
      `A newer version of Punctual stored these events, in format ${format}, and this server reads up to format ${FORMAT}. Upgrade it.`,
    )
  }
}

/**
 * Most of an event repeats the last one of its kind, so it is stored as a header and the fields that differ. From its
 * lowest bit up, a header has two bits for the kind, four for the event's length, and one for each field that follows.
 */
export function packEvents(events: LogEvent[]): string {
  const packed: unknown[] = []
  const latest: unknown[][] = KINDS.map(() => [])
  for (const event of events) {
    const kind = KINDS.indexOf(event[0])
    const before = latest[kind]!
    const headerAt = packed.push(0) - 1
    let header = kind | (event.length << 2)
    for (let field = 1, bit = FIRST_FIELD; field < event.length; field++, bit <<= 1) {
      if (event[field] === before[field]) continue
      header |= bit
      packed.push(event[field])
    }
    packed[headerAt] = header
    latest[kind] = event
  }
  return JSON.stringify({ format: FORMAT, events: packed })
}

export function unpackEvents(text: string): LogEvent[] {
  const batch = JSON.parse(text) as Batch
  const { format, events: packed } = Array.isArray(batch) ? { format: 1, events: batch } : batch
  if (format > FORMAT) throw new EventsTooNew(format)
  const events: unknown[][] = []
  const latest: unknown[][] = KINDS.map(() => [])
  for (let at = 0; at < packed.length;) {
    const header = packed[at++] as number
    const kind = header & 3
    const length = (header >> 2) & 15
    const event: unknown[] = [KINDS[kind]]
    for (let field = 1, bit = FIRST_FIELD; field < length; field++, bit <<= 1)
      event.push(header & bit ? packed[at++] : latest[kind]![field])
    events.push((latest[kind] = event))
  }
  return events as LogEvent[]
}
