import { Entity } from '@mikro-orm/core'
import type { RunCause, RunReason, RunStatus } from '../../model/enums.js'
import type { Json } from '../../model/json.js'
import type { Lineage } from '../../model/lineage.js'
import type { RunError } from '../../model/outcome.js'
import type { Target } from '../../model/target.js'
import { Key, Nullable, Required } from './column.js'

/** How far a workflow or a fan-out has come. */
export interface Plan {
  /** Children that have not ended. */
  open: number
  /** A workflow's steps that have begun, and those that succeeded. Absent on a fan-out. */
  begun?: string[]
  done?: string[]
  /** The first failure among its children, with which it ends once they all have. */
  failure?: RunError
}

/** One firing, whatever became of it: an `ActiveRun` until it ends, and then a row of the `RunHistory`. */
export abstract class Run {
  @Key('uuid') id!: string
  @Required('uuid') activityId!: string
  @Required('int') revision!: number
  @Nullable('uuid') parentId!: string | null
  @Nullable('text') stepId!: string | null
  @Nullable('int') seq!: number | null
  @Required('text') cause!: RunCause
  @Required('text') status!: RunStatus
  @Nullable('text') reason!: RunReason | null
  @Nullable('text') message!: string | null
  /** On a record of several occurrences, the first of them; `coversUntil` is the last. */
  @Required('timestamptz') scheduledAt!: number
  @Nullable('timestamptz') coversUntil!: number | null
  /** Where calendars shift: all that it covers, at their times before any was moved. `scheduledAt` need not be one. */
  @Nullable('json') originals!: number[] | null
  @Required('int') occurrenceCount!: number
  @Required('timestamptz') firedAt!: number
  @Nullable('timestamptz') startedAt!: number | null
  @Nullable('timestamptz') finishedAt!: number | null
  @Required('int') attempt!: number
  /** The start of the current or last attempt, unless that one was retried and so has its own row. */
  @Nullable('timestamptz') attemptStartedAt!: number | null
  /**
   * Its input and its rendered target, each only where the definition does not already hold it. `supplied` is what
   * `runNow` was given, where `input` is something else.
   */
  @Nullable('json') given!: { input?: Json; target?: Target; supplied?: Json } | null
  @Nullable('json') output!: Json
  @Nullable('json') progress!: Json
  @Nullable('json') error!: RunError | null
  /** All that it has logged, of which the end is kept. */
  @Nullable('bigint') logBytes!: number | null
  @Nullable('text') commitSha!: string | null
  @Nullable('int') workflowVersion!: number | null
  @Nullable('int') childCount!: number | null
  @Nullable('uuid') triggerEventId!: string | null
  @Nullable('text') idempotencyKey!: string | null
  /** A W3C traceparent that names the firing's span. */
  @Nullable('text') traceparent!: string | null
  @Nullable('uuid') retryOf!: string | null
  @Nullable('json') lineage!: Lineage | null
}

/** The queue. With a distributed history, a run that has ended stays here until it is archived. */
@Entity()
export class ActiveRun extends Run {
  @Required('text') nodePath!: string
  /** Its top-level run. Null on that run itself. */
  @Nullable('uuid') rootId!: string | null
  @Nullable('json') plan!: Plan | null
  /** Credits held for it, which go back unless it succeeds. */
  @Nullable('int') price!: number | null
  /** The resource that its attempts need: servers and workers claim by queue. */
  @Nullable('text') queue!: string | null
  /** The node or endpoint that holds it back. */
  @Nullable('text') limiter!: string | null
  /** It counts toward its nodes' `maxRunning`. */
  @Nullable('boolean') released!: boolean | null
  /** From when it may start an attempt. While RETRYING, this is `nextAttemptAt`. */
  @Nullable('timestamptz') readyAt!: number | null
  /** When a timeout, a worker's lease or a wait ends, whichever is first. */
  @Nullable('timestamptz') alarmAt!: number | null
  @Nullable('uuid') serverId!: string | null
  /** Set while a remote worker holds it: the token that claimed it, and the end of its lease. */
  @Nullable('text') worker!: string | null
  @Nullable('timestamptz') leaseExpiresAt!: number | null
  /** Rises at each claim. A result counts only under the number that it was taken with. */
  @Required('int') fencingToken!: number
  /** Rises at each write, so that a holder can write from its own copy without reading first. */
  @Required('int') version!: number
}

@Entity()
export class RunHistory extends Run {
  @Key('uuid') declare activityId: string
  /** The archiver's batch that brought it here. Null if it came in the commit that ended it. */
  @Nullable('bigint') archivedIn!: number | null
}

/** The one row that says how runs get into the history. `run-tables.ts` explains it. */
@Entity()
export class ArchiveHead {
  @Key('int') id!: number
  @Required('boolean') isDistributed!: boolean
  /** The last batch that has left the active runs. */
  @Required('bigint') archivedThrough!: number
  /** The runs of the next batch, once they are chosen. */
  @Nullable('json') pending!: string[] | null
}

/** An attempt that failed and was retried. A run's own row describes its last one. */
@Entity()
export class PastAttempt {
  @Key('uuid') runId!: string
  @Key('int') number!: number
  @Key('uuid') activityId!: string
  @Required('timestamptz') startedAt!: number
  @Required('timestamptz') finishedAt!: number
  @Required('json') error!: RunError
}

export interface LogLine {
  at: number
  text: string
}

/** A chunk of a run's log. */
@Entity()
export class RunLog {
  @Key('uuid') runId!: string
  /** The run's `logBytes` after this chunk. */
  @Key('bigint') endOffset!: number
  @Key('uuid') activityId!: string
  @Required('json') lines!: LogLine[]
}

/** A server's lease, which covers all the runs that it holds. */
@Entity()
export class Server {
  @Key('uuid') id!: string
  @Required('timestamptz') leaseExpiresAt!: number
  /** The codes of the actions in its config module. */
  @Required('json') actions!: string[]
}
