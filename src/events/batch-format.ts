// How a batch of events is stored. Each batch names its format, since the log outlives the version that wrote it.
import type { LogEvent } from '../model/log-event.js'

/** A version that raises this must come with a breaking migration, as older servers could not read what it writes. */
const FORMAT = 2

/** 0.1.0 wrote the bare list, in format 1. */
type Batch = { format: number; events: unknown[] } | unknown[]

export class EventsTooNew extends Error {
  constructor(format: number) {
    super(
      `A newer version of Punctual stored these events, in format ${format}, and this server reads up to format ${FORMAT}. Upgrade it.`,
    )
  }
}

export const encodeBatch = (events: LogEvent[]): string => JSON.stringify({ format: FORMAT, events })

export function decodeBatch(text: string): LogEvent[] {
  const batch = JSON.parse(text) as Batch
  const { format, events } = Array.isArray(batch) ? { format: 1, events: batch } : batch
  if (format > FORMAT) throw new EventsTooNew(format)
  return (format === 1 ? unpack(events) : events) as LogEvent[]
}

const PACKED_KINDS: LogEvent[0][] = ['run', 'activity', 'notification']
const FIRST_FIELD = 1 << 6

/**
 * In format 1, an event is a header and the fields that differ from the last event of its kind. From its lowest bit
 * up, a header has two bits for the kind, four for the event's length, and one for each field that follows.
 */
function unpack(packed: unknown[]): unknown[][] {
  const events: unknown[][] = []
  const latest: unknown[][] = PACKED_KINDS.map(() => [])
  for (let at = 0; at < packed.length;) {
    const header = packed[at++] as number
    const kind = header & 3
    const length = (header >> 2) & 15
    const event: unknown[] = [PACKED_KINDS[kind]]
    for (let field = 1, bit = FIRST_FIELD; field < length; field++, bit <<= 1)
      event.push(header & bit ? packed[at++] : latest[kind]![field])
    events.push((latest[kind] = event))
  }
  return events
}
