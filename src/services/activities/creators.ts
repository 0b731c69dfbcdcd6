// `createdFor`: an admin saves an activity as another user would.
import { type Caller, principalOf } from '../../access/caller.js'
import { JWT_PREFIX } from '../../access/jwt.js'
import { ROW_BYTES, StorageQuota } from '../../access/storage-quota.js'
import { UNRESTRICTED } from '../../access/token-caller.js'
import { tables } from '../../db/bulk/tables.js'
import type { LockedActivity, UnitOfWork } from '../../engine/index.js'
import type { CreateActivityInput } from '../../model/inputs.js'
import { LIMITS } from '../../model/limits.js'
import { forbidden } from '../../model/refusal.js'
import { quoted, readName, storable } from '../../model/text.js'
import { type App, credentialsOf } from '../app.js'
import { findUser } from '../users/find.js'
import { newUser } from '../users/new-user.js'

type Input = Pick<CreateActivityInput, 'createdFor'>

/** A user that its identity provider vouches for, and that nobody needs to create first. */
const isOfProvider = (username: string) =>
  username.startsWith(JWT_PREFIX) && username !== JWT_PREFIX && storable(username, LIMITS.nameLength) === username

/** The other user that the input is for, if any. `field` is where the input lies. */
export function createdForOf(caller: Caller, { createdFor }: Input, field: string[]): string | null {
  if (createdFor == null) return null
  const username = readName(createdFor.trim(), [...field, 'createdFor'])
  if (username === caller.username) return null
  if (caller.isAdmin) return username
  throw forbidden([...field, 'createdFor'], 'Only an admin creates an activity for another user. Leave it out.')
}

/** Whether `Creators` will add a user, for which the transaction needs `changesConfig`. */
export async function needsNewUser(app: App, caller: Caller, inputs: Input[]): Promise<boolean> {
  const usernames = inputs.flatMap(({ createdFor }) => createdFor?.trim() ?? []).filter(isOfProvider)
  if (!caller.isAdmin || usernames.length === 0) return false
  const credentials = await credentialsOf(app).load(usernames)
  return usernames.some((username) => !credentials.user(username))
}

/** Whose rights and quotas apply to each input of one mutation. */
export class Creators {
  private readonly others = new Map<string, Caller>()

  constructor(
    private readonly uow: UnitOfWork,
    private readonly caller: Caller,
    private readonly operation: string,
  ) {}

  async of(input: Input, field: string[]): Promise<Caller> {
    const username = createdForOf(this.caller, input, field)
    if (username === null) return this.caller
    if (!this.others.has(username)) this.others.set(username, await this.standIn(username, [...field, 'createdFor']))
    return this.others.get(username)!
  }

  /** Counts a new revision toward the storage quota of the user that it was saved for. The caller's is counted anyway. */
  charge(creator: Caller, { revised }: LockedActivity): void {
    if (creator !== this.caller) StorageQuota.of(this.uow, creator.username)?.charge(ROW_BYTES + revised.bytes)
  }

  private async standIn(username: string, field: string[]): Promise<Caller> {
    const { credentials, tx } = this.uow
    if (isOfProvider(username) && !(await credentials.findUser(username)))
      credentials.add(tables.user, newUser(username))
    await findUser(credentials, username, field)
    const principal = principalOf(credentials, { createdBy: username })
    if (!principal) throw forbidden(field, `The user ${quoted(username)} is disabled. Enable it with saveUser first.`)
    const refusal = await StorageQuota.of(this.uow, username)?.refusalOf(tx, this.operation)
    if (refusal) throw refusal
    return { ...UNRESTRICTED, ...principal, tokenId: null }
  }
}
