import type { Caller } from '../../access/caller.js'
import { permit } from '../../access/permissions.js'
import type { Notification } from '../../db/entities/messages.js'
import type { Optional } from '../../model/inputs.js'
import type { App } from '../app.js'
import { readNotifications } from '../notifications/list.js'
import { type Feed, openFeed } from './feed.js'

export async function notificationReceived(
  app: App,
  caller: Caller,
  args: Optional<{ after: string }>,
  signal: AbortSignal,
): Promise<Feed<Notification>> {
  permit(caller, 'notificationReceived')
  return openFeed(app, args.after, signal, async (chunk, caller) => {
    const ids = chunk
      .of('notification')
      .flatMap(({ event: [, id, username] }) => (username === caller.username ? [id] : []))
    return ids.length === 0 ? [] : (await readNotifications(app, caller, ids)).filter((row) => row !== null)
  })
}
