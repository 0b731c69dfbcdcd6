import type {
  CancellationType,
  DayShift,
  DstGapPolicy,
  DstRepeatPolicy,
  MissedRunPolicy,
  OverlapPolicy,
  RunEventType,
  RunStatus,
} from './enums.js'

/** As callers send it: an absent field keeps the stored value, and null resets it. */
export type Optional<Fields> = { [Key in keyof Fields]?: Fields[Key] | null }

export type EventPatternInput = { source: string } & Optional<{ type: string; match: unknown }>

export type ScheduleInput = Optional<{
  cron: string
  runAt: number
  rrule: string
  every: number
  onEvent: EventPatternInput
  after: { key: string; on?: RunStatus[] | null }
}>

/** One member for each kind of target, of which exactly one is given. The kind's folder has the member's type. */
export type TargetInput = object

export type ExecutionInput = Optional<{
  retryPolicy: Optional<{
    maximumAttempts: number
    initialInterval: number
    backoffCoefficient: number
    maximumInterval: number
    nonRetryableErrorTypes: string[]
  }>
  scheduleToCloseTimeout: number
  scheduleToStartTimeout: number
  startToCloseTimeout: number
  localRetryThreshold: number
  cancellationType: CancellationType
  headers: unknown
}>

export type NotifyRuleInput = { on: RunEventType[] } & Optional<{
  usernames: string[]
  groups: string[]
  endpoint: string
}>

export type WhenInput = Optional<{
  schedule: ScheduleInput
  timeZone: string
  startAt: number
  endAt: number
  jitter: number
  calendars: { code: string; defer?: boolean | null; shift?: DayShift | null }[]
  dstGap: DstGapPolicy
  dstRepeat: DstRepeatPolicy
}>

export type DefinitionInput = WhenInput &
  Optional<{
    target: TargetInput
    name: string
    maximumRunCount: number
    deleteWhenDone: boolean
    allowParallelExecution: boolean
    overlapPolicy: OverlapPolicy
    missedRunPolicy: MissedRunPolicy
    missedAfter: number
    pauseAfterFailures: number
    execution: ExecutionInput
    notify: NotifyRuleInput[]
    succeedWithin: number
    alertTo: string[]
    tracingEnabled: boolean
    metadata: unknown
    runAs: string
    ownedBy: string
  }>

export type CreateActivityInput = DefinitionInput &
  Optional<{ nodePath: string; key: string; set: string; enabled: boolean; agentId: string; createdFor: string }>
export type UpdateActivityInput = DefinitionInput & Optional<{ expectedRevision: number }>
