import { Credentials } from '../../access/credentials.js'
import { binaryArray } from '../../db/bulk/binary-array.js'
import { tables } from '../../db/bulk/tables.js'
import type { ConfigCache, ConfigFields, ConfigRow } from '../../db/config-cache.js'
import type { Transaction } from '../../db/database.js'
import type { AuditEntry } from '../../db/entities/accounts.js'
import type { Activity, ActivityState, AgentGrant, Enabling, Revision } from '../../db/entities/activity.js'
import type { Alert } from '../../db/entities/alerts.js'
import type { Notification } from '../../db/entities/messages.js'
import type { ActiveRun, PastAttempt, RunLog } from '../../db/entities/run.js'
import { Meters } from '../../db/meters.js'
import { Append } from '../../events/append.js'
import type { Definition } from '../../model/definition.js'
import type { RunEventType } from '../../model/enums.js'
import type { Json } from '../../model/json.js'
import type { LogEvent } from '../../model/log-event.js'
import type { Message } from '../../model/outcome.js'
import { FireQuotas } from '../admission/fire-quotas.js'
import { MaxQueued } from '../admission/max-queued.js'
import type { Runtime } from '../runtime.js'
import type { Changes } from './changes.js'
import { BATCH_BYTES, Documents, leanRun } from './documents.js'
import { BatchTooLarge, loadRevisions, type RevisionKey } from './load-revisions.js'
import { lockStates } from './lock-states.js'
import { LockedActivity } from './locked-activity.js'
import { OpenRun, type Revised } from './open-run.js'

/** A run's event that its notify rules ask to hear of. */
export interface Notice {
  run: OpenRun
  type: RunEventType
  endpoint: string
}

export type AlertChange =
  { type: 'alert.opened'; id: string; alert: Alert; definition: Definition } | { type: 'alert.resolved'; id: string }

/** Who is to get a message. */
export interface Audience {
  usernames?: string[]
  groups?: string[]
  admins?: true
  /** The user who gets it if the others come to nobody. */
  otherwise?: string
  orElseAdmins?: true
}

const LEAN_RUN = leanRun('active_run')

const LOCK_BY_ID = {
  name: 'lock-runs',
  text: `select ${LEAN_RUN} from active_run where id = any($1::uuid[]) order by id for no key update`,
}

const keyOf = ({ activityId, revision }: RevisionKey) => `${activityId} ${revision}`

/**
 * All that one transaction does to activities and runs. The engine changes the rows here, in memory, and `flush.ts` saves
 * them in a few statements, however many there are. Locks come in one order: activities, runs, meters, the counter.
 */
export class UnitOfWork implements Changes {
  /** With the rows that `saveConfig` has been given. */
  configCache: ConfigCache
  readonly configVersion: number
  readonly credentials: Credentials<Transaction>
  /** The time of all that the transaction does. */
  now: number
  readonly activities = new Map<string, LockedActivity>()
  readonly runs = new Map<string, OpenRun>()
  readonly meters = new Meters()
  readonly quotas: FireQuotas
  readonly maxQueued: MaxQueued
  readonly documents: Documents
  /** Its caller can try again with fewer rows, so it fails rather than read too many bytes of definitions. */
  maySplit = false

  /** Rows and events to write. */
  readonly events: LogEvent[] = []
  readonly added = {
    activities: [] as Activity[],
    revisions: [] as Revision[],
    enablings: [] as Enabling[],
    grants: [] as AgentGrant[],
    attempts: [] as PastAttempt[],
    logChunks: [] as RunLog[],
    notifications: [] as Notification[],
    audit: [] as AuditEntry[],
  }
  readonly savedConfig: ConfigRow[] = []
  readonly signals: string[] = []

  /** What `cascade.ts` has yet to see to, because it may need more rows. */
  readonly pending = {
    endedChildren: [] as OpenRun[],
    stopping: [] as OpenRun[],
    advancing: new Set<OpenRun>(),
    fanningOut: [] as { run: OpenRun; inputs: Json[] }[],
    notices: [] as Notice[],
    /** In the order in which they happened. */
    alerts: [] as AlertChange[],
    messages: [] as (Message & { to: Audience; runId: string | null })[],
    turns: new Set<LockedActivity>(),
    unreserved: [] as string[],
    /** Top-level runs that have ended, of activities that may have followers. */
    followed: [] as OpenRun[],
    /** Runs whose wait has begun or ended. */
    waits: new Set<OpenRun>(),
  }

  /** What has been written, for the commit and for the engine after it. */
  readonly append = new Append()
  readonly written = {
    runs: [] as OpenRun[],
    states: [] as ActivityState[],
    attempts: [] as PastAttempt[],
    notifications: [] as string[],
  }
  readonly afterwards: (() => void)[] = []

  private readonly revisions = new Map<string, Revised>()

  constructor(
    readonly runtime: Runtime,
    readonly tx: Transaction,
    readonly commitAt?: number,
  ) {
    this.configCache = runtime.configCache
    this.configVersion = runtime.configCache.version
    this.now = commitAt ?? runtime.clock.now()
    this.credentials = new Credentials(runtime.credentialCache, tx)
    this.quotas = new FireQuotas(this, this.meters)
    this.maxQueued = new MaxQueued(this.configCache, this.meters)
    this.documents = new Documents(tx)
  }

  /** It holds so many bytes of documents that further work is better left to another transaction. */
  get isFull(): boolean {
    return this.documents.bytes >= BATCH_BYTES
  }

