import { EventEmitter } from 'node:events'

/** The one source of time. It emits `moved` when it jumps, so that timers can be set again. */
export abstract class Clock extends EventEmitter<{ moved: [] }> {
  /** Whole milliseconds since the epoch. */
  abstract now(): number
}
