import type { Caller } from '../../access/caller.js'
import type { Credentials } from '../../access/credentials.js'
import { isId } from '../../db/ids.js'
import type { Definition } from '../../model/definition.js'
import type { CreateActivityInput } from '../../model/inputs.js'
import { LIMITS } from '../../model/limits.js'
import { storable } from '../../model/text.js'
import { normalId } from '../ids.js'

type Naming = Pick<CreateActivityInput, 'runAs' | 'notify' | 'agentId'>

/** Loads the users and agents that `readDefinition` may ask about. It refuses what cannot name one before it asks. */
export async function loadNamed(
  { credentials }: { credentials: Credentials },
  caller: Caller,
  inputs: Naming[],
  stored: Definition[],
) {
  const usernames = caller.isAdmin
    ? inputs.flatMap(({ runAs, notify }) => [runAs ?? [], ...(notify ?? []).map((rule) => rule.usernames ?? [])].flat())
    : []
  const agentIds = inputs.flatMap(({ agentId }) => (agentId == null ? (caller.agentId ?? []) : normalId(agentId)))
  await credentials.load(
    [
      caller.username,
      ...stored.map(({ createdBy }) => createdBy),
      ...usernames.filter((name) => storable(name, LIMITS.nameLength) === name),
    ],
    agentIds.filter(isId),
  )
  if (stored.length > 0) await credentials.loadOwners(stored)
}
