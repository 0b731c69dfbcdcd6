import { EventEmitter } from 'node:events'

/** A time this little ahead is no fault: servers read the database's clock only now and then. */
export const SKEW = 2000

/** The one source of time. It emits `moved` when it jumps, so that timers can be set again. */
export abstract class Clock extends EventEmitter<{ moved: [] }> {
  /** Whole milliseconds since the epoch. */
  abstract now(): number
}
