import { type Caller, principalOf } from '../../access/caller.js'
import type { Credentials } from '../../access/credentials.js'
import { UNRESTRICTED } from '../../access/token-caller.js'
import type { CreateActivityInput } from '../../model/inputs.js'
import { forbidden } from '../../model/refusal.js'
import { ADMIN } from '../tokens/first-admin.js'

/** A `schedule` or a `cancel` of an application, as JSON. */
export interface CallArguments {
  /** Null for a cancel. */
  action: string | null
  key: string | null
  input: unknown
  options: unknown
}

/** The same, read. A cancel has no `input`. */
export interface Call {
  nodePath: string
  key: string | null
  input: CreateActivityInput | null
}

/** `in` counts from `now`. Throws a Refusal. */
export type ReadCall = (given: CallArguments, now: number) => Call

export const operationOf = ({ input }: { input: unknown }) =>
  input !== null ? 'createScheduledActivity' : 'deleteScheduledActivity'

/** An application holds the database, so it needs no token. */
export const APPLICATION: Caller = { ...UNRESTRICTED, username: ADMIN, isAdmin: true, groups: [], tokenId: null }

/** Refuses now what admission would reject at every firing. */
export async function checkAdmin(credentials: Credentials): Promise<void> {
  if (principalOf(await credentials.load([ADMIN]), { createdBy: ADMIN })?.isAdmin) return
  throw forbidden(
    [],
    `An application's calls are those of the user "${ADMIN}", which is disabled or no admin. Undo that with saveUser.`,
  )
}
