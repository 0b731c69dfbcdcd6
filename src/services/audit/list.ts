import { type ObjectQuery, raw } from '@mikro-orm/core'
import type { Caller } from '../../access/caller.js'
import { permit } from '../../access/permissions.js'
import { AuditEntry } from '../../db/entities/accounts.js'
import type { App } from '../app.js'
import { readId } from '../ids.js'
import { isIdKey, Page, type PageArgs, readPageRequest } from '../paging.js'

/** Their one entry lists, in `changes`, the ids of all the activities that they changed. */
const OF_MANY_ACTIVITIES = ['applyScheduledActivities', 'deleteAgent']

/** Newest first. A member reads its own entries and its agents'; an agent, only its own. */
export async function listAuditEntries(
  app: App,
  caller: Caller,
  args: PageArgs & { activityId?: string | null },
): Promise<Page<AuditEntry, string>> {
  permit(caller, 'auditLog')
  const request = readPageRequest(args, { name: 'audit', isKey: isIdKey })
  const activityId = args.activityId == null ? null : readId(args.activityId, ['activityId'])
  const seen = {
    ...(!caller.isAdmin && { username: caller.username }),
    ...(caller.agentId && { agentId: caller.agentId }),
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