  /** Locks the activities that exist among `ids`. `known` spares reading definitions that the caller has at hand. */
  async lockActivities(ids: Iterable<string>, known?: Map<string, OpenRun>): Promise<LockedActivity[]> {
    const unique = [...new Set(ids)]
    const missing = unique.filter((id) => !this.activities.has(id))
    if (missing.length > 0) {
      const states = await lockStates(this.tx, missing, known ? 0 : Math.floor(BATCH_BYTES / 2 / missing.length))
      // The lock may have been a while coming.
      this.now = this.commitAt ?? this.runtime.clock.now()
      const atHand = ({ id, revision, definition, bytes }: (typeof states)[number]) => {
        if (definition) return { definition, bytes }
        const run = known?.get(id)
        return run?.row.revision === revision ? run.revised : undefined
      }
      const keyFor = ({ id, revision }: ActivityState) => ({ activityId: id, revision })
      await this.loadRevisions(states.filter((state) => !atHand(state)).map(keyFor))
      for (const state of states)
        this.openActivity(tables.state.copy(state), state, atHand(state) ?? this.revisions.get(keyOf(keyFor(state)))!)
      await this.countSoleRuns(states.map(({ id }) => this.activities.get(id)!))
    }
    return unique.flatMap((id) => this.activities.get(id) ?? [])
  }

  /** Part of taking the activities' locks: `soleRunId` says why. */
  async countSoleRuns(activities: LockedActivity[]): Promise<void> {
    const ids: string[] = []
    for (const { state } of activities) {
      if (state.soleRunId !== null) ids.push(state.soleRunId)
      state.soleRunId = null
    }
    if (ids.length === 0) return
    for (const run of await this.lockRunsById(ids)) {
      if (!run.isActive) continue
      this.activityOf(run).state.activeRuns += 1
      run.row.version += 1
    }
  }

  openActivity(state: ActivityState, saved: ActivityState | null, revised: Revised): LockedActivity {
    const activity = new LockedActivity(state, saved, revised, this.events)
    this.activities.set(state.id, activity)
    return activity
  }

  activityOf(run: OpenRun): LockedActivity {
    return this.activities.get(run.row.activityId)!
  }

  /** Locks runs, after their activities. */
  async lockRuns(runs: Pick<ActiveRun, 'id' | 'activityId'>[]): Promise<OpenRun[]> {
    if (runs.length === 0) return []
    await this.lockActivities(runs.map((run) => run.activityId))
    return this.lockRunsById(runs.map((run) => run.id))
  }

  /** Those that have ended may be gone. Their activities are locked already. */
  async lockRunsById(ids: string[]): Promise<OpenRun[]> {
    return this.openRuns(await this.tx.query<ActiveRun>(LOCK_BY_ID, [binaryArray('uuid', ids)]))
  }

  /** Locks the runs that match, oldest first. Their activities are locked already. One that is open comes as it is now. */
  async lockRunsWhere(condition: string, values: unknown[], limit: number | 'all' = 'all'): Promise<OpenRun[]> {
    const text = `select ${LEAN_RUN} from active_run where ${condition} order by id limit ${limit} for no key update`
    return this.openRuns(await this.tx.query<ActiveRun>(text, values))
  }

  /** Opens rows that the transaction has locked. */
  async openRuns(rows: ActiveRun[]): Promise<OpenRun[]> {
    const current = (row: ActiveRun) => {
      const activity = this.activities.get(row.activityId)
      return activity?.state.revision === row.revision ? activity.revised : undefined
    }
    await this.loadRevisions(rows.filter((row) => !current(row)))
    return rows.map(
      (row) =>
        this.runs.get(row.id) ??
        this.open(
          new OpenRun(tables.run.copy(row), row, current(row) ?? this.revisions.get(keyOf(row))!, this.configCache),
        ),
    )
  }

  open(run: OpenRun): OpenRun {
    this.runs.set(run.row.id, run)
    return run
  }

  logRun({ row }: OpenRun, type: RunEventType, at: number, data?: Json): void {
    const { activityId, id, scheduledAt, attempt, parentId, rootId } = row
    if (parentId === null && data === undefined) {
      this.events.push(['run', type, activityId, id, at, scheduledAt, attempt])
    } else {
      const ancestors = parentId === null ? null : rootId === parentId ? [parentId] : [rootId!, parentId]
      this.events.push(['run', type, activityId, id, at, scheduledAt, attempt, ancestors, data ?? null])
    }
  }

  /** Creates or replaces a row of the config. Every server's `ConfigCache` shows it after the commit. Needs `changesConfig`. */
  saveConfig<Row extends ConfigRow>(entity: new () => Row, fields: ConfigFields<Row>): Row {
    const row = Object.assign(new entity(), fields, { changedIn: this.configVersion + 1 })
    if (this.savedConfig.push(row) === 1) this.configCache = this.configCache.draft()
    this.configCache.keep(row)
    return row
  }

  afterCommit(action: () => void): void {
    this.afterwards.push(action)
  }

  private async loadRevisions(keys: RevisionKey[]): Promise<void> {
    const missing = new Map(keys.map((key) => [keyOf(key), key] as const).filter(([key]) => !this.revisions.has(key)))
    if (missing.size === 0) return
    const rows = await loadRevisions(this.tx, [...missing.values()], this.maySplit ? BATCH_BYTES : null)
    if (rows.some(({ definition }) => definition === null)) throw new BatchTooLarge()
    for (const row of rows) this.revisions.set(keyOf(row), row)
  }
}
