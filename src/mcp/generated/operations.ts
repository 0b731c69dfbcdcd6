/** Internal type. DO NOT USE DIRECTLY. */
type Exact<T extends { [key: string]: unknown }> = { [K in keyof T]: T[K] };
/** Internal type. DO NOT USE DIRECTLY. */
export type Incremental<T> = T | { [P in keyof T]?: P extends ' $fragmentName' | '__typename' ? T[P] : never };
import type { DocumentTypeDecoration } from '@graphql-typed-document-node/core';
/** One call of an action. */
export type ActionCallInput = {
  /** The code of the action. */
  action: string;
  /** The action's input. Its strings may hold templates. */
  input?: unknown;
  /** The input is data: nothing in it is read as a template. */
  literal?: boolean | null | undefined;
};

/** The kind of target that an activity has. */
export type ActivityType =
  /** One call of an action. */
  | 'ACTION_CALL'
  /** An action carried out on a node at a git revision. */
  | 'CHANGE'
  /** A notification for the user that it runs as. */
  | 'NOTIFY'
  /** A signed HTTP request. */
  | 'OUTBOUND'
  /** A published graph of steps. */
  | 'WORKFLOW';

/** Which runs of another activity fire it. Such a run's output is the event's payload. */
export type AfterInput = {
  /** The key of an activity on the same node. */
  key: string;
  /** The statuses in which its top-level runs must end. */
  on?: Array<RunStatus> | null | undefined;
};

/** What is wrong with an activity. */
export type AlertKind =
  /** Failures or quotas disabled the activity. */
  | 'DISABLED'
  /** A run failed, timed out, was rejected or was missed, and none has succeeded since. */
  | 'FAILING'
  /** A run has waited five minutes, and no server or worker offers its action. */
  | 'NO_WORKER'
  /** An occurrence had not succeeded `succeedWithin` after its time. */
  | 'OVERDUE';

/** A calendar in whose periods the activity does not fire. */
export type CalendarRuleInput = {
  /** The code of a saved calendar. */
  code: string;
  /** True: an occurrence inside the calendar waits for its end. False: it is skipped. */
  defer?: boolean | null | undefined;
  /** Moves an occurrence that the calendar covers to the same time on the nearest free day. Not with `defer`. */
  shift?: DayShift | null | undefined;
};

/** What cancelling does to an attempt in flight. */
export type CancellationType =
  /** Sends no signal. The run is CANCELLED at once. */
  | 'ABANDON'
  /** Signals it. The run is CANCELLED at once. */
  | 'TRY_CANCEL'
  /** Signals it. The run is CANCELLING until the attempt stops. */
  | 'WAIT_CANCELLATION_COMPLETED';

/** An action carried out on the activity's node at a git revision. */
export type ChangeInput = {
  /** The code of the action. */
  action: string;
  /** With `newCommitsOnly`: only commits that touch one of these globs count. */
  commitFilter?: Array<string> | null | undefined;
  /** The name of one of the project's git remotes. */
  gitRemote: string;
  /** A branch, tag or commit, resolved at each firing. */
  gitRev: string;
  /** Skips a firing when nothing was committed since the last one that succeeded. */
  newCommitsOnly?: boolean | null | undefined;
  /** Handed to the action in its input. */
  overrides?: unknown;
};

/** Where a confirmation stands. */
export type ConfirmationStatus =
  /** It was approved, and has taken effect. */
  | 'APPROVED'
  /** It was denied. */
  | 'DENIED'
  /** Its time ran out, or its activity changed. */
  | 'EXPIRED'
  /** It waits for an answer. */
  | 'PENDING';

/** What an agent may do only once its user approves. */
export type ConfirmedOperation =
  /** Delete an activity. */
  | 'DELETE'
  /** Retry a run. */
  | 'RETRY'
  /** Fire an activity now. */
  | 'RUN_NOW';

/** A new activity. Only `schedule` and `target` are needed. */
export type CreateScheduledActivityInput = {
  /** An agent of the caller's user to bind it to. */
  agentId?: string | number | null | undefined;
  /** Codes of the endpoints that hear of its alerts, besides its node's. */
  alertTo?: Array<string> | null | undefined;
  /** True is the overlap policy ALLOW. False turns ALLOW into SKIP, and leaves the others. */
  allowParallelExecution?: boolean | null | undefined;
  /** Calendars that skip, defer or shift occurrences. */
  calendars?: Array<CalendarRuleInput> | null | undefined;
  /** For admins: creates it as this user would, with that user's rights and quotas. */
  createdFor?: string | null | undefined;
  /** Deletes it once it is exhausted and its last run has succeeded. */
  deleteWhenDone?: boolean | null | undefined;
  /** For a wall time that a clock change leaves out. RUN_AFTER by default. */
  dstGap?: DstGapPolicy | null | undefined;
  /** For a wall time that a clock change repeats. FIRST by default. */
  dstRepeat?: DstRepeatPolicy | null | undefined;
  /** True by default. */
  enabled?: boolean | null | undefined;
  /** No occurrence comes after it. */
  endAt?: string | null | undefined;
  /** Retries, timeouts and cancelling. */
  execution?: ExecutionOptionsInput | null | undefined;
  /** Delays each firing by up to this long, and never past the next occurrence. */
  jitter?: string | null | undefined;
  /** Your own name for it, unique among your undeleted activities in the node. */
  key?: string | null | undefined;
  /** It is exhausted after this many admitted firings. Manual runs and backfills don't count. */
  maximumRunCount?: number | null | undefined;
  /** Your own document, handed to every attempt. */
  metadata?: unknown;
  /** An occurrence found this late is missed. 1 minute by default. */
  missedAfter?: string | null | undefined;
  /** FIRE_ONCE by default. */
  missedRunPolicy?: MissedRunPolicy | null | undefined;
  /** What people call it. */
  name?: string | null | undefined;
  /** /projects/default when absent. */
  nodePath?: string | null | undefined;
  /** Who hears of its runs. By default its owners hear of trouble. */
  notify?: Array<NotifyRuleInput> | null | undefined;
  /** SKIP by default, and QUEUE for `runAt`, `onEvent` and `after`. */
  overlapPolicy?: OverlapPolicy | null | undefined;
  /** A group whose members may see and manage it. */
  ownedBy?: string | null | undefined;
  /** Disables it after this many runs in a row have failed or timed out. Off by default. */
  pauseAfterFailures?: number | null | undefined;
  /** The user whose rights and quotas its firings use. Admins only. */
  runAs?: string | null | undefined;
  /** When it fires. */
  schedule: ScheduleSpec;
  /** The set that it belongs to. In an apply, the list's own by default. */
  set?: string | null | undefined;
  /** No occurrence comes before it. It anchors `every` and `rrule`. */
  startAt?: string | null | undefined;
  /** Opens an OVERDUE alert when an occurrence has not succeeded this long after its time. */
  succeedWithin?: string | null | undefined;
  /** What a firing does. */
  target: TargetInput;
  /** An IANA name. UTC by default. */
  timeZone?: string | null | undefined;
  /** Makes each admitted firing an OpenTelemetry trace. */
  tracingEnabled?: boolean | null | undefined;
};

