import { raw } from '@mikro-orm/core'
import type { Caller } from '../../access/caller.js'
import { isUser, permit } from '../../access/permissions.js'
import { LogHead } from '../../db/entities/log.js'
import { Notification } from '../../db/entities/messages.js'
import type { App } from '../app.js'
import { inOrderOf } from '../ids.js'
import { LivePage } from '../live-page.js'
import { cutShort, type Keyset, type PageArgs, readPageRequest } from '../paging.js'

const NEWEST: Keyset<number> = { name: 'notifications', isKey: (key): key is number => Number.isSafeInteger(key) }

/** The caller's own notifications, newest first. */
export async function listNotifications(app: App, caller: Caller, args: PageArgs) {
  permit(caller, 'notifications')
  const request = readPageRequest(args, NEWEST)
  const { em } = app.db
  const { position } = await em.findOneOrFail(LogHead, 1)
  // A cursor names the log's epoch, which is part of the config.
  await app.configCache.refresh(app.db)
  // A notification that came after the position was read is left to the subscription.
  const before = Math.min(request.after ?? Infinity, position + 1)
  const sizes = await em
    .createQueryBuilder(Notification)
    .select([
      'id',
      raw('octet_length(title) + coalesce(octet_length(message), 0) + coalesce(octet_length(url), 0) as bytes'),
    ])
    .where({ username: caller.username, position: { $lt: before } })
    .orderBy({ position: 'desc' })
    .limit(request.size + 1)
    .execute<{ id: string; bytes: number }[]>()
  const { size } = cutShort(request, sizes, ({ bytes }) => bytes)
  const ids = sizes.slice(0, size + 1).map(({ id }) => id)
  const rows = await em.find(Notification, { id: ids }, { orderBy: { position: 'desc' } })
  return new LivePage({ ...request, size }, rows, (row) => row.position, {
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
