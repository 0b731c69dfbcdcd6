import type { Caller } from '../../access/caller.js'
import { isUser, kindOf } from '../../access/permissions.js'
import { storageMeterOf } from '../../access/storage-quota.js'
import { fromMillis } from '../../db/bulk/table.js'
import type { QuotaKind } from '../../model/enums.js'
import { TYPES_SPARING_AGENTS } from '../../targets/index.js'
import { DAY } from '../../time/civil.js'
import { type App, credentialsOf } from '../app.js'
import { type Envelope, HOLDS_A_PLACE, limitsOf, ownedBySql } from './envelope.js'

export interface QuotaUse {
  kind: QuotaKind
  used: number
  limit: number | null
}

// The activities are counted in one pass for all, because the planner then knows whose they are, and so how many.
// Those that hold no place have an index, which spares an admin's count the states of all the others.
const USE = `
  with places as materialized (
    select a.owner, case when a.activity_type <> all($6::text[]) then a.agent_id end as agent_id,
      count(*) as active, count(*) filter (where a.schedule_kind <> 'ONCE') as recurring
    from activity a
    where ${ownedBySql('$1')} and not exists (select from activity_state s where s.id = a.id and not ${HOLDS_A_PLACE})
    group by 1, 2
  )
  select held.*, fired.*, coalesce((select value from meter where key = $5 || e.username), 0) as "DAILY_BYTES"
  from unnest($1::text[], $2::uuid[]) with ordinality as e(username, agent_id, place),
  lateral (
    select coalesce(sum(active), 0)::bigint as "ACTIVE", coalesce(sum(recurring), 0)::bigint as "RECURRING"
    from places p where p.owner = e.username and (e.agent_id is null or p.agent_id = e.agent_id)
  ) held,
  lateral (
    select coalesce(sum(fires), 0)::bigint as "DAILY_FIRES", coalesce(sum(notifying), 0)::bigint as "DAILY_NOTIFY_FIRES",
      coalesce(max(fires) filter (where conversation_id is not null and (conversation_id = $4 or $4 is null)), 0)
        as "DAILY_CONVERSATION_FIRES"
    from (
      select conversation_id, count(*) as fires, count(*) filter (where notifies) as notifying from reservation r
      where r.username = e.username and r.at > ${fromMillis('$3')} and (e.agent_id is null or r.agent_id = e.agent_id)
      group by conversation_id
    ) by_conversation
  ) fired
  order by e.place`

/** A user's figures count activities that its agents may not see, so an agent reads only its own. */
function mayRead(caller: Caller, { username, agentId }: Envelope): boolean {
  if (isUser(caller)) return caller.isAdmin || caller.username === username
  return kindOf(caller) === 'agent' && caller.agentId === agentId
}

/** For each envelope its figures, or none. A conversation's are those of the caller's own, or else of the busiest. */
export async function useOf(app: App, caller: Caller, envelopes: readonly Envelope[]): Promise<QuotaUse[][]> {
  const rows = await app.db.query<Record<QuotaKind, number>>(USE, [
    envelopes.map((envelope) => (mayRead(caller, envelope) ? envelope.username : null)),
    envelopes.map(({ agentId }) => agentId),
    app.clock.now() - DAY,
    caller.conversationId,
    storageMeterOf('', app.clock.now()),
    TYPES_SPARING_AGENTS,
  ])
  const credentials = await credentialsOf(app).load(envelopes.map(({ username }) => username))
  return envelopes.map((envelope, index) =>
    mayRead(caller, envelope)
      ? limitsOf({ configCache: app.configCache, credentials }, envelope).map((each) => ({
          ...each,
          used: rows[index]![each.kind],
        }))
      : [],
  )
}
