import { Entity } from '@mikro-orm/core'
import type { Definition } from '../../model/definition.js'
import type { Access, AlertKind, DisabledReason, ScheduleKind } from '../../model/enums.js'
import type { Json } from '../../model/json.js'
import { Key, Nullable, Required } from './column.js'

/** What activities are filtered and sorted on: copies from the current revision. A firing never writes here. */
@Entity()
export class Activity {
  @Key('uuid') id!: string
  @Required('text') nodePath!: string
  @Nullable('text') key!: string | null
  @Nullable('text') name!: string | null
  @Required('text') activityType!: string
  @Required('text') scheduleKind!: ScheduleKind
  @Nullable('text') action!: string | null
  @Nullable('text') workflowCode!: string | null
  @Required('text') createdBy!: string
  /** `runAs`, or else `createdBy`. */
  @Required('text') owner!: string
  @Nullable('text') ownedBy!: string | null
  @Nullable('uuid') agentId!: string | null
  @Nullable('text') setName!: string | null
  /** Its schedule has no more occurrences in any 24 hours. Null on one that an earlier version saved. */
  @Nullable('int') mostFires!: number | null
  /** The code of the workflow whose own schedule this is. */
  @Nullable('text') inlineOf!: string | null
  /** For `onEvent`, a digest that every matching event also yields and its `match`; for `after`, its source and its `on`. */
  @Nullable('text') eventKey!: string | null
  @Nullable('jsonb') eventMatch!: Json
  @Required('timestamptz') createdAt!: number
  @Required('timestamptz') updatedAt!: number
  @Nullable('timestamptz') deletedAt!: number | null
  /** On one with a key that `deleteWhenDone` deleted: when that was, or when an apply last listed it. */
  @Nullable('timestamptz') rememberedAt!: number | null
}

/** Occurrences that wait for the end of a calendar's period, where they become one run. */
export interface Deferral {
  first: number
  last: number
  count: number
  until: number
}

/** Instants from the first to the last, both included. */
export type Span = [first: number, last: number]

/** By kind, the id of each open alert. With FAILING, the latest scheduled time that has failed. */
export type OpenAlerts = Partial<Record<AlertKind, { id: string; failedAt?: number }>>

/** What firing changes: a narrow row with few indexes. Its lock is the activity's lock. */
@Entity()
export class ActivityState {
  @Key('uuid') id!: string
  @Required('int') revision!: number
  /** Null while the activity is enabled. */
  @Nullable('text') disabledReason!: DisabledReason | null
  @Nullable('text') disabledNote!: string | null
  @Nullable('timestamptz') disabledUntil!: number | null
  /** The nominal time of the first occurrence that is not settled. */
  @Nullable('timestamptz') nextOccurrenceAt!: number | null
  /** When the next firing is due, with jitter and deferral. */
  @Nullable('timestamptz') nextRunAt!: number | null
  @Nullable('timestamptz') lastOccurrenceAt!: number | null
  /** What is settled out of order, ascending: a calendar moved it, or it ran while the clock was ahead. */
  @Nullable('json') settledAhead!: Span[] | null
  /** Only while a calendar shifts its occurrences: the time of the next slot, without jitter. */
  @Nullable('timestamptz') nextSlotAt!: number | null
  /** The latest time at which its next firing was worked out. One in the future tells that the clock was set back. */
  @Nullable('timestamptz') aimedAt!: number | null
  /** The version of the zone data that its times were worked out with. Null if that is not known. */
  @Nullable('text') zoneData!: string | null
  /** When it changes with no firing: `disabledUntil`, the `endAt` of an event trigger, or a change of a calendar. */
  @Nullable('timestamptz') reviewAt!: number | null
  @Required('int') runCount!: number
  @Nullable('uuid') lastRunId!: string | null
  /** Its active top-level runs, without its sole run. */
  @Required('int') activeRuns!: number
  /**
   * A run that had the activity to itself when it fired, and is not counted, so that it can end without a write here.
   * Whoever locks the activity next counts it if it is still active, and raises its version, which sends its end
   * through the lock too.
   */
  @Nullable('uuid') soleRunId!: string | null
  /** Those among its active runs that wait for their turn. */
  @Required('int') waitingRuns!: number
  @Required('int') failureStreak!: number
  @Required('int') quotaRejections!: number
  /** The kind of trouble that its people were last told of, until a run succeeds. */
  @Nullable('text') lastTrouble!: string | null
  /** Null while none is open, so that a success has nothing to look up. */
  @Nullable('json') alerts!: OpenAlerts | null
  /** Only with `succeedWithin`: the times between which occurrences wait for a success, and when the first may be overdue. */
  @Nullable('json') owed!: Span | null
  @Nullable('timestamptz') overdueAt!: number | null
  /** Only with `succeedWithin`: when a run last succeeded. */
  @Nullable('timestamptz') succeededAt!: number | null
  /** The occurrences that are marked to be skipped, ascending. */
  @Nullable('json') marks!: number[] | null
  @Nullable('json') deferral!: Deferral | null
  /** The last commit that succeeded, for each change that the activity carries out. */
  @Nullable('json') commits!: Record<string, string> | null
  /** Another activity may follow it. The end of a run that finds none clears this. */
  @Nullable('boolean') isFollowed!: boolean | null
  /** Rises with each write, so that a server can write from its own copy. */
  @Required('int') version!: number
}

/** One version of a definition. It never changes. */
@Entity()
export class Revision {
  @Key('uuid') activityId!: string
  @Key('int') revision!: number
  @Required('json') definition!: Definition
  /** The definition's size, by which batches are bounded. */
  @Required('int') bytes!: number
  @Required('timestamptz') createdAt!: number
}

/** A time at which an activity was disabled, or enabled again. With no row, it is enabled from its creation. */
@Entity()
export class Enabling {
  @Key('uuid') activityId!: string
  @Key('uuid') id!: string
  @Required('timestamptz') at!: number
  @Nullable('text') disabledReason!: DisabledReason | null
  @Nullable('text') note!: string | null
  @Nullable('text') username!: string | null
}

@Entity()
export class AgentGrant {
  @Key('uuid') activityId!: string
  @Key('uuid') agentId!: string
  @Required('text') access!: Access
}
