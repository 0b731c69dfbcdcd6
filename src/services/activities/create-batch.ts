// What the creates that share a commit read together.
import type { Caller } from '../../access/caller.js'
import { StorageQuota } from '../../access/storage-quota.js'
import type { UnitOfWork } from '../../engine/index.js'
import type { Identity } from '../../model/definition.js'
import type { CreateActivityInput } from '../../model/inputs.js'
import { LIMITS } from '../../model/limits.js'
import { normalKey, storable } from '../../model/text.js'
import { limitsActivities } from '../quotas/envelope.js'
import { lockEnvelopesAhead } from '../quotas/tallies.js'
import type { Batching } from '../shared-commit.js'

/** Not checked yet, so what is read for it may turn out to be of no use. */
export interface Creation {
  caller: Caller
  input: CreateActivityInput
}

type Keyed = Pick<Identity, 'nodePath' | 'key' | 'createdBy'>

const AGENTS_KEYS = {
  name: 'agents-keys',
  text: `select a.* from unnest($1::text[], $2::text[]) w(key, creator) cross join lateral (
    select node_path as "nodePath", key, created_by as "createdBy" from activity
    where key = w.key and created_by = w.creator and agent_id is not null and deleted_at is null offset 0) a`,
}

const asName = (text: string) => storable(text.trim(), LIMITS.nameLength)
const creatorOf = ({ caller, input }: Creation) =>
  caller.isAdmin && input.createdFor ? asName(input.createdFor) : caller.username
const ownerOf = (each: Creation) =>
  each.caller.isAdmin && each.input.runAs ? asName(each.input.runAs) : creatorOf(each)

const agentsKeys = new WeakMap<UnitOfWork, Keyed[]>()

async function readAgentsKeys({ runtime, tx }: UnitOfWork, creations: Creation[]): Promise<Keyed[]> {
  const keyed = creations.filter(({ input }) => input.key != null)
  if (keyed.length === 0 || !runtime.credentialCache.hasAgents) return []
  return tx.query<Keyed>(AGENTS_KEYS, [keyed.map(({ input }) => asName(normalKey(input.key!))), keyed.map(creatorOf)])
}

export const CREATIONS: Batching<Creation> = {
  async readAhead(uow, creations) {
    const { credentials, tx } = uow
    const others = creations.filter((each) => creatorOf(each) !== each.caller.username).map(creatorOf)
    await credentials.load([...others, ...creations.map(ownerOf)])
    await StorageQuota.readAhead(
      uow,
      tx,
      others.filter((username) => credentials.user(username)),
    )
    const isLimited = (each: Creation) =>
      (each.caller.agentId ?? each.input.agentId) != null ||
      limitsActivities(uow, { username: ownerOf(each), agentId: null })
    await lockEnvelopesAhead(uow, [...new Set(creations.filter(isLimited).map(ownerOf))])
    agentsKeys.set(uow, await readAgentsKeys(uow, creations))
  },
}

/** Asks what the unique index does not: it keeps each agent's keys apart, but to their user they are all one set. */
export async function hasKeyAlready(uow: UnitOfWork, creation: Creation, wanted: Keyed): Promise<boolean> {
  const isSame = (other: Omit<Keyed, 'key'> & { key?: string | null }) =>
    other.key === wanted.key && other.nodePath === wanted.nodePath && other.createdBy === wanted.createdBy
  const stored = agentsKeys.get(uow) ?? (await readAgentsKeys(uow, [creation]))
  return stored.some(isSame) || uow.added.activities.some(isSame)
}
