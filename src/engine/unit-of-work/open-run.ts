import { tables } from '../../db/bulk/tables.js'
import type { ConfigCache } from '../../db/config-cache.js'
import type { ActiveRun } from '../../db/entities/run.js'
import type { Definition } from '../../model/definition.js'
import type { Target } from '../../model/target.js'
import type { Route } from '../../targets/contract.js'
import { routeOf } from '../../targets/index.js'
import { type Policy, policyFor } from '../runs/policy.js'
import { optionsOf, targetOf } from '../runs/run-target.js'

/** A definition and its size in bytes. */
export interface Revised {
  definition: Definition
  bytes: number
}

/** A run that a transaction may change: it changes `row`, and the unit of work writes what differs from `saved`. */
export class OpenRun {
  /** This transaction found no use for it here, so it is not taken again. */
  handedBack = false
  private knownRoute?: Route
  private knownPolicy?: Policy

  constructor(
    readonly row: ActiveRun,
    /** Null until it is first written. */
    public saved: ActiveRun | null,
    readonly revised: Revised,
    private readonly configCache: ConfigCache,
  ) {}

  get definition(): Definition {
    return this.revised.definition
  }

  get target(): Target {
    return targetOf(this.row, this.definition, this.configCache)
  }

  get route(): Route {
    return (this.knownRoute ??= routeOf(this.target, this.configCache))
  }

  get policy(): Policy {
    return (this.knownPolicy ??= policyFor(optionsOf(this.row, this.definition, this.configCache), this.route.traits))
  }

  get isActive(): boolean {
    return this.row.finishedAt === null
  }

  /** Its attempt gave a wait, which has not ended. */
  get isWaiting(): boolean {
    return this.row.queue === null && this.row.status === 'RUNNING' && this.row.plan === null
  }

  get waitsForTurn(): boolean {
    return this.row.status === 'QUEUED' && this.row.reason === 'OVERLAP'
  }

  /** A copy for another transaction to change. */
  reopened(): OpenRun {
    const copy = new OpenRun(tables.run.copy(this.row), this.row, this.revised, this.configCache)
    copy.knownRoute = this.knownRoute
    copy.knownPolicy = this.knownPolicy
    return copy
  }
}

type Birth = Pick<ActiveRun, 'id' | 'activityId' | 'revision' | 'nodePath' | 'cause' | 'scheduledAt' | 'firedAt'>

export const newRunRow = ({ id, activityId, revision, nodePath, cause, scheduledAt, firedAt }: Birth): ActiveRun => ({
  id,
  activityId,
  revision,
  nodePath,
  parentId: null,
  rootId: null,
  stepId: null,
  seq: null,
  cause,
  status: 'QUEUED',
  reason: null,
  message: null,
  scheduledAt,
  coversUntil: null,
  originals: null,
  occurrenceCount: 1,
  firedAt,
  startedAt: null,
  finishedAt: null,
  attempt: 0,
  attemptStartedAt: null,
  given: null,
  output: null,
  progress: null,
  error: null,
  logBytes: null,
  commitSha: null,
  workflowVersion: null,
  childCount: null,
  plan: null,
  triggerEventId: null,
  idempotencyKey: null,
  traceparent: null,
  retryOf: null,
  lineage: null,
  price: null,
  queue: null,
  limiter: null,
  released: null,
  readyAt: null,
  alarmAt: null,
  serverId: null,
  worker: null,
  leaseExpiresAt: null,
  fencingToken: 0,
  version: 0,
})
