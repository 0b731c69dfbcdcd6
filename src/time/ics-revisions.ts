// Which of a file's events are still in force.
import type { Component } from './ics-syntax.js'
import type { Steps } from './sliced-work.js'

export function* groupByUid(events: Component[]): Steps<Iterable<Component[]>> {
  const families = new Map<string | Component, Component[]>()
  for (const event of events) {
    yield
    const uid = event.one('UID')?.value ?? event
    if (!families.has(uid)) families.set(uid, [])
    families.get(uid)!.push(event)
  }
  return families.values()
}

export const sequenceOf = (event: Component) => Number(event.one('SEQUENCE')?.value) || 0

/** Leaves out each event that a higher SEQUENCE of the same instance has superseded. */
export function latestRevisions(events: Component[], instanceOf?: (event: Component) => unknown): Component[] {
  const revisions = events.map((event) => ({ event, instance: instanceOf?.(event), sequence: sequenceOf(event) }))
  const highest = new Map<unknown, number>()
  for (const { instance, sequence } of revisions)
    highest.set(instance, Math.max(sequence, highest.get(instance) ?? sequence))
  return revisions.filter(({ instance, sequence }) => sequence === highest.get(instance)).map(({ event }) => event)
}

export function isCancelled(event: Component): boolean {
  return /^CANCELL?ED$/i.test(event.one('STATUS')?.value ?? '')
}