/** Where a calendar moves an occurrence that it covers, keeping its time of day. */
export type DayShift =
  /** To the nearest free day after it. */
  | 'NEXT_DAY'
  /** To the nearest free day before it. */
  | 'PREVIOUS_DAY';

/** Why an activity does not fire. */
export type DisabledReason =
  /** Somebody disabled it. */
  | 'BY_USER'
  /** It was deleted. */
  | 'DELETED'
  /** It has no occurrence left: a one-off has fired, or it reached `endAt` or `maximumRunCount`. */
  | 'EXHAUSTED'
  /** As many runs in a row failed as `pauseAfterFailures` allows. */
  | 'TOO_MANY_FAILURES'
  /** Ten firings in a row were rejected over a quota. */
  | 'TOO_MANY_QUOTA_SKIPS';

/** For a wall time that a clock change leaves out. */
export type DstGapPolicy =
  /** It fires after the clocks have moved. */
  | 'RUN_AFTER'
  /** It does not fire that day. */
  | 'SKIP';

/** For a wall time that a clock change repeats. */
export type DstRepeatPolicy =
  /** It fires both times. */
  | 'BOTH'
  /** It fires the first time that the clock shows it. */
  | 'FIRST'
  /** It fires the second time that the clock shows it. */
  | 'SECOND';

/** Which trigger events of the activity's project fire it. */
export type EventMatchInput = {
  /** Matches an event whose payload contains this document. */
  match?: unknown;
  /** The event's source, exactly. */
  source: string;
  /** The event's type, exactly. Absent: any. */
  type?: string | null | undefined;
};

/** Retries, timeouts and cancelling. */
export type ExecutionOptionsInput = {
  /** WAIT_CANCELLATION_COMPLETED by default. */
  cancellationType?: CancellationType | null | undefined;
  /** Handed to the action on every attempt. Values read back as null, and null keeps the stored value. */
  headers?: unknown;
  /** A longer backoff gives up its process and waits in the database. 1 minute by default. */
  localRetryThreshold?: string | null | undefined;
  /** How failed attempts are retried. */
  retryPolicy?: RetryPolicyInput | null | undefined;
  /** Bounds the run, all attempts and waits included. */
  scheduleToCloseTimeout?: string | null | undefined;
  /** Bounds the wait for a free slot or worker. Never retried. */
  scheduleToStartTimeout?: string | null | undefined;
  /** Bounds one attempt. Retried. */
  startToCloseTimeout?: string | null | undefined;
};

/** What happens to occurrences that are found later than `missedAfter`. */
export type MissedRunPolicy =
  /** Each is queued, oldest first, the latest 1,000 at most. */
  | 'FIRE_ALL'
  /** The latest one runs, and one record stands for the others. */
  | 'FIRE_ONCE'
  /** None runs, and one record stands for them. */
  | 'SKIP';

/** Whether a node takes runs. A state reaches the nodes below too. */
export type NodeState =
  /** Its runs are rejected. */
  | 'ARCHIVED'
  /** Its runs are held in the queue. */
  | 'PAUSED'
  /** Its runs start. */
  | 'READY';

/** A notification for the user that the activity runs as. */
export type NotifyInput = {
  /** Its text. It may hold templates. */
  message?: string | null | undefined;
  /** Its headline. It may hold templates. */
  title: string;
  /** An http or https link to go with it. */
  url?: string | null | undefined;
};

/** Whom to notify when a run reaches one of these events. */
export type NotifyRuleInput = {
  /** The code of a saved endpoint to call. */
  endpoint?: string | null | undefined;
  /** Groups whose members to notify. */
  groups?: Array<string> | null | undefined;
  /** The events that it is for. */
  on: Array<RunEventType>;
  /** Users to notify. */
  usernames?: Array<string> | null | undefined;
};

/** An HTTP request to exactly one of `url` and `endpoint`. */
export type OutboundInput = {
  /** Sent in place of the default body. Its strings may hold templates. */
  body?: unknown;
  /** The code of a saved endpoint. */
  endpoint?: string | null | undefined;
  /** The `type` of the default body: activity.fired when absent. */
  event?: string | null | undefined;
  /** Values read back as null, and null keeps the stored value unless the URL's origin changes. */
  headers?: unknown;
  /** POST by default. */
  method?: string | null | undefined;
  /** An http or https URL. Only an admin's may reach a private address. */
  url?: string | null | undefined;
};

/** What happens to a firing while an earlier run is active. */
export type OverlapPolicy =
  /** It starts beside the others. */
  | 'ALLOW'
  /** Waits its turn. */
  | 'QUEUE'
  /** Waits, in place of any run that was waiting. */
  | 'QUEUE_LATEST'
  /** Cancels the active run, then starts. */
  | 'REPLACE'
  /** It is recorded as skipped. */
  | 'SKIP';

