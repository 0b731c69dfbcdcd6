import type { Caller } from '../../access/caller.js'
import { permit } from '../../access/permissions.js'
import type { App } from '../app.js'

export async function eventCursor(app: App, caller: Caller): Promise<string> {
  permit(caller, 'eventCursor')
  const { position } = await app.reader.head()
  // A cursor names the log's epoch, which is part of the config.
  await app.configCache.refresh(app.db)
  return app.cursors.ofPosition(position)
}
