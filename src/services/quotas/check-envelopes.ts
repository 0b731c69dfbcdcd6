import { isUnlimited } from '../../access/envelopes.js'
import { calendarOf } from '../../catalog/calendars.js'
import type { ConfigCache } from '../../db/config-cache.js'
import type { UnitOfWork } from '../../engine/index.js'
import { type Definition, isTriggered, ownerOf, repeats } from '../../model/definition.js'
import type { QuotaKind } from '../../model/enums.js'
import { Refusal } from '../../model/refusal.js'
import { instant, quoted } from '../../model/text.js'
import { countsAsNotifying, countsForAgent } from '../../targets/index.js'
import { compileRecurrence } from '../../time/recurrence.js'
import { holdsAPlace } from '../activities/open.js'
import { groupedBy } from '../ids.js'
import { busiestDayOver, type Load } from './busiest-day.js'
import { type Envelope, HOLDS_A_PLACE, limitsActivities, limitsOf, ownedBySql } from './envelope.js'
import { lockEnvelopes, mayPassALimit, tallyOf } from './tallies.js'

export interface Changed {
  id: string
  definition: Definition
}

interface Held extends Changed {
  runCount: number
  /** The end of its pause. */
  resumesAt: number | null
}

/** The activities in one envelope, as they are stored and as the change would leave them. */
interface Change {
  untouched: Held[]
  before: Held[]
  after: Held[]
}

const only = ({ untouched, before, after }: Change, counts: (definition: Definition) => boolean): Change => {
  const keep = (list: Held[]) => list.filter(({ definition }) => counts(definition))
  return { untouched: keep(untouched), before: keep(before), after: keep(after) }
}

/** What one projection may have calendars do. */
const CALENDAR_EFFORT = 20_000

/** Once the effort is spent every firing counts as held back, so no peak is invented. Admission still holds the limit. */
function calendarJudge(configCache: ConfigCache) {
  let spent = 0
  return ({ calendars = [] }: Definition, at: number) =>
    calendars.some(({ code }) => {
      const calendar = calendarOf(configCache, code)
      if (!calendar) return false
      const before = calendar.effort
      const isHeld = spent > CALENDAR_EFFORT || calendar.holds(at)
      spent += calendar.effort - before
      return isHeld
    })
}

function loadOf(
  { definition, runCount, resumesAt }: Held,
  judge: ReturnType<typeof calendarJudge>,
  now: number,
): Load | [] {
  const { schedule, maximumRunCount = Infinity } = definition
  if (isTriggered(schedule)) return []
  const after = Math.max(now, resumesAt ?? now)
  const rule = schedule.kind === 'ONCE' ? { ...schedule, runAt: Math.max(schedule.runAt, after + 1) } : schedule
  return {
    recurrence: compileRecurrence({ ...definition, rule }),
    after,
    remaining: maximumRunCount - runCount,
    isHeldBack: (at) => judge(definition, at),
  }
}

// A change that takes no more than before passes, so that whoever is over a lowered limit can still edit its way back.
function countExcess({ untouched, before, after }: Change, limit: number, what: string): string | null {
  const [used, wanted] = [untouched.length + before.length, untouched.length + after.length]
  if (wanted <= limit || wanted <= used) return null
  return `${used} ${what} are in use, this would make ${wanted}, and the limit is ${limit}. Disable or delete some`
}

function fireExcess({ configCache, now }: UnitOfWork, change: Change, limit: number, what: string): string | null {
  if (change.after.length === 0) return null
  const busiestWith = (changed: Held[], over: number) => {
    const judge = calendarJudge(configCache)
    const loads = (list: Held[]) => list.flatMap((held) => loadOf(held, judge, now))
    return busiestDayOver(over, loads(changed), loads(change.untouched))
  }
  const busiest = busiestWith(change.after, limit)
  if (!busiest || busiestWith(change.before, busiest.fires - 1)) return null
  return `this would make ${busiest.fires} ${what} in the 24 hours from ${instant(busiest.from)}, and the limit is ${limit}. Fire less often`
}

function excessOf(uow: UnitOfWork, kind: QuotaKind, limit: number, change: Change): string | null {
  switch (kind) {
    case 'ACTIVE':
      return countExcess(change, limit, 'enabled activities')
    case 'RECURRING':
      return countExcess(only(change, repeats), limit, 'recurring activities')
    case 'DAILY_FIRES':
      return fireExcess(uow, change, limit, 'fires')
    case 'DAILY_NOTIFY_FIRES': {
      const notifying = only(change, countsAsNotifying)
      return fireExcess(uow, notifying, limit, 'notify fires')
    }
    case 'DAILY_CONVERSATION_FIRES':
      for (const id of new Set(change.after.flatMap(({ definition }) => definition.conversationId ?? []))) {
        const ofConversation = only(change, ({ conversationId }) => conversationId === id)
        const excess = fireExcess(uow, ofConversation, limit, 'fires in one conversation')
        if (excess) return excess
      }
      return null
    case 'DAILY_BYTES':
      // Every mutation is held to it as it begins.
      return null
  }
}

