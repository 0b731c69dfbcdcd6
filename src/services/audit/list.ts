import { type ObjectQuery, raw } from '@mikro-orm/core'
import type { Caller } from '../../access/caller.js'
import { permit } from '../../access/permissions.js'
import { AuditEntry } from '../../db/entities/accounts.js'
import type { Optional } from '../../model/inputs.js'
import { LIMITS } from '../../model/limits.js'
import { readText } from '../../model/text.js'
import type { App } from '../app.js'
import { readId } from '../ids.js'
import { isIdKey, Page, type PageArgs, readPageRequest } from '../paging.js'

/** Their one entry lists, in `changes`, the ids of all the activities that they changed. */
const OF_MANY_ACTIVITIES = ['applyScheduledActivities', 'deleteAgent']

type Filter = Optional<{ activityId: string; username: string; operation: string; subject: string; refused: boolean }>

function conditionsOf(filter: Filter): ObjectQuery<AuditEntry>[] {
  const exact = (['username', 'operation', 'subject'] as const).flatMap((name) => {
    const text = filter[name]?.trim()
    return text ? [{ [name]: readText(text, [name], LIMITS.nameLength) }] : []
  })
  return filter.refused == null ? exact : [...exact, { refused: filter.refused ? { $ne: null } : null }]
}

/** Newest first. A member reads its own entries and its agents'; an agent, only its own. */
export async function listAuditEntries(
  app: App,
  caller: Caller,
  args: PageArgs & Filter,
): Promise<Page<AuditEntry, string>> {
  permit(caller, 'auditLog')
  const request = readPageRequest(args, { name: 'audit', isKey: isIdKey })
  const activityId = args.activityId == null ? null : readId(args.activityId, ['activityId'])
  const seen = {
    ...(!caller.isAdmin && { username: caller.username }),
    ...(caller.agentId && { agentId: caller.agentId }),
    $and: conditionsOf(args),
    ...(request.after && { id: { $lt: request.after } }),
  }
  const limit = request.size + 1
  const pageOf = (which: ObjectQuery<AuditEntry>) =>
    app.db.em.find(AuditEntry, { ...seen, ...which }, { orderBy: { id: 'desc' }, limit })
  const entries = await pageOf(activityId === null ? {} : { activityId })
  if (activityId !== null) {
    // Apart, since each has an index of its own.
    entries.push(
      ...(await pageOf({ operation: OF_MANY_ACTIVITIES, [raw('strpos(changes::text, ?) > 0', [activityId])]: [] })),
    )
    entries.sort((a, b) => (a.id < b.id ? 1 : -1)).splice(limit)
  }
  return new Page(request, entries, (entry) => entry.id)
}
