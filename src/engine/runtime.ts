import type { Logger } from 'pino'
import type { Clock } from '../db/clock.js'
import type { Database } from '../db/database.js'
import type { Rules } from '../db/rules.js'
import type { Pulse } from '../events/pulse.js'
import type { Performer } from '../targets/contract.js'

export interface EngineSettings {
  concurrency: number
  lease: number
  keepEvents: number
  keepRuns: number
  keepAudit: number
  /** How long before its instant a firing may be prepared. 0 for a clock that does not run by itself. */
  lead: number
}

/** The parts of one server that the engine works with. */
export interface Runtime {
  serverId: string
  db: Database
  clock: Clock
  log: Logger
  rules: Rules
  pulse: Pulse
  performer: Performer
  settings: EngineSettings
}
