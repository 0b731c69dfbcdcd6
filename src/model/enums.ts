/** An object that maps each name to itself: a string union for the code, an enum for the schema. */
const enumOf = <Name extends string>(...names: Name[]) =>
  Object.fromEntries(names.map((name) => [name, name])) as { [Each in Name]: Each }

export const ScheduleKind = enumOf('CRON', 'RRULE', 'EVERY', 'ONCE', 'EVENT', 'AFTER')
export type ScheduleKind = keyof typeof ScheduleKind

export const DisabledReason = enumOf('BY_USER', 'EXHAUSTED', 'TOO_MANY_FAILURES', 'TOO_MANY_QUOTA_SKIPS', 'DELETED')
export type DisabledReason = keyof typeof DisabledReason

export const ScheduledActivityOrder = enumOf('NEWEST', 'NEXT_RUN', 'NAME')
export type ScheduledActivityOrder = keyof typeof ScheduledActivityOrder

export const OverlapPolicy = enumOf('SKIP', 'ALLOW', 'QUEUE', 'QUEUE_LATEST', 'REPLACE')
export type OverlapPolicy = keyof typeof OverlapPolicy

export const MissedRunPolicy = enumOf('FIRE_ONCE', 'SKIP', 'FIRE_ALL')
export type MissedRunPolicy = keyof typeof MissedRunPolicy

export const DstGapPolicy = enumOf('RUN_AFTER', 'SKIP')
export type DstGapPolicy = keyof typeof DstGapPolicy

export const DstRepeatPolicy = enumOf('FIRST', 'SECOND', 'BOTH')
export type DstRepeatPolicy = keyof typeof DstRepeatPolicy

export const DayShift = enumOf('PREVIOUS_DAY', 'NEXT_DAY')
export type DayShift = keyof typeof DayShift

export const CancellationType = enumOf('WAIT_CANCELLATION_COMPLETED', 'TRY_CANCEL', 'ABANDON')
export type CancellationType = keyof typeof CancellationType

export const Verdict = enumOf(
  'NOT_DUE',
  'NOT_YET',
  'DISABLED',
  'DEDUPLICATED',
  'SKIPPED',
  'REJECTED',
  'QUEUED',
  'RUNNING',
  'SUCCEEDED',
  'FAILED',
  'CANCELLED',
  'UNKNOWN',
)
export type Verdict = keyof typeof Verdict

export const RunCause = enumOf('SCHEDULE', 'CATCH_UP', 'MANUAL', 'BACKFILL', 'RETRY', 'EVENT', 'AFTER', 'NOTICE')
export type RunCause = keyof typeof RunCause

export const RunStatus = enumOf(
  'QUEUED',
  'RUNNING',
  'RETRYING',
  'CANCELLING',
  'SUCCEEDED',
  'FAILED',
  'TIMED_OUT',
  'CANCELLED',
  'SKIPPED',
  'REJECTED',
)
export type RunStatus = keyof typeof RunStatus

export const RunReason = enumOf(
  'OVERLAP',
  'MISSED',
  'CALENDAR',
  'MARKED',
  'NO_NEW_COMMITS',
  'CONDITION',
  'NODE_BUSY',
  'NODE_PAUSED',
  'NODE_ARCHIVED',
  'QUEUE_FULL',
  'QUOTA',
  'RATE_LIMIT',
  'INSUFFICIENT_FUNDS',
  'FORBIDDEN',
  'INVALID_TARGET',
  'SCHEDULE_TO_START',
  'START_TO_CLOSE',
  'SCHEDULE_TO_CLOSE',
  'WORKER_LOST',
)
export type RunReason = keyof typeof RunReason

export const RunEventType = enumOf(
  'FIRED',
  'SKIPPED',
  'REJECTED',
  'STARTED',
  'PROGRESS',
  'LOG',
  'RETRYING',
  'CANCELLING',
  'SUCCEEDED',
  'FAILED',
  'TIMED_OUT',
  'CANCELLED',
)
export type RunEventType = keyof typeof RunEventType

export const ActivityEventType = enumOf(
  'CREATED',
  'UPDATED',
  'ENABLED',
  'DISABLED',
  'DELETED',
  'RAN',
  'ALERT_OPENED',
  'ALERT_RESOLVED',
)
export type ActivityEventType = keyof typeof ActivityEventType

export const AlertKind = enumOf('FAILING', 'OVERDUE', 'NO_WORKER', 'DISABLED')
export type AlertKind = keyof typeof AlertKind

export const EndpointFormat = enumOf('STANDARD', 'SLACK', 'PAGERDUTY', 'EMAIL')
export type EndpointFormat = keyof typeof EndpointFormat

export const NodeState = enumOf('READY', 'PAUSED', 'ARCHIVED')
export type NodeState = keyof typeof NodeState

export const ActionKind = enumOf('HANDLER', 'COMMAND', 'REMOTE')
export type ActionKind = keyof typeof ActionKind

export const ActionRequirement = enumOf('CONFIRMATION', 'PROGRESS', 'CANCELLATION')
export type ActionRequirement = keyof typeof ActionRequirement

export const TriggerEventStatus = enumOf('QUEUED', 'ACCEPTED', 'IGNORED')
export type TriggerEventStatus = keyof typeof TriggerEventStatus

export const Role = enumOf('ADMIN', 'MEMBER')
export type Role = keyof typeof Role

export const Access = enumOf('READ', 'WRITE')
export type Access = keyof typeof Access

export const ConfirmedOperation = enumOf('RUN_NOW', 'RETRY', 'DELETE')
export type ConfirmedOperation = keyof typeof ConfirmedOperation

export const ConfirmationStatus = enumOf('PENDING', 'APPROVED', 'DENIED', 'EXPIRED')
export type ConfirmationStatus = keyof typeof ConfirmationStatus

export const QuotaKind = enumOf(
  'ACTIVE',
  'RECURRING',
  'DAILY_FIRES',
  'DAILY_NOTIFY_FIRES',
  'DAILY_CONVERSATION_FIRES',
  'DAILY_BYTES',
)
export type QuotaKind = keyof typeof QuotaKind

export const UserErrorCode = enumOf('INVALID', 'NOT_FOUND', 'FORBIDDEN', 'CONFLICT', 'QUOTA_EXCEEDED', 'TOO_LARGE')
export type UserErrorCode = keyof typeof UserErrorCode

export const CatalogList = enumOf('NODES', 'CALENDARS', 'ENDPOINTS', 'WORKFLOWS')
export type CatalogList = keyof typeof CatalogList

export const AppliedChangeKind = enumOf('CREATED', 'UPDATED', 'UNCHANGED', 'DELETED')
export type AppliedChangeKind = keyof typeof AppliedChangeKind

export const ACTIVE_STATUSES: readonly RunStatus[] = ['QUEUED', 'RUNNING', 'RETRYING', 'CANCELLING']
