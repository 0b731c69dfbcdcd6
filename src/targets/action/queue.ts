// An action's queue, which a change that is handed over and a workflow's `inputsFrom` use too.
import type { ConfigCache } from '../../db/config-cache.js'
import type { Action } from '../../db/entities/config.js'
import type { Pool, Route } from '../contract.js'
import type { ExecutorParts } from '../kind.js'
import { IN_PROCESS, PROGRAM } from '../traits.js'

export const actionQueue = (code: string) => `action:${code}`

/** The runs of a burst share one route. */
const routes = new WeakMap<Action, Route>()

export function actionRoute(code: string, configCache: ConfigCache): Route {
  const action = configCache.actions.get(code) ?? configCache.retiredActions.get(code)
  const known = action && routes.get(action)
  if (known) return known
  const route = { queue: actionQueue(code), traits: action?.kind === 'COMMAND' ? PROGRAM : IN_PROCESS, action: code }
  if (action) routes.set(action, route)
  return route
}

/** All commands share one bound. */
export const actionPool = ({ config, commandConcurrency }: ExecutorParts, code: string): Pool | null =>
  'command' in (config.actions.get(code) ?? {}) ? { key: 'commands', size: commandConcurrency } : null