function checkEnvelope(uow: UnitOfWork, envelope: Envelope, ofOwner: Change): void {
  const { username, agentId } = envelope
  const change = agentId === null ? ofOwner : only(ofOwner, (each) => each.agentId === agentId && countsForAgent(each))
  for (const { kind, limit } of limitsOf(uow, envelope)) {
    const excess = limit === null ? null : excessOf(uow, kind, limit, change)
    if (excess === null) continue
    const whose =
      agentId === null ? `user ${quoted(username)}` : `agent ${quoted(uow.credentials.agent(agentId)!.name)}`
    const message = `Over the ${kind} quota of the ${whose}: ${excess}, or ask an admin to raise it with setQuota.`
    throw new Refusal('QUOTA_EXCEEDED', [], message)
  }
}

type Stored = Held & { holdsPlace: boolean; owner: string }

/** For each owner, what holds a place in its envelope, and what is stored of those that are being changed. */
async function readEnvelopes(uow: UnitOfWork, usernames: string[], changed: readonly Changed[]) {
  const rows = await uow.tx.query<Stored>(
    `select a.id, a.owner, r.definition, s.run_count as "runCount", s.disabled_until as "resumesAt", ${HOLDS_A_PLACE} as "holdsPlace"
     from activity a join activity_state s on s.id = a.id
     join revision r on r.activity_id = a.id and r.revision = s.revision
     where ${ownedBySql('$1')} and a.deleted_at is null and (${HOLDS_A_PLACE} or a.id = any($2::uuid[]))`,
    [usernames, changed.map(({ id }) => id)],
  )
  const unwritten = uow.added.activities
    .filter(({ owner }) => usernames.includes(owner))
    .map(({ id, owner }): Stored => {
      const activity = uow.activities.get(id)!
      return {
        id,
        owner,
        definition: activity.definition,
        runCount: 0,
        resumesAt: null,
        holdsPlace: holdsAPlace(activity),
      }
    })
  return groupedBy(usernames, [...rows, ...unwritten], ({ owner }) => owner)
}

function changeOf({ activities }: UnitOfWork, username: string, rows: Stored[], changed: readonly Changed[]): Change {
  const runCounts = new Map(rows.map(({ id, runCount }) => [id, runCount]))
  const changedIds = new Set(changed.map(({ id }) => id))
  // One that is being handed to this owner already has its name in the `owner` column.
  const held = rows.filter(({ holdsPlace, definition }) => holdsPlace && ownerOf(definition) === username)
  // An apply may have disabled some, which the tables do not show yet.
  const isReplaced = ({ id }: Held) => {
    const locked = activities.get(id)
    return changedIds.has(id) || (locked !== undefined && !holdsAPlace(locked))
  }
  return {
    untouched: held.filter((each) => !isReplaced(each)),
    before: held.filter(isReplaced),
    after: changed.map(({ id, definition }) => ({
      id,
      definition,
      runCount: runCounts.get(id) ?? 0,
      resumesAt: activities.get(id)?.state.disabledUntil ?? null,
    })),
  }
}

/** Refuses a change that would pass a quota. `changed` are the activities that it leaves enabled, not yet written. */
export async function checkEnvelopes(uow: UnitOfWork, changed: readonly Changed[]): Promise<void> {
  await uow.credentials.loadOwners(changed.map(({ definition }) => definition))
  if (changed.every(({ definition }) => isUnlimited(uow, definition))) return
  const ownerOfChanged = ({ definition }: Changed) => ownerOf(definition)
  const usernames = [...new Set(changed.map(ownerOfChanged))]
  const limited = groupedBy(usernames, changed, ownerOfChanged).flatMap((own, index) => {
    const username = usernames[index]!
    const agentIds = new Set(own.flatMap(({ definition }) => (countsForAgent(definition) && definition.agentId) || []))
    const envelopes = [...agentIds, null]
      .map((agentId) => ({ username, agentId }))
      .filter((each) => limitsActivities(uow, each))
    return envelopes.length === 0 ? [] : { username, own, envelopes }
  })
  const tallies = await lockEnvelopes(
    uow,
    limited.map(({ username }) => username),
  )
  const owners = limited.filter(({ own, envelopes }, index) => {
    const all = [...tallies[index]!, ...own.map(({ definition }) => tallyOf(definition))]
    return envelopes.some((envelope) => mayPassALimit(uow, envelope, all))
  })
  if (owners.length === 0) return
  const stored = await readEnvelopes(
    uow,
    owners.map(({ username }) => username),
    changed,
  )
  for (const [index, { username, own, envelopes }] of owners.entries()) {
    const change = changeOf(uow, username, stored[index]!, own)
    for (const envelope of envelopes) checkEnvelope(uow, envelope, change)
  }
}