/** A schedule to try out. */
export type PreviewScheduleInput = {
  /** The activity that is being edited, whose marked occurrences are then shown as skipped. */
  activityId?: string | number | null | undefined;
  /** Occurrences strictly after this instant. Now by default. */
  after?: string | null | undefined;
  /** Calendars that skip, defer or shift occurrences. */
  calendars?: Array<CalendarRuleInput> | null | undefined;
  /** 1,000 at most. */
  count?: number | null | undefined;
  /** For a wall time that a clock change leaves out. RUN_AFTER by default. */
  dstGap?: DstGapPolicy | null | undefined;
  /** For a wall time that a clock change repeats. FIRST by default. */
  dstRepeat?: DstRepeatPolicy | null | undefined;
  /** No occurrence comes after it. */
  endAt?: string | null | undefined;
  /** When it would fire. */
  schedule: ScheduleSpec;
  /** No occurrence comes before it. It anchors `every` and `rrule`. */
  startAt?: string | null | undefined;
  /** An IANA name. UTC by default. */
  timeZone?: string | null | undefined;
};

/** How failed attempts are retried. */
export type RetryPolicyInput = {
  /** What each wait is multiplied by. 2 by default. */
  backoffCoefficient?: number | null | undefined;
  /** The wait before the second attempt. 1 second by default. */
  initialInterval?: string | null | undefined;
  /** 0 is unlimited. 5 by default, and 1 for a change or a command. */
  maximumAttempts?: number | null | undefined;
  /** The longest wait. 100 seconds by default. */
  maximumInterval?: string | null | undefined;
  /** An error of one of these types ends the run at once. */
  nonRetryableErrorTypes?: Array<string> | null | undefined;
};

/** What fired a run. */
export type RunCause =
  /** A run of the activity that it follows ended. */
  | 'AFTER'
  /** Somebody called `backfill`. */
  | 'BACKFILL'
  /** An occurrence was missed, and the missed-run policy fired it late. */
  | 'CATCH_UP'
  /** A trigger event matched. */
  | 'EVENT'
  /** Somebody called `runNow`. */
  | 'MANUAL'
  /** A notify rule tells its endpoint of the parent run. Only a child run has this cause. */
  | 'NOTICE'
  /** Somebody called `retryRun` or `retryRuns`. */
  | 'RETRY'
  /** An occurrence came due. */
  | 'SCHEDULE';

/** A change of a run. */
export type RunEventType =
  /** It ended by being cancelled. */
  | 'CANCELLED'
  /** It was asked to stop. */
  | 'CANCELLING'
  /** It ended with an error. */
  | 'FAILED'
  /** It was admitted. */
  | 'FIRED'
  /** It wrote to its log. */
  | 'LOG'
  /** It reported progress. */
  | 'PROGRESS'
  /** Admission refused it. */
  | 'REJECTED'
  /** An attempt failed, and another will follow. */
  | 'RETRYING'
  /** It was skipped. */
  | 'SKIPPED'
  /** An attempt began. */
  | 'STARTED'
  /** It ended well. */
  | 'SUCCEEDED'
  /** A timeout ended it. */
  | 'TIMED_OUT';

/** Fields combine with AND. An absent, null or empty field does not restrict. */
export type RunFilter = {
  /** Fired by this. */
  cause?: RunCause | null | undefined;
  /** Whether a retry of it exists. */
  retried?: boolean | null | undefined;
  /** The runs of this activity. */
  scheduledActivityId?: string | number | null | undefined;
  /** A `scheduledAt` at or after this instant. */
  scheduledFrom?: string | null | undefined;
  /** A `scheduledAt` at or before this instant. */
  scheduledTo?: string | null | undefined;
  /** Any of these statuses. */
  statuses?: Array<RunStatus> | null | undefined;
  /** This node and everything below it. */
  underNodePath?: string | null | undefined;
};

/** Why a run waits, or was skipped, rejected or ended early. */
export type RunReason =
  /** It fell inside one of its calendars. */
  | 'CALENDAR'
  /** The step's `if` was false. */
  | 'CONDITION'
  /** The user that it runs as no longer has the rights. */
  | 'FORBIDDEN'
  /** Its owner's wallet could not pay the endpoint's price. */
  | 'INSUFFICIENT_FUNDS'
  /** Its target is gone, disabled or deprecated, or its input does not fit. */
  | 'INVALID_TARGET'
  /** Somebody marked it with `skipOccurrence`. */
  | 'MARKED'
  /** It was found later than `missedAfter`. */
  | 'MISSED'
  /** Its node, or one above, is archived. */
  | 'NODE_ARCHIVED'
  /** Its node, or one above, is at `maxRunning`. */
  | 'NODE_BUSY'
  /** Its node, or one above, is paused. */
  | 'NODE_PAUSED'
  /** Nothing was committed since the last change that succeeded. */
  | 'NO_NEW_COMMITS'
  /** Another run of its activity was active. */
  | 'OVERLAP'
  /** Too many runs were already waiting, on its node or its activity. */
  | 'QUEUE_FULL'
  /** Its owner or its agent had no fires left for the day. */
  | 'QUOTA'
  /** Its endpoint is at `ratePerMinute`. */
  | 'RATE_LIMIT'
  /** It took longer than `scheduleToCloseTimeout` in all. */
  | 'SCHEDULE_TO_CLOSE'
  /** It waited longer than `scheduleToStartTimeout`. */
  | 'SCHEDULE_TO_START'
  /** An attempt took longer than `startToCloseTimeout`. */
  | 'START_TO_CLOSE'
  /** The server or worker that held it went away. */
  | 'WORKER_LOST';

/** Where a run stands. QUEUED, RUNNING, RETRYING and CANCELLING are active; the rest are final. */
export type RunStatus =
  /** It was cancelled. */
  | 'CANCELLED'
  /** Asked to stop, and not yet stopped. */
  | 'CANCELLING'
  /** Its last attempt failed. */
  | 'FAILED'
  /** Admitted, and waiting to start. */
  | 'QUEUED'
  /** Admission refused it. */
  | 'REJECTED'
  /** An attempt failed, and the next one waits for `nextAttemptAt`. */
  | 'RETRYING'
  /** An attempt, or one of its children, is under way. */
  | 'RUNNING'
  /** A policy, a calendar, a mark or a condition said not to run it. */
  | 'SKIPPED'
  /** Its work is done. */
  | 'SUCCEEDED'
  /** A timeout ended it. */
  | 'TIMED_OUT';

/** The kind of schedule that an activity has. */
export type ScheduleKind =
  /** The end of each run of another activity. */
  | 'AFTER'
  /** A cron expression, read in its time zone. */
  | 'CRON'
  /** Each trigger event that matches. */
  | 'EVENT'
  /** A fixed interval of elapsed time. */
  | 'EVERY'
  /** One instant. */
  | 'ONCE'
  /** An RFC 5545 recurrence rule. */
  | 'RRULE';

