import type { Rule } from '../time/recurrence.js'
import type {
  RunStatus,
  DayShift,
  DstGapPolicy,
  DstRepeatPolicy,
  MissedRunPolicy,
  OverlapPolicy,
  RunEventType,
} from './enums.js'
import type { ExecutionOptions } from './execution.js'
import type { Json } from './json.js'
import type { Target } from './target.js'

export type EventPattern = { source: string; type?: string; match?: Json }

/** It follows another activity, its source. */
export interface After {
  kind: 'AFTER'
  key: string
  /** What the key meant when it was saved. */
  sourceId: string
  on: RunStatus[]
}

type Trigger = ({ kind: 'EVENT' } & EventPattern) | After

export type Schedule = Rule | Trigger

/** Whether trigger events fire it, so that it has no occurrences. The end of a source's run is one. */
export const isTriggered = (schedule: Schedule): schedule is Trigger =>
  schedule.kind === 'EVENT' || schedule.kind === 'AFTER'

export interface CalendarRule {
  code: string
  defer: boolean
  shift?: DayShift
}

export interface NotifyRule {
  on: RunEventType[]
  usernames?: string[]
  groups?: string[]
  endpoint?: string
}

/** When an activity fires. Instants and durations are milliseconds, here and everywhere. */
export interface When {
  schedule: Schedule
  timeZone: string
  startAt?: number
  /** Nobody chose `startAt`, so a new schedule gets a new one. */
  startAtIsDefault?: true
  endAt?: number
  dstGap: DstGapPolicy
  dstRepeat: DstRepeatPolicy
  calendars?: CalendarRule[]
  jitter?: number
}

/** What no update can change. */
export interface Identity {
  nodePath: string
  key?: string
  /** Only an apply moves it to another. */
  set?: string
  createdBy: string
  agentId?: string
  conversationId?: string
}

/** One revision of an activity, as it is stored. What is not set is absent, never null. */
export interface Definition extends Identity, When {
  name?: string
  target: Target
  maximumRunCount?: number
  deleteWhenDone?: true
  overlapPolicy: OverlapPolicy
  /** It was asked for although it is the default, so it outlives a change to a schedule with another default. */
  overlapPolicyIsChosen?: true
  missedRunPolicy: MissedRunPolicy
  missedAfter: number
  pauseAfterFailures?: number
  execution?: ExecutionOptions
  notify?: NotifyRule[]
  succeedWithin?: number
  alertTo?: string[]
  tracingEnabled?: true
  metadata?: Json
  runAs?: string
  ownedBy?: string
}

/** The user whose rights, quotas, wallet and webhook secret a firing uses. */
export const ownerOf = (definition: Pick<Definition, 'runAs' | 'createdBy'>) => definition.runAs ?? definition.createdBy

export const repeats = ({ schedule }: Pick<When, 'schedule'>) => schedule.kind !== 'ONCE'
