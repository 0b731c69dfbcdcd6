import type { Caller } from '../../access/caller.js'
import { permit } from '../../access/permissions.js'
import type { App } from '../app.js'

export async function eventCursor(app: App, caller: Caller): Promise<string> {
  permit(caller, 'eventCursor')
  return app.cursors.ofPosition((await app.reader.head()).position)
}