/** When to fire. Give exactly one field. */
export type ScheduleSpec =
  {   /** The end of each run of another activity. */
  after: AfterInput; cron?: never; every?: never; onEvent?: never; rrule?: never; runAt?: never; }
  |  { after?: never;   /** Five fields: minute, hour, day of month, month, day of week. */
  cron: string; every?: never; onEvent?: never; rrule?: never; runAt?: never; }
  |  { after?: never; cron?: never;   /** Elapsed time counted from `startAt`, 1 second at least. */
  every: string; onEvent?: never; rrule?: never; runAt?: never; }
  |  { after?: never; cron?: never; every?: never;   /** Each trigger event that matches. */
  onEvent: EventMatchInput; rrule?: never; runAt?: never; }
  |  { after?: never; cron?: never; every?: never; onEvent?: never;   /** An RFC 5545 rule. Its DTSTART is `startAt`, read in `timeZone`. */
  rrule: string; runAt?: never; }
  |  { after?: never; cron?: never; every?: never; onEvent?: never; rrule?: never;   /** An instant in the past fires at once. */
  runAt: string; };

/** Fields combine with AND. An absent, null or empty field does not restrict. */
export type ScheduledActivityFilter = {
  /** Changes and calls of this action. */
  action?: string | null | undefined;
  /** This kind of target. */
  activityType?: ActivityType | null | undefined;
  /** Created by this user. */
  createdBy?: string | null | undefined;
  /** Only enabled ones, or only disabled ones. */
  enabled?: boolean | null | undefined;
  /** Deleted activities are left out unless this is true. */
  includeDeleted?: boolean | null | undefined;
  /** Exactly this key. */
  key?: string | null | undefined;
  /** Exactly this name, or this key where there is no name. The case of A to Z does not count. */
  name?: string | null | undefined;
  /** Exactly this node. */
  nodePath?: string | null | undefined;
  /** Owned by this group. */
  ownedBy?: string | null | undefined;
  /** This kind of schedule. */
  scheduleKind?: ScheduleKind | null | undefined;
  /** A part of the name or key, in any letter case, or 8 or more characters of the id. */
  search?: string | null | undefined;
  /** Applied with this set. */
  set?: string | null | undefined;
  /** This node and everything below it. */
  underNodePath?: string | null | undefined;
  /** Calls of this workflow. */
  workflowCode?: string | null | undefined;
};

/** What a firing does. Give exactly one field. */
export type TargetInput =
  {   /** Calls an action. */
  actionCall: ActionCallInput; change?: never; notify?: never; outbound?: never; workflow?: never; }
  |  { actionCall?: never;   /** Carries out an action at a git revision. */
  change: ChangeInput; notify?: never; outbound?: never; workflow?: never; }
  |  { actionCall?: never; change?: never;   /** Stores and pushes a notification. */
  notify: NotifyInput; outbound?: never; workflow?: never; }
  |  { actionCall?: never; change?: never; notify?: never;   /** Sends a signed HTTP request. */
  outbound: OutboundInput; workflow?: never; }
  |  { actionCall?: never; change?: never; notify?: never; outbound?: never;   /** Runs a workflow. */
  workflow: WorkflowCallInput; };

/** Changes to an activity. An absent field keeps the stored value, and null resets it to its default. */
export type UpdateScheduledActivityInput = {
  /** Codes of the endpoints that hear of its alerts, besides its node's. */
  alertTo?: Array<string> | null | undefined;
  /** True is the overlap policy ALLOW. False turns ALLOW into SKIP, and leaves the others. */
  allowParallelExecution?: boolean | null | undefined;
  /** Calendars that skip, defer or shift occurrences. */
  calendars?: Array<CalendarRuleInput> | null | undefined;
  /** Deletes it once it is exhausted and its last run has succeeded. */
  deleteWhenDone?: boolean | null | undefined;
  /** For a wall time that a clock change leaves out. RUN_AFTER by default. */
  dstGap?: DstGapPolicy | null | undefined;
  /** For a wall time that a clock change repeats. FIRST by default. */
  dstRepeat?: DstRepeatPolicy | null | undefined;
  /** No occurrence comes after it. */
  endAt?: string | null | undefined;
  /** Retries, timeouts and cancelling. */
  execution?: ExecutionOptionsInput | null | undefined;
  /** Refused with CONFLICT when the stored revision differs. */
  expectedRevision?: number | null | undefined;
  /** Delays each firing by up to this long, and never past the next occurrence. */
  jitter?: string | null | undefined;
  /** It is exhausted after this many admitted firings. Manual runs and backfills don't count. */
  maximumRunCount?: number | null | undefined;
  /** Your own document, handed to every attempt. */
  metadata?: unknown;
  /** An occurrence found this late is missed. 1 minute by default. */
  missedAfter?: string | null | undefined;
  /** FIRE_ONCE by default. */
  missedRunPolicy?: MissedRunPolicy | null | undefined;
  /** What people call it. */
  name?: string | null | undefined;
  /** Who hears of its runs. By default its owners hear of trouble. */
  notify?: Array<NotifyRuleInput> | null | undefined;
  /** SKIP by default, and QUEUE for `runAt`, `onEvent` and `after`. */
  overlapPolicy?: OverlapPolicy | null | undefined;
  /** A group whose members may see and manage it. */
  ownedBy?: string | null | undefined;
  /** Disables it after this many runs in a row have failed or timed out. Off by default. */
  pauseAfterFailures?: number | null | undefined;
  /** The user whose rights and quotas its firings use. Admins only. */
  runAs?: string | null | undefined;
  /** Replaces the stored schedule whole, whatever its kind. */
  schedule?: ScheduleSpec | null | undefined;
  /** No occurrence comes before it. It anchors `every` and `rrule`. */
  startAt?: string | null | undefined;
  /** Opens an OVERDUE alert when an occurrence has not succeeded this long after its time. */
  succeedWithin?: string | null | undefined;
  /** Replaces the stored target whole. */
  target?: TargetInput | null | undefined;
  /** An IANA name. UTC by default. */
  timeZone?: string | null | undefined;
  /** Makes each admitted firing an OpenTelemetry trace. */
  tracingEnabled?: boolean | null | undefined;
};

