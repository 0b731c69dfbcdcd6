import { LockMode } from '@mikro-orm/core'

/** The options of a `find` that locks its rows, and passes over those that others hold. */
export const SKIP_LOCKED = { lockMode: LockMode.PESSIMISTIC_PARTIAL_WRITE } as const
