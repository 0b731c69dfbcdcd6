import type { Caller } from '../../access/caller.js'
import { permit } from '../../access/permissions.js'
import { tables } from '../../db/bulk/tables.js'
import type { AuditEntry } from '../../db/entities/accounts.js'
import { allOf, select } from '../../db/select.js'
import type { App } from '../app.js'
import { readId } from '../ids.js'
import { isIdKey, Page, type PageArgs, readPageRequest } from '../paging.js'

/** Their one entry lists, in `changes`, the ids of all the activities that they changed. */
const OF_MANY_ACTIVITIES = "e.operation in ('applyScheduledActivities', 'deleteAgent')"

/** Newest first. A member reads its own entries and its agents'; an agent, only its own. */
export async function listAuditEntries(
  app: App,
  caller: Caller,
  args: PageArgs & { activityId?: string | null },
): Promise<Page<AuditEntry, string>> {
  permit(caller, 'auditLog')
  const request = readPageRequest(args, { name: 'audit', isKey: isIdKey })
  const activityId = args.activityId == null ? null : readId(args.activityId, ['activityId'])
  const entries = await select<AuditEntry>(app.db, (bind) => {
    const seen = allOf(
      !caller.isAdmin && `e.username = ${bind(caller.username)}`,
      caller.agentId && `e.agent_id = ${bind(caller.agentId)}`,
      request.after && `e.id < ${bind(request.after)}`,
    )
    const newest = `order by id desc limit ${request.size + 1}`
    const pageOf = (condition: string) =>
      `select ${tables.audit.select('e')} from audit_entry e where ${seen} and ${condition} ${newest}`
    if (activityId === null) return pageOf('true')
    const among = `${OF_MANY_ACTIVITIES} and strpos(e.changes::text, ${bind(activityId)}) > 0`
    return `(${pageOf(`e.activity_id = ${bind(activityId)}`)}) union all (${pageOf(among)}) ${newest}`
  })
  return new Page(request, entries, (entry) => entry.id)
}