/** The kind of a refusal. */
export type UserErrorCode =
  /** It clashes with what is stored. */
  | 'CONFLICT'
  /** The caller may not do this. */
  | 'FORBIDDEN'
  /** An argument is wrong. */
  | 'INVALID'
  /** It names something that does not exist, or that the caller may not see. */
  | 'NOT_FOUND'
  /** It would pass a quota. */
  | 'QUOTA_EXCEEDED'
  /** It passes a stated limit. */
  | 'TOO_LARGE';

/** What became of an activity at an instant. */
export type Verdict =
  /** Its run was cancelled. */
  | 'CANCELLED'
  /** Folded into another run by the overlap or missed-run policy. */
  | 'DEDUPLICATED'
  /** It was disabled then. */
  | 'DISABLED'
  /** Its run failed or timed out. */
  | 'FAILED'
  /** Its schedule had no occurrence then. */
  | 'NOT_DUE'
  /** The occurrence is still to come. */
  | 'NOT_YET'
  /** Its run waits to start. */
  | 'QUEUED'
  /** The firing was refused. */
  | 'REJECTED'
  /** Its run has started and not ended. */
  | 'RUNNING'
  /** The occurrence was skipped. */
  | 'SKIPPED'
  /** Its run succeeded. */
  | 'SUCCEEDED'
  /** Older than the history that is kept. */
  | 'UNKNOWN';

/** A run of a published workflow. */
export type WorkflowCallInput = {
  /** The code of the workflow. */
  code: string;
  /** The workflow's input. Its strings may hold templates. */
  input?: unknown;
  /** An action that turns the occurrence into a list of inputs. Each input gets a child run. */
  inputsFrom?: string | null | undefined;
  /** The input is data: nothing in it is read as a template. */
  literal?: boolean | null | undefined;
  /** Absent: the latest version that is published at fire time. */
  version?: number | null | undefined;
};

export type RefusalFragment = { code: UserErrorCode, field: Array<string> | null, message: string };

export type RunBriefFragment = { id: string, status: RunStatus, reason: RunReason | null, message: string | null, cause: RunCause, scheduledAt: string, finishedAt: string | null };

export type ActivityLineFragment = { id: string, key: string | null, name: string | null, nodePath: string, scheduleDescription: string, timeZone: string, enabled: boolean, disabledReason: DisabledReason | null, disabledUntil: string | null, nextRunAt: string | null };

export type ActivityBriefFragment = { id: string, key: string | null, name: string | null };

export type OccurrenceLineFragment = { at: string, local: string, note: string | null, skipReason: RunReason | null };

export type SavedFragment = { activity: { revision: number, id: string, key: string | null, name: string | null, nodePath: string, scheduleDescription: string, timeZone: string, enabled: boolean, disabledReason: DisabledReason | null, disabledUntil: string | null, nextRunAt: string | null, upcoming: Array<{ at: string, local: string, note: string | null, skipReason: RunReason | null }> } | null, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> };

export type AskedFragment = { id: string, operation: ConfirmedOperation, status: ConfirmationStatus, expiresAt: string };

export type StartedFragment = { deduplicated: boolean, run: { id: string, status: RunStatus, reason: RunReason | null, message: string | null, cause: RunCause, scheduledAt: string, finishedAt: string | null } | null, confirmation: { id: string, operation: ConfirmedOperation, status: ConfirmationStatus, expiresAt: string } | null, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> };

export type MoreFragment = { hasNextPage: boolean, endCursor: string | null };

export type CatalogQueryVariables = Exact<{ [key: string]: never; }>;


export type CatalogQuery = { now: string, actions: Array<{ code: string, description: string | null, deprecated: boolean, inputSchema: unknown }>, workflows: Array<{ code: string, name: string | null }>, endpoints: Array<{ code: string, enabled: boolean, price: number }>, calendars: Array<{ code: string, name: string }>, projectNodes: Array<{ path: string, name: string, state: NodeState }> };

export type PreviewQueryVariables = Exact<{
  input: PreviewScheduleInput;
}>;


