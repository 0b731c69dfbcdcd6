import type {
  CancellationType,
  DayShift,
  DstGapPolicy,
  DstRepeatPolicy,
  MissedRunPolicy,
  OverlapPolicy,
  RunEventType,
} from './enums.js'

/** As callers send it: an absent field keeps the stored value, and null resets it. */
export type Optional<Fields> = { [Key in keyof Fields]?: Fields[Key] | null }

export type ScheduleInput = Optional<{
  cron: string
  runAt: number
  rrule: string
  every: number
  onEvent: { source: string } & Optional<{ type: string; match: unknown }>
}>

export type ChangeInput = { action: string; gitRemote: string; gitRev: string } & Optional<{
  newCommitsOnly: boolean
  commitFilter: string[]
  overrides: unknown
}>
export type WorkflowCallInput = { code: string } & Optional<{ version: number; input: unknown; inputsFrom: string }>
export type OutboundInput = Optional<{
  url: string
  endpoint: string
  event: string
  method: string
  headers: unknown
  body: unknown
}>
export type NotifyInput = { title: string } & Optional<{ message: string; url: string }>
export type ActionCallInput = { action: string } & Optional<{ input: unknown }>

/** An activity's target has no `sleep`, and a step's has no `workflow`. */
export type TargetInput = Optional<{
  change: ChangeInput
  workflow: WorkflowCallInput
  outbound: OutboundInput
  notify: NotifyInput
  actionCall: ActionCallInput
  sleep: number
}>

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
    allowParallelExecution: boolean
    overlapPolicy: OverlapPolicy
    missedRunPolicy: MissedRunPolicy
    missedAfter: number
    pauseAfterFailures: number
    execution: ExecutionInput
    notify: NotifyRuleInput[]
    tracingEnabled: boolean
    metadata: unknown
    runAs: string
    ownedBy: string
  }>

export type CreateActivityInput = DefinitionInput &
  Optional<{ nodePath: string; key: string; enabled: boolean; agentId: string }>
export type UpdateActivityInput = DefinitionInput & Optional<{ expectedRevision: number }>
