// What a config module imports. It loads nothing of the server.
import type { Config } from './catalog/config.js'

export { type Action, defineAction, type StandardSchema } from './authoring/define-action.js'
export type {
  ActionContext,
  ActionOptions,
  CommandAction,
  Config,
  Handler,
  HandlerAction,
  ChangeActionInput,
} from './catalog/config.js'
export type { Json } from './model/json.js'

/** Gives a config module its types. */
export const defineConfig = (config: Config): Config => config
