import type { Caller } from '../../access/caller.js'
import { isUser, permit } from '../../access/permissions.js'
import { LogHead } from '../../db/entities/log.js'
import { Notification } from '../../db/entities/messages.js'
import type { App } from '../app.js'
import { inOrderOf } from '../ids.js'
import { LivePage } from '../live-page.js'
import { type Keyset, type PageArgs, readPageRequest } from '../paging.js'

const NEWEST: Keyset<number> = { name: 'notifications', isKey: (key): key is number => Number.isSafeInteger(key) }

/** The caller's own notifications, newest first. */
export async function listNotifications(app: App, caller: Caller, args: PageArgs) {
  permit(caller, 'notifications')
  const request = readPageRequest(args, NEWEST)
  const { em } = app.db
  const { position } = await em.findOneOrFail(LogHead, 1)
  // A notification that came after the position was read is left to the subscription.
  const own = { username: caller.username, position: { $lt: Math.min(request.after ?? Infinity, position + 1) } }
  const rows = await em.find(Notification, own, { orderBy: { position: 'desc' }, limit: request.size + 1 })
  return new LivePage(request, rows, (row) => row.position, {
    app,
    position,
    count: () => em.count(Notification, { username: caller.username }),
  })
}

/** For each id its notification, or null where it is not the caller's. */
export async function readNotifications(app: App, caller: Caller, ids: readonly string[]) {
  const rows = isUser(caller) ? await app.db.em.find(Notification, { id: [...ids], username: caller.username }) : []
  return inOrderOf(ids, rows, (row) => row.id)
}
