import { SECOND } from '../../time/civil.js'

/** People see and type whole seconds, and an occurrence may have milliseconds. So a whole second stands for all of itself. */
export const endOfTyped = (at: number) => (at % SECOND === 0 ? at + SECOND - 1 : at)
