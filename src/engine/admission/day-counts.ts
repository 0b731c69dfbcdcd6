// A server's last count of each user's day. Every fire raises the user's meter and old fires only drop out, so that count
// plus what the meter has risen by is a bound, which spares counting again until it nears a limit.
import { LRUCache } from 'lru-cache'
import type { Database } from '../../db/database.js'
import type { Runtime } from '../runtime.js'

export interface DayCount {
  at: number
  /** The user's meter, read before the count. */
  meter: number
  /** By envelope. */
  used: Map<string, number>
}

const counts = new WeakMap<Database, LRUCache<string, DayCount>>()

export function dayCountsOf({ db }: Runtime): LRUCache<string, DayCount> {
  if (!counts.has(db)) counts.set(db, new LRUCache({ maxSize: 50_000, sizeCalculation: ({ used }) => 1 + used.size }))
  return counts.get(db)!
}

/** A bound left no room, where a count may. The transaction is done again. */
export class RecountNeeded extends Error {}
