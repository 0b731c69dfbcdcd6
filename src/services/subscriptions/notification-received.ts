import type { Caller } from '../../access/caller.js'
import { permit } from '../../access/permissions.js'
import type { Optional } from '../../model/inputs.js'
import type { App } from '../app.js'
import { type Feed, openFeed } from './feed.js'

export async function notificationReceived(
  app: App,
  caller: Caller,
  args: Optional<{ after: string }>,
  signal: AbortSignal,
): Promise<Feed<{ position: number; id: string }>> {
  permit(caller, 'notificationReceived')
  return openFeed(app, args.after, signal, async (chunk, caller) =>
    chunk
      .of('notification')
      .flatMap(({ position, event: [, id, username] }) => (username === caller.username ? [{ position, id }] : [])),
  )
}
