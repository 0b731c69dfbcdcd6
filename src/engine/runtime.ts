import type { Logger } from 'pino'
import type { Clock } from '../db/clock/clock.js'
import type { ConfigCache } from '../db/config-cache.js'
import type { CredentialCache } from '../db/credential-cache.js'
import type { Database } from '../db/database.js'
import type { Notifier } from '../events/notifier.js'
import type { Executor } from '../targets/contract.js'
import type { Tracing } from './tracing/tracing.js'
import type { Changes } from './unit-of-work/changes.js'
import type { OpenRun } from './unit-of-work/open-run.js'

export interface EngineSettings {
  concurrency: number
  lease: number
  keepEvents: number
  keepRuns: number
  keepAudit: number
  /** Where people reach the dashboard, with no slash at the end. */
  publicUrl?: string
  /** How long before its instant a firing may be prepared. 0 for a clock that does not run by itself. */
  lead: number
}

/** What a transaction needs of the engine that runs on its server. */
export interface Host {
  readonly tracing: Tracing
  /** Whether this server can carry out the run, and has room for it. */
  wants(run: OpenRun, changes: Changes): boolean
  /** Sets the run aside for this server, until the unit of work is `committed` or `abandoned`. */
  reserve(run: OpenRun, changes: Changes): void
  /** The unit of work is written, and waits for the instant `at`. */
  presign(changes: Changes, at: number): Promise<void>
  /** Whether an attempt of the run is in flight here, which the database may not know yet. */
  hasBegun(runId: string): boolean
  /** Looks for work that no unit of work showed. */
  lookAround(): void
  /** A commit has stored matches to fire, or waits to check. */
  wake(service: 'events' | 'waits'): void
  /** A worker has offered an action. */
  offered(): void
  /** A message will not reach this endpoint. */
  undelivered(endpoint: string): void
  committed(changes: Changes): void
  /** With `perhapsCommitted`, the reply to the commit was lost. */
  abandoned(changes: Changes, perhapsCommitted: boolean): void
}

/** The parts of one server that the engine works with. */
export interface Runtime {
  serverId: string
  db: Database
  clock: Clock
  log: Logger
  configCache: ConfigCache
  credentialCache: CredentialCache
  notifier: Notifier
  executor: Executor
  settings: EngineSettings
  engine: Host
}
