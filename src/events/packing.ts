// How a batch of events is stored. Most of an event repeats the last one of its kind, so only the rest is written:
// one flat list, in which each event is a header and then its fields that differ. From its lowest bit up, a header
// has two bits for the kind, four for the event's length, and one for each field that follows.
import type { LogEvent } from '../model/log-event.js'

const KINDS: LogEvent[0][] = ['run', 'activity', 'notification']
const FIRST_FIELD = 1 << 6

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
  return JSON.stringify(packed)
}

export function unpackEvents(text: string): LogEvent[] {
  const packed = JSON.parse(text) as unknown[]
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
