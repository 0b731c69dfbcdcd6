// Events as the log stores them: tuples, because there are several for each run.
import type { ActivityEventType, RunEventType } from './enums.js'
import type { Json } from './json.js'

export type Standing = 'enabled' | 'disabled' | 'deleted'

export type RunLogEvent = [
  kind: 'run',
  type: RunEventType,
  activityId: string,
  runId: string,
  at: number,
  scheduledAt: number,
  attempt: number,
  /** Null on a top-level run; else its ancestors, from the top down. */
  ancestors?: string[] | null,
  data?: Json,
]

/** With a revision and a standing, a reader can tell whether a filter matched the activity at that moment. */
export type ActivityLogEvent = [
  kind: 'activity',
  type: ActivityEventType,
  activityId: string,
  revision: number,
  standing: Standing,
  /** Present where either differed before the event. */
  revisionBefore?: number,
  standingBefore?: Standing,
]

export type NotificationLogEvent = [kind: 'notification', id: string, username: string]

export type LogEvent = RunLogEvent | ActivityLogEvent | NotificationLogEvent
