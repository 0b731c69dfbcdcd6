import { recurrenceOf } from '../../engine/index.js'
import type { When } from '../../model/definition.js'
import type { WhenInput } from '../../model/inputs.js'
import { Refusal } from '../../model/refusal.js'
import type { App } from '../app.js'
import { inTurn } from '../in-turn.js'
import { readWhen } from './read-when.js'

/** Only an RRULE can fire so seldom that it takes tens of milliseconds to find out when. */
export const maySearchLong = (input: WhenInput) => input.schedule?.rrule != null

/**
 * Does the searches that saving this input will need, whose answers the compiled rule remembers. In the transaction
 * they would hold locks, and the embedded database's only connection. Returns false if the input will be refused.
 */
export async function searchAhead({ configCache, clock }: App, input: WhenInput, stored?: When): Promise<boolean> {
  const now = clock.now()
  try {
    const when = await inTurn(() => readWhen(input, {}, stored, configCache, now))
    const next = await inTurn(() => recurrenceOf(when)!.next(now))
    // Jitter and quotas ask for the one after.
    if (next !== null) await inTurn(() => recurrenceOf(when)!.next(next))
    return true
  } catch (error) {
    if (error instanceof Refusal) return false
    throw error
  }
}