export type PreviewQuery = { now: string, previewSchedule: { description: string | null, occurrences: Array<{ at: string, local: string, note: string | null, skipReason: RunReason | null }>, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type CreateMutationVariables = Exact<{
  input: CreateScheduledActivityInput;
}>;


export type CreateMutation = { createScheduledActivity: { activity: { revision: number, id: string, key: string | null, name: string | null, nodePath: string, scheduleDescription: string, timeZone: string, enabled: boolean, disabledReason: DisabledReason | null, disabledUntil: string | null, nextRunAt: string | null, upcoming: Array<{ at: string, local: string, note: string | null, skipReason: RunReason | null }> } | null, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type UpdateMutationVariables = Exact<{
  id: string | number;
  input: UpdateScheduledActivityInput;
}>;


export type UpdateMutation = { updateScheduledActivity: { activity: { revision: number, id: string, key: string | null, name: string | null, nodePath: string, scheduleDescription: string, timeZone: string, enabled: boolean, disabledReason: DisabledReason | null, disabledUntil: string | null, nextRunAt: string | null, upcoming: Array<{ at: string, local: string, note: string | null, skipReason: RunReason | null }> } | null, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type SetEnabledMutationVariables = Exact<{
  id: string | number;
  enabled: boolean;
  until?: string | null | undefined;
  note?: string | null | undefined;
}>;


export type SetEnabledMutation = { setEnabled: { activity: { revision: number, id: string, key: string | null, name: string | null, nodePath: string, scheduleDescription: string, timeZone: string, enabled: boolean, disabledReason: DisabledReason | null, disabledUntil: string | null, nextRunAt: string | null, upcoming: Array<{ at: string, local: string, note: string | null, skipReason: RunReason | null }> } | null, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type DeleteMutationVariables = Exact<{
  id: string | number;
}>;


export type DeleteMutation = { deleteScheduledActivity: { activity: { deletedAt: string | null, id: string, key: string | null, name: string | null } | null, confirmation: { id: string, operation: ConfirmedOperation, status: ConfirmationStatus, expiresAt: string } | null, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type RunNowMutationVariables = Exact<{
  id: string | number;
  input?: unknown;
  idempotencyKey?: string | null | undefined;
}>;


export type RunNowMutation = { runNow: { deduplicated: boolean, run: { id: string, status: RunStatus, reason: RunReason | null, message: string | null, cause: RunCause, scheduledAt: string, finishedAt: string | null } | null, confirmation: { id: string, operation: ConfirmedOperation, status: ConfirmationStatus, expiresAt: string } | null, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type ActivitiesQueryVariables = Exact<{
  filter?: ScheduledActivityFilter | null | undefined;
  first?: number | null | undefined;
  after?: string | null | undefined;
}>;


export type ActivitiesQuery = { scheduledActivities: { nodes: Array<{ id: string, key: string | null, name: string | null, nodePath: string, scheduleDescription: string, timeZone: string, enabled: boolean, disabledReason: DisabledReason | null, disabledUntil: string | null, nextRunAt: string | null, lastRun: { id: string, status: RunStatus, scheduledAt: string } | null }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type ActivityQueryVariables = Exact<{
  id: string | number;
}>;


export type ActivityQuery = { scheduledActivity: { revision: number, disabledNote: string | null, definition: unknown, id: string, key: string | null, name: string | null, nodePath: string, scheduleDescription: string, timeZone: string, enabled: boolean, disabledReason: DisabledReason | null, disabledUntil: string | null, nextRunAt: string | null, openAlerts: Array<{ kind: AlertKind, message: string }>, upcoming: Array<{ at: string, local: string, note: string | null, skipReason: RunReason | null }>, lastRun: { id: string, status: RunStatus, reason: RunReason | null, message: string | null, cause: RunCause, scheduledAt: string, finishedAt: string | null } | null } | null };

export type RunsQueryVariables = Exact<{
  filter?: RunFilter | null | undefined;
  first?: number | null | undefined;
  after?: string | null | undefined;
}>;


export type RunsQuery = { runs: { nodes: Array<{ id: string, status: RunStatus, reason: RunReason | null, message: string | null, cause: RunCause, scheduledAt: string, finishedAt: string | null, activity: { id: string, key: string | null, name: string | null } }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type RunQueryVariables = Exact<{
  id: string | number;
  logAfter?: number | null | undefined;
  logLast?: number | null | undefined;
  childrenAfter?: string | null | undefined;
}>;


export type RunQuery = { run: { stepId: string | null, startedAt: string | null, attempt: number, nextAttemptAt: string | null, waitsUntil: string | null, input: unknown, output: unknown, progress: unknown, id: string, status: RunStatus, reason: RunReason | null, message: string | null, cause: RunCause, scheduledAt: string, finishedAt: string | null, activity: { id: string, key: string | null, name: string | null }, retryOf: { id: string } | null, retriedBy: { id: string } | null, error: { type: string, message: string } | null, children: { nodes: Array<{ id: string, stepId: string | null, status: RunStatus, message: string | null }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } }, log: Array<{ text: string, offset: number }> } | null };

export type ExplainQueryVariables = Exact<{
  id: string | number;
  at: string;
}>;


export type ExplainQuery = { explain: { verdict: Verdict, message: string, run: { id: string, status: RunStatus, reason: RunReason | null, message: string | null, cause: RunCause, scheduledAt: string, finishedAt: string | null } | null } | null };

export type ConfirmationQueryVariables = Exact<{
  id: string | number;
}>;


export type ConfirmationQuery = { confirmation: { id: string, operation: ConfirmedOperation, status: ConfirmationStatus, expiresAt: string, run: { id: string, status: RunStatus, reason: RunReason | null, message: string | null, cause: RunCause, scheduledAt: string, finishedAt: string | null } | null } | null };

export type RetryMutationVariables = Exact<{
  id: string | number;
}>;


export type RetryMutation = { retryRun: { deduplicated: boolean, run: { id: string, status: RunStatus, reason: RunReason | null, message: string | null, cause: RunCause, scheduledAt: string, finishedAt: string | null } | null, confirmation: { id: string, operation: ConfirmedOperation, status: ConfirmationStatus, expiresAt: string } | null, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type AlertsQueryVariables = Exact<{
  open?: boolean | null | undefined;
  scheduledActivityId?: string | number | null | undefined;
  first?: number | null | undefined;
  after?: string | null | undefined;
}>;


export type AlertsQuery = { alerts: { nodes: Array<{ kind: AlertKind, message: string, openedAt: string, resolvedAt: string | null, activity: { id: string, key: string | null, name: string | null }, run: { id: string } | null }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export class TypedDocumentString<TResult, TVariables>
  extends String
  implements DocumentTypeDecoration<TResult, TVariables>
{
  __apiType?: NonNullable<DocumentTypeDecoration<TResult, TVariables>['__apiType']>;
  private value: string;
  public __meta__?: Record<string, any> | undefined;

  constructor(value: string, __meta__?: Record<string, any> | undefined) {
    super(value);
    this.value = value;
    this.__meta__ = __meta__;
  }

  override toString(): string & DocumentTypeDecoration<TResult, TVariables> {
    return this.value;
  }
}
export const ActivityBriefFragmentDoc = new TypedDocumentString(`
    fragment ActivityBrief on ScheduledActivity {
  id
  key
  name
}
    `, {"fragmentName":"ActivityBrief"}) as unknown as TypedDocumentString<ActivityBriefFragment, unknown>;
export const ActivityLineFragmentDoc = new TypedDocumentString(`
    fragment ActivityLine on ScheduledActivity {
  id
  key
  name
  nodePath
  scheduleDescription
  timeZone
  enabled
  disabledReason
  disabledUntil
  nextRunAt
}
    `, {"fragmentName":"ActivityLine"}) as unknown as TypedDocumentString<ActivityLineFragment, unknown>;
export const OccurrenceLineFragmentDoc = new TypedDocumentString(`
    fragment OccurrenceLine on Occurrence {
  at
  local
  note
  skipReason
}
    `, {"fragmentName":"OccurrenceLine"}) as unknown as TypedDocumentString<OccurrenceLineFragment, unknown>;
export const RefusalFragmentDoc = new TypedDocumentString(`
    fragment Refusal on UserError {
  code
  field
  message
}
    `, {"fragmentName":"Refusal"}) as unknown as TypedDocumentString<RefusalFragment, unknown>;
export const SavedFragmentDoc = new TypedDocumentString(`
    fragment Saved on ScheduledActivityPayload {
  activity: scheduledActivity {
    ...ActivityLine
    revision
    upcoming(count: 3) {
      ...OccurrenceLine
    }
  }
  userErrors {
    ...Refusal
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}
fragment ActivityLine on ScheduledActivity {
  id
  key
  name
  nodePath
  scheduleDescription
  timeZone
  enabled
  disabledReason
  disabledUntil
  nextRunAt
}
fragment OccurrenceLine on Occurrence {
  at
  local
  note
  skipReason
}`, {"fragmentName":"Saved"}) as unknown as TypedDocumentString<SavedFragment, unknown>;
export const RunBriefFragmentDoc = new TypedDocumentString(`
    fragment RunBrief on Run {
  id
  status
  reason
  message
  cause
  scheduledAt
  finishedAt
}
    `, {"fragmentName":"RunBrief"}) as unknown as TypedDocumentString<RunBriefFragment, unknown>;
export const AskedFragmentDoc = new TypedDocumentString(`
    fragment Asked on Confirmation {
  id
  operation
  status
  expiresAt
}
    `, {"fragmentName":"Asked"}) as unknown as TypedDocumentString<AskedFragment, unknown>;
export const StartedFragmentDoc = new TypedDocumentString(`
    fragment Started on RunPayload {
  run {
    ...RunBrief
  }
  deduplicated
  confirmation {
    ...Asked
  }
  userErrors {
    ...Refusal
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}
fragment RunBrief on Run {
  id
  status
  reason
  message
  cause
  scheduledAt
  finishedAt
}
fragment Asked on Confirmation {
  id
  operation
  status
  expiresAt
}`, {"fragmentName":"Started"}) as unknown as TypedDocumentString<StartedFragment, unknown>;
export const MoreFragmentDoc = new TypedDocumentString(`
    fragment More on PageInfo {
  hasNextPage
  endCursor
}
    `, {"fragmentName":"More"}) as unknown as TypedDocumentString<MoreFragment, unknown>;
export const CatalogDocument = new TypedDocumentString(`
    query Catalog {
  now: serverTime
  actions {
    code
    description
    deprecated
    inputSchema
  }
  workflows {
    code
    name
  }
  endpoints {
    code
    enabled
    price
  }
  calendars {
    code
    name
  }
  projectNodes {
    path
    name
    state
  }
}
    `) as unknown as TypedDocumentString<CatalogQuery, CatalogQueryVariables>;
export const PreviewDocument = new TypedDocumentString(`
    query Preview($input: PreviewScheduleInput!) {
  now: serverTime
  previewSchedule(input: $input) {
    description
    occurrences {
      ...OccurrenceLine
    }
    userErrors {
      ...Refusal
    }
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}
fragment OccurrenceLine on Occurrence {
  at
  local
  note
  skipReason
}`) as unknown as TypedDocumentString<PreviewQuery, PreviewQueryVariables>;
export const CreateDocument = new TypedDocumentString(`
    mutation Create($input: CreateScheduledActivityInput!) {
  createScheduledActivity(input: $input) {
    ...Saved
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}
fragment ActivityLine on ScheduledActivity {
  id
  key
  name
  nodePath
  scheduleDescription
  timeZone
  enabled
  disabledReason
  disabledUntil
  nextRunAt
}
fragment OccurrenceLine on Occurrence {
  at
  local
  note
  skipReason
}
fragment Saved on ScheduledActivityPayload {
  activity: scheduledActivity {
    ...ActivityLine
    revision
    upcoming(count: 3) {
      ...OccurrenceLine
    }
  }
  userErrors {
    ...Refusal
  }
}`) as unknown as TypedDocumentString<CreateMutation, CreateMutationVariables>;
export const UpdateDocument = new TypedDocumentString(`
    mutation Update($id: ID!, $input: UpdateScheduledActivityInput!) {
  updateScheduledActivity(id: $id, input: $input) {
    ...Saved
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}
fragment ActivityLine on ScheduledActivity {
  id
  key
  name
  nodePath
  scheduleDescription
  timeZone
  enabled
  disabledReason
  disabledUntil
  nextRunAt
}
fragment OccurrenceLine on Occurrence {
  at
  local
  note
  skipReason
}
fragment Saved on ScheduledActivityPayload {
  activity: scheduledActivity {
    ...ActivityLine
    revision
    upcoming(count: 3) {
      ...OccurrenceLine
    }
  }
  userErrors {
    ...Refusal
  }
}`) as unknown as TypedDocumentString<UpdateMutation, UpdateMutationVariables>;
export const SetEnabledDocument = new TypedDocumentString(`
    mutation SetEnabled($id: ID!, $enabled: Boolean!, $until: DateTime, $note: String) {
  setEnabled(id: $id, enabled: $enabled, until: $until, note: $note) {
    ...Saved
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}
fragment ActivityLine on ScheduledActivity {
  id
  key
  name
  nodePath
  scheduleDescription
  timeZone
  enabled
  disabledReason
  disabledUntil
  nextRunAt
}
fragment OccurrenceLine on Occurrence {
  at
  local
  note
  skipReason
}
fragment Saved on ScheduledActivityPayload {
  activity: scheduledActivity {
    ...ActivityLine
    revision
    upcoming(count: 3) {
      ...OccurrenceLine
    }
  }
  userErrors {
    ...Refusal
  }
}`) as unknown as TypedDocumentString<SetEnabledMutation, SetEnabledMutationVariables>;
export const DeleteDocument = new TypedDocumentString(`
    mutation Delete($id: ID!) {
  deleteScheduledActivity(id: $id) {
    activity: scheduledActivity {
      ...ActivityBrief
      deletedAt
    }
    confirmation {
      ...Asked
    }
    userErrors {
      ...Refusal
    }
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}
fragment ActivityBrief on ScheduledActivity {
  id
  key
  name
}
fragment Asked on Confirmation {
  id
  operation
  status
  expiresAt
}`) as unknown as TypedDocumentString<DeleteMutation, DeleteMutationVariables>;
export const RunNowDocument = new TypedDocumentString(`
    mutation RunNow($id: ID!, $input: JSON, $idempotencyKey: String) {
  runNow(id: $id, input: $input, idempotencyKey: $idempotencyKey) {
    ...Started
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}
fragment RunBrief on Run {
  id
  status
  reason
  message
  cause
  scheduledAt
  finishedAt
}
fragment Asked on Confirmation {
  id
  operation
  status
  expiresAt
}
fragment Started on RunPayload {
  run {
    ...RunBrief
  }
  deduplicated
  confirmation {
    ...Asked
  }
  userErrors {
    ...Refusal
  }
}`) as unknown as TypedDocumentString<RunNowMutation, RunNowMutationVariables>;
export const ActivitiesDocument = new TypedDocumentString(`
    query Activities($filter: ScheduledActivityFilter, $first: Int, $after: String) {
  scheduledActivities(filter: $filter, first: $first, after: $after) {
    nodes {
      ...ActivityLine
      lastRun {
        id
        status
        scheduledAt
      }
    }
    pageInfo {
      ...More
    }
  }
}
    fragment ActivityLine on ScheduledActivity {
  id
  key
  name
  nodePath
  scheduleDescription
  timeZone
  enabled
  disabledReason
  disabledUntil
  nextRunAt
}
fragment More on PageInfo {
  hasNextPage
  endCursor
}`) as unknown as TypedDocumentString<ActivitiesQuery, ActivitiesQueryVariables>;
export const ActivityDocument = new TypedDocumentString(`
    query Activity($id: ID!) {
  scheduledActivity(id: $id) {
    ...ActivityLine
    revision
    disabledNote
    definition
    openAlerts {
      kind
      message
    }
    upcoming(count: 5) {
      ...OccurrenceLine
    }
    lastRun {
      ...RunBrief
    }
  }
}
    fragment RunBrief on Run {
  id
  status
  reason
  message
  cause
  scheduledAt
  finishedAt
}
fragment ActivityLine on ScheduledActivity {
  id
  key
  name
  nodePath
  scheduleDescription
  timeZone
  enabled
  disabledReason
  disabledUntil
  nextRunAt
}
fragment OccurrenceLine on Occurrence {
  at
  local
  note
  skipReason
}`) as unknown as TypedDocumentString<ActivityQuery, ActivityQueryVariables>;
export const RunsDocument = new TypedDocumentString(`
    query Runs($filter: RunFilter, $first: Int, $after: String) {
  runs(filter: $filter, first: $first, after: $after) {
    nodes {
      ...RunBrief
      activity {
        ...ActivityBrief
      }
    }
    pageInfo {
      ...More
    }
  }
}
    fragment RunBrief on Run {
  id
  status
  reason
  message
  cause
  scheduledAt
  finishedAt
}
fragment ActivityBrief on ScheduledActivity {
  id
  key
  name
}
fragment More on PageInfo {
  hasNextPage
  endCursor
}`) as unknown as TypedDocumentString<RunsQuery, RunsQueryVariables>;
export const RunDocument = new TypedDocumentString(`
    query Run($id: ID!, $logAfter: Float, $logLast: Int, $childrenAfter: String) {
  run(id: $id) {
    ...RunBrief
    activity {
      ...ActivityBrief
    }
    stepId
    startedAt
    attempt
    nextAttemptAt
    waitsUntil
    retryOf {
      id
    }
    retriedBy {
      id
    }
    error {
      type
      message
    }
    input
    output
    progress
    children(first: 20, after: $childrenAfter) {
      nodes {
        id
        stepId
        status
        message
      }
      pageInfo {
        ...More
      }
    }
    log(after: $logAfter, last: $logLast) {
      text
      offset
    }
  }
}
    fragment RunBrief on Run {
  id
  status
  reason
  message
  cause
  scheduledAt
  finishedAt
}
fragment ActivityBrief on ScheduledActivity {
  id
  key
  name
}
fragment More on PageInfo {
  hasNextPage
  endCursor
}`) as unknown as TypedDocumentString<RunQuery, RunQueryVariables>;
export const ExplainDocument = new TypedDocumentString(`
    query Explain($id: ID!, $at: DateTime!) {
  explain(id: $id, at: $at) {
    verdict
    message
    run {
      ...RunBrief
    }
  }
}
    fragment RunBrief on Run {
  id
  status
  reason
  message
  cause
  scheduledAt
  finishedAt
}`) as unknown as TypedDocumentString<ExplainQuery, ExplainQueryVariables>;
export const ConfirmationDocument = new TypedDocumentString(`
    query Confirmation($id: ID!) {
  confirmation(id: $id) {
    ...Asked
    run {
      ...RunBrief
    }
  }
}
    fragment RunBrief on Run {
  id
  status
  reason
  message
  cause
  scheduledAt
  finishedAt
}
fragment Asked on Confirmation {
  id
  operation
  status
  expiresAt
}`) as unknown as TypedDocumentString<ConfirmationQuery, ConfirmationQueryVariables>;
export const RetryDocument = new TypedDocumentString(`
    mutation Retry($id: ID!) {
  retryRun(id: $id) {
    ...Started
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}
fragment RunBrief on Run {
  id
  status
  reason
  message
  cause
  scheduledAt
  finishedAt
}
fragment Asked on Confirmation {
  id
  operation
  status
  expiresAt
}
fragment Started on RunPayload {
  run {
    ...RunBrief
  }
  deduplicated
  confirmation {
    ...Asked
  }
  userErrors {
    ...Refusal
  }
}`) as unknown as TypedDocumentString<RetryMutation, RetryMutationVariables>;
export const AlertsDocument = new TypedDocumentString(`
    query Alerts($open: Boolean = true, $scheduledActivityId: ID, $first: Int, $after: String) {
  alerts(
    open: $open
    scheduledActivityId: $scheduledActivityId
    first: $first
    after: $after
  ) {
    nodes {
      kind
      message
      openedAt
      resolvedAt
      activity {
        ...ActivityBrief
      }
      run {
        id
      }
    }
    pageInfo {
      ...More
    }
  }
}
    fragment ActivityBrief on ScheduledActivity {
  id
  key
  name
}
fragment More on PageInfo {
  hasNextPage
  endCursor
}`) as unknown as TypedDocumentString<AlertsQuery, AlertsQueryVariables>;