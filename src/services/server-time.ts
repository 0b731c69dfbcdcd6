import type { Caller } from '../access/caller.js'
import { permit } from '../access/permissions.js'
import type { App } from './app.js'

export function serverTime(app: App, caller: Caller): number {
  permit(caller, 'serverTime')
  return app.clock.now()
}
