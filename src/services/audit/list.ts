import type { Caller } from '../../access/caller.js'
import { permit } from '../../access/permissions.js'
import { AuditEntry } from '../../db/entities/accounts.js'
import type { App } from '../app.js'
import { readId } from '../ids.js'
import { isIdKey, Page, type PageArgs, readPageRequest } from '../paging.js'

/** Newest first. A member reads its own entries and its agents'; an agent, only its own. */
export async function listAuditEntries(
  app: App,
  caller: Caller,
  args: PageArgs & { activityId?: string | null },
): Promise<Page<AuditEntry, string>> {
  permit(caller, 'auditLog')
  const request = readPageRequest(args, { name: 'audit', isKey: isIdKey })
  const entries = await app.db.em.find(
    AuditEntry,
    {
      ...(!caller.isAdmin && { username: caller.username }),
      ...(caller.agentId !== null && { agentId: caller.agentId }),
      ...(args.activityId != null && { activityId: readId(args.activityId, ['activityId']) }),
      ...(request.after && { id: { $lt: request.after } }),
    },
    { orderBy: { id: 'desc' }, limit: request.size + 1, disableIdentityMap: true },
  )
  return new Page(request, entries, (entry) => entry.id)
}
