// Countdowns follow the clock that fires activities, however wrong the viewer's own is.
import { createStore } from '../store.js'

/** A slow answer says little about the time, so a reading has to be this far off to count. */
const TOLERANCE = 250

let offset = 0
export const now = () => Date.now() + offset

const second = createStore(now())
setInterval(() => second.set(now()), 1000)

export function useNow(): number {
  second.use()
  return now()
}

/** `serverTime` was read at some moment since `askedAt`, by the viewer's clock. */
export function setClock(serverTime: string, askedAt: number): void {
  const latest = Date.parse(serverTime) - askedAt
  const earliest = Date.parse(serverTime) - Date.now()
  if (offset < earliest - TOLERANCE || offset > latest + TOLERANCE) offset = earliest
}
