import { setTimeout } from 'node:timers/promises'
import { isDatabaseAway } from '../db/database.js'

const RETRY_DELAY = 500

/** Repeats a read for as long as the database is away: a subscriber is then late, and misses nothing. */
export async function retryWhileAway<T>(signal: AbortSignal, read: () => Promise<T>): Promise<T> {
  for (;;) {
    try {
      return await read()
    } catch (error) {
      if (!isDatabaseAway(error)) throw error
      await setTimeout(RETRY_DELAY, undefined, { signal })
    }
  }
}
