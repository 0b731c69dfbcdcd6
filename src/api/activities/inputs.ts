import { ID, InputType, Int } from 'type-graphql'
import { MissedRunPolicy, OverlapPolicy, RunEventType, ScheduleKind } from '../enums.js'
import { Nullable, Required } from '../fields.js'
import { Duration, JSONScalar } from '../scalars.js'
import { ExecutionOptionsInput } from './execution-inputs.js'
import { ClockInput, ScheduleSpec } from './schedule-inputs.js'
import { ActivityType, TargetInput } from './target-inputs.js'

@InputType({ description: 'Whom to notify when a run reaches one of these events.' })
export class NotifyRuleInput {
  @Required(() => [RunEventType], 'The events that it is for.')
  on!: RunEventType[]

  @Nullable(() => [String], 'Users to notify.')
  usernames?: string[] | null

  @Nullable(() => [String], 'Groups whose members to notify.')
  groups?: string[] | null

  @Nullable(() => String, 'The code of a saved endpoint to call.')
  endpoint?: string | null
}

/** What a create and an update both take. */
@InputType()
abstract class OptionsInput extends ClockInput {
  @Nullable(() => String, 'What people call it.')
  name?: string | null

  @Nullable(() => Duration, 'Delays each firing by up to this long, and never past the next occurrence.')
  jitter?: number | null

  @Nullable(() => Int, "It is exhausted after this many admitted firings. Manual runs and backfills don't count.")
  maximumRunCount?: number | null

  @Nullable(() => Boolean, 'Deletes it once it is exhausted and its last run has succeeded.')
  deleteWhenDone?: boolean | null

  @Nullable(() => Boolean, 'True is the overlap policy ALLOW. False turns ALLOW into SKIP, and leaves the others.')
  allowParallelExecution?: boolean | null

  @Nullable(() => OverlapPolicy, 'SKIP by default, and QUEUE for `runAt`, `onEvent` and `after`.')
  overlapPolicy?: OverlapPolicy | null

  @Nullable(() => MissedRunPolicy, 'FIRE_ONCE by default.')
  missedRunPolicy?: MissedRunPolicy | null

  @Nullable(() => Duration, 'An occurrence found this late is missed. 1 minute by default.')
  missedAfter?: number | null

  @Nullable(() => Int, 'Disables it after this many runs in a row have failed or timed out. Off by default.')
  pauseAfterFailures?: number | null

  @Nullable(() => ExecutionOptionsInput, 'Retries, timeouts and cancelling.')
  execution?: ExecutionOptionsInput | null

  @Nullable(() => [NotifyRuleInput], 'Who hears of its runs. By default its owners hear of trouble.')
  notify?: NotifyRuleInput[] | null

  @Nullable(() => Duration, 'Opens an OVERDUE alert when an occurrence has not succeeded this long after its time.')
  succeedWithin?: number | null

  @Nullable(() => [String], "Codes of the endpoints that hear of its alerts, besides its node's.")
  alertTo?: string[] | null

  @Nullable(() => Boolean, 'Makes each admitted firing an OpenTelemetry trace.')
  tracingEnabled?: boolean | null

  @Nullable(() => JSONScalar, 'Your own document, handed to every attempt.')
  metadata?: unknown

  @Nullable(() => String, 'The user whose rights and quotas its firings use. Admins only.')
  runAs?: string | null

  @Nullable(() => String, 'A group whose members may see and manage it.')
  ownedBy?: string | null
}

@InputType({ description: 'A new activity. Only `schedule` and `target` are needed.' })
export class CreateScheduledActivityInput extends OptionsInput {
  @Required(() => ScheduleSpec, 'When it fires.')
  schedule!: ScheduleSpec

  @Required(() => TargetInput, 'What a firing does.')
  target!: TargetInput

  @Nullable(() => String, '/projects/default when absent.')
  nodePath?: string | null

  @Nullable(() => String, 'Your own name for it, unique among your undeleted activities in the node.')
  key?: string | null

  @Nullable(() => String, "The set that it belongs to. In an apply, the list's own by default.")
  set?: string | null

  @Nullable(() => Boolean, 'True by default.')
  enabled?: boolean | null

  @Nullable(() => ID, "An agent of the caller's user to bind it to.")
  agentId?: string | null

  @Nullable(() => String, "For admins: creates it as this user would, with that user's rights and quotas.")
  createdFor?: string | null
}

@InputType({
  description: 'Changes to an activity. An absent field keeps the stored value, and null resets it to its default.',
})
export class UpdateScheduledActivityInput extends OptionsInput {
  @Nullable(() => Int, 'Refused with CONFLICT when the stored revision differs.')
  expectedRevision?: number | null

  @Nullable(() => ScheduleSpec, 'Replaces the stored schedule whole, whatever its kind.')
  schedule?: ScheduleSpec | null

  @Nullable(() => TargetInput, 'Replaces the stored target whole.')
  target?: TargetInput | null
}

@InputType({ description: 'Fields combine with AND. An absent, null or empty field does not restrict.' })
export class ScheduledActivityFilter {
  @Nullable(() => String, 'Changes and calls of this action.')
  action?: string | null

  @Nullable(() => String, 'Exactly this node.')
  nodePath?: string | null

  @Nullable(() => String, 'Calls of this workflow.')
  workflowCode?: string | null

  @Nullable(() => String, 'This node and everything below it.')
  underNodePath?: string | null

  @Nullable(() => ActivityType, 'This kind of target.')
  activityType?: string | null

  @Nullable(() => ScheduleKind, 'This kind of schedule.')
  scheduleKind?: ScheduleKind | null

  @Nullable(() => Boolean, 'Only enabled ones, or only disabled ones.')
  enabled?: boolean | null

  @Nullable(() => String, 'Exactly this key.')
  key?: string | null

  @Nullable(() => String, 'Applied with this set.')
  set?: string | null

  @Nullable(() => String, 'Owned by this group.')
  ownedBy?: string | null

  @Nullable(() => String, 'Created by this user.')
  createdBy?: string | null

  @Nullable(() => String, 'Exactly this name, or this key where there is no name. The case of A to Z does not count.')
  name?: string | null

  @Nullable(() => String, 'A part of the name or key, in any letter case, or 8 or more characters of the id.')
  search?: string | null

  @Nullable(() => Boolean, 'Deleted activities are left out unless this is true.')
  includeDeleted?: boolean | null
}
