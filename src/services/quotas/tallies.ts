// Upper bounds on what users have in their envelopes, which take no definition to be read and no schedule to be searched.
// Most changes are far from every limit, and need no closer look.
import { advisoryKey } from '../../db/advisory-lock.js'
import { recurrenceOf, type UnitOfWork } from '../../engine/index.js'
import { type Definition, repeats } from '../../model/definition.js'
import type { QuotaKind } from '../../model/enums.js'
import { countsAsNotifying } from '../../targets/index.js'
import { groupedBy } from '../ids.js'
import { type Envelope, HOLDS_A_PLACE, limitsOf, ownedBySql } from './envelope.js'

/** Of one owner's activities that have the same agent and kind of target. */
interface Tally {
  agentId: string | null
  type: string
  active: number
  recurring: number
  /** In any 24 hours. */
  fires: number
}

/** More than any limit, and the most that the column takes. */
const UNKNOWN = 2 ** 31 - 1

export const mostFiresOf = (definition: Definition) => Math.min(recurrenceOf(definition)?.mostInADay ?? 0, UNKNOWN)

export const tallyOf = (definition: Definition): Tally => ({
  agentId: definition.agentId ?? null,
  type: definition.target.type,
  active: 1,
  recurring: Number(repeats(definition)),
  fires: mostFiresOf(definition),
})

const SHARE: Record<QuotaKind, (tally: Tally) => number> = {
  ACTIVE: ({ active }) => active,
  RECURRING: ({ recurring }) => recurring,
  DAILY_FIRES: ({ fires }) => fires,
  DAILY_NOTIFY_FIRES: ({ type, fires }) => (countsAsNotifying({ target: { type } }) ? fires : 0),
  DAILY_CONVERSATION_FIRES: ({ fires }) => fires,
  DAILY_BYTES: () => 0,
}

/** False is certain. `tallies` are all of its user's. */
export function mayPassALimit(uow: UnitOfWork, envelope: Envelope, tallies: Tally[]): boolean {
  const own = tallies.filter(({ agentId }) => envelope.agentId === null || agentId === envelope.agentId)
  const most = (kind: QuotaKind) => own.reduce((sum, tally) => sum + SHARE[kind](tally), 0)
  return limitsOf(uow, envelope).some(({ kind, limit }) => limit !== null && most(kind) > limit)
}

// Held until the commit, so that the next writer, on any server, counts what this one adds.
const LOCK = {
  name: 'lock-envelopes',
  text: `select pg_advisory_xact_lock(${advisoryKey("'envelope ' || username")}) from unnest($1::text[]) username`,
}

const TALLY = {
  name: 'tally-envelopes',
  text: `select owner, agent_id as "agentId", activity_type as type, count(*) as active,
      count(*) filter (where schedule_kind <> 'ONCE') as recurring, sum(coalesce(most_fires, ${UNKNOWN})) as fires
    from activity a
    where ${ownedBySql('(select $1::text[])')} and deleted_at is null
      and (select ${HOLDS_A_PLACE} from activity_state s where s.id = a.id)
    group by 1, 2, 3`,
}

const talliedAhead = new WeakMap<UnitOfWork, Map<string, Tally[]>>()

async function lockAndTally({ tx }: UnitOfWork, usernames: string[]): Promise<Map<string, Tally[]>> {
  if (usernames.length === 0) return new Map()
  tx.defer({ ...LOCK, values: [usernames.toSorted()] })
  const rows = await tx.query<Tally & { owner: string }>(TALLY, [usernames])
  return new Map(groupedBy(usernames, rows, ({ owner }) => owner).map((own, index) => [usernames[index]!, own]))
}

/** For a transaction that only creates activities, and writes them as it commits. */
export async function lockEnvelopesAhead(uow: UnitOfWork, usernames: string[]): Promise<void> {
  talliedAhead.set(uow, await lockAndTally(uow, usernames))
}

/** Each user's tallies, with the activities that this transaction has yet to write. */
export async function lockEnvelopes(uow: UnitOfWork, usernames: string[]): Promise<Tally[][]> {
  const ahead = talliedAhead.get(uow)
  const stored = await lockAndTally(
    uow,
    usernames.filter((username) => !ahead?.has(username)),
  )
  return usernames.map((username) => [
    ...(stored.get(username) ?? ahead!.get(username)!),
    ...uow.added.activities.flatMap(({ id, owner }) =>
      owner === username ? tallyOf(uow.activities.get(id)!.definition) : [],
    ),
  ])
}
