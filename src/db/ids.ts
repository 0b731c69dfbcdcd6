import { randomFillSync, randomInt } from 'node:crypto'
import { v7 } from 'uuid'

const ID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/
/** Ids follow a clock that is set back by more than this, because retention and statistics read time from them. */
const MOST_AHEAD = 60_000

let time = 0
let sequence = 0
/** Drawn for many ids at once, since each draw is a costly call. */
const randomBytes = new Uint8Array(4096)
let drawn = 0

const timeDigits = (at: number) => {
  const digits = at.toString(16).padStart(12, '0')
  return `${digits.slice(0, 8)}-${digits.slice(8)}`
}

/**
 * A UUID of version 7, made from the engine's clock. One process's ids rise, so their order is the order of creation;
 * `after` extends that to an id that another server made.
 */
export function newId(now: number, after: string | null = null): string {
  const id = nextId(now)
  if (after === null || id > after) return id
  const ahead = timeOfId(after) + 1
  return ahead - now > MOST_AHEAD ? id : nextId(ahead)
}

function nextId(now: number): string {
  if (now > time || time - now > MOST_AHEAD) {
    time = now
    // The lower half of its 32 bits, which leaves room to count.
    sequence = randomInt(2 ** 31)
  }
  drawn %= randomBytes.length
  if (drawn === 0) randomFillSync(randomBytes)
  return v7({ msecs: time, seq: sequence++, random: randomBytes.subarray(drawn, (drawn += 16)) })
}

export const timeOfId = (id: string) => parseInt(id.slice(0, 8) + id.slice(9, 13), 16)

/** No id made at `at` or later is below this one. */
export const lowestIdAt = (at: number) => `${timeDigits(Math.max(0, at))}-0000-0000-000000000000`

export const isId = (text: string) => ID.test(text)
