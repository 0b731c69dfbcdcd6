import { randomBytes } from 'node:crypto'

const ID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/
const IDS_PER_PREFIX = 0x1000
const RANDOM_DIGITS = 16
/** Ids follow a clock that is set back by more than this, because retention and statistics read time from them. */
const MOST_AHEAD = 60_000

let time = 0
let prefix = ''
let count = 0
let random = ''
let used = 0

const timeDigits = (at: number) => {
  const digits = at.toString(16).padStart(12, '0')
  return `${digits.slice(0, 8)}-${digits.slice(8)}`
}

/**
 * A UUID of version 7, made from the engine's clock. One process's ids rise, so their order is the order of creation;
 * `after` extends that to an id that another server made. A burst needs tens of thousands at once, which is why the
 * digits come in bulk.
 */
export function newId(now: number, after: string | null = null): string {
  const id = nextId(now)
  if (after === null || id > after) return id
  const ahead = parseInt(after.slice(0, 8) + after.slice(9, 13), 16) + 1
  return ahead - now > MOST_AHEAD ? id : nextId(ahead)
}

function nextId(now: number): string {
  const setBack = time - now > MOST_AHEAD
  if (now > time || setBack || count === IDS_PER_PREFIX) {
    time = setBack ? now : Math.max(now, time + 1)
    prefix = `${timeDigits(time)}-7`
    count = 0
  }
  if (used === random.length) {
    random = randomBytes(512 * RANDOM_DIGITS).toString('hex')
    used = 0
  }
  const start = used
  used += RANDOM_DIGITS
  const sequence = (IDS_PER_PREFIX + count++).toString(16).slice(1)
  return [prefix + sequence, `8${random.slice(start + 1, start + 4)}`, random.slice(start + 4, used)].join('-')
}

/** No id made at `at` or later is below this one. */
export const lowestIdAt = (at: number) => `${timeDigits(Math.max(0, at))}-0000-0000-000000000000`

export const isId = (text: string) => ID.test(text)
