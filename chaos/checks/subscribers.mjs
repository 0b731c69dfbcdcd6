// The log has no hole, and each subscriber got all of it, once and in order.
const told = (event) => (event ? `${event.type} of ${event.runId}, attempt ${event.attempt}` : 'nothing')

export function* subscribers({ entries, events, subscribers }) {
  for (const [index, { position, size }] of entries.entries()) {
    if (position - size !== (entries[index - 1]?.position ?? 0)) yield `The log is broken before position ${position}.`
  }
  for (const { name, events: got } of subscribers) {
    const longer = got.length > events.length ? got : events
    const at = longer.findIndex((_, index) => told(got[index]) !== told(events[index]))
    if (at >= 0) yield `As event ${at} of ${events.length}, ${name} got ${told(got[at])}, and not ${told(events[at])}.`
  }
}
