import * as accounts from './accounts.js'
import * as activity from './activity.js'
import * as alerts from './alerts.js'
import * as calls from './calls.js'
import * as log from './log.js'
import * as messages from './messages.js'
import * as config from './config.js'
import * as credentials from './credentials.js'
import * as runs from './run.js'
import * as waits from './waits.js'

const { Run, ...run } = runs

export const entities: (new () => object)[] = [
  accounts,
  activity,
  alerts,
  calls,
  log,
  messages,
  config,
  credentials,
  run,
  waits,
].flatMap(Object.values)
