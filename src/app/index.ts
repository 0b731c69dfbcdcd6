// The server inside an application's process.
import { openPunctual } from './punctual.js'
import type { Punctual, PunctualOptions } from './types.js'

export type { CancelOptions, ScheduleOptions } from '../authoring/schedule-options.js'
export { PunctualError } from '../client/errors.js'
export type { Punctual, PunctualOptions, Transaction } from './types.js'

/** Resolves when the database is migrated and the server fires. */
export async function createPunctual(options: PunctualOptions = {}): Promise<Punctual> {
  return (await openPunctual(options, process.env)).punctual
}
