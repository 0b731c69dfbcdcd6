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

/** What carries an action out. */
export type ActionKind =
  /** A program that the server's config module names. */
  | 'COMMAND'
  /** A function of the server's config module. */
  | 'HANDLER'
  /** A worker that claims its runs. */
  | 'REMOTE';

/** What an action needs from somebody who attends it. Such an action is never scheduled. */
export type ActionRequirement =
  /** Somebody must be able to stop it. */
  | 'CANCELLATION'
  /** Somebody must confirm it. */
  | 'CONFIRMATION'
  /** Somebody must follow its progress. */
  | 'PROGRESS';

/** A change of an activity's definition or state. */
export type ActivityEventType =
  /** One of its alerts has opened. */
  | 'ALERT_OPENED'
  /** One of its alerts has resolved. */
  | 'ALERT_RESOLVED'
  /** It was created. */
  | 'CREATED'
  /** It was deleted. */
  | 'DELETED'
  /** It was disabled, by somebody or by itself. */
  | 'DISABLED'
  /** It was enabled. */
  | 'ENABLED'
  /** Its `nextRunAt` or `lastRun` has changed. */
  | 'RAN'
  /** It was edited. */
  | 'UPDATED';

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

/** What an apply did to one activity, or to one entry of the catalog. */
export type AppliedChangeKind =
  /** Its key or code was new. */
  | 'CREATED'
  /** It was pruned. */
  | 'DELETED'
  /** It was already as listed. */
  | 'UNCHANGED'
  /** Its definition or its enabled state differed. */
  | 'UPDATED';

/** The activities that should exist, and the entries of the catalog that they need. */
export type ApplyScheduledActivitiesInput = {
  /** Each needs a key. */
  activities: Array<CreateScheduledActivityInput>;
  /** For admins. Each replaces the stored one. */
  calendars?: Array<SaveCalendarInput> | null | undefined;
  /** Reports the changes, and makes none. */
  dryRun?: boolean | null | undefined;
  /** For admins. Each replaces the stored one, but an absent `enabled` or `routingKey` is kept. */
  endpoints?: Array<SaveEndpointInput> | null | undefined;
  /** For admins. Each replaces the stored one, but an absent `state` is kept. */
  nodes?: Array<SaveProjectNodeInput> | null | undefined;
  /** Prunes no keys but these, 1,000 at most. It is for a list that is applied in parts. */
  pruneKeys?: Array<string> | null | undefined;
  /** Deletes the keyed activities of exactly this node that the list leaves out, among those of its own sets. */
  pruneNodePath?: string | null | undefined;
  /** Deletes the keyed activities of the list's sets that it leaves out, in every node. */
  pruneSet?: boolean | null | undefined;
  /** Marks these activities as one set, such as a repository's. Pruning then deletes only that set's. */
  set?: string | null | undefined;
  /** For admins. Each that differs from its latest version is published. An absent `schedule` is kept. */
  workflows?: Array<PublishWorkflowInput> | null | undefined;
};

/** A wait for a person to approve or deny. */
export type ApprovalInput = {
  /** Whose members may answer. Admins always may. */
  groups?: Array<string> | null | undefined;
  /** After this long the step ends TIMED_OUT. */
  timeout: string;
  /** What is asked, and all that an approver sees of the run. It may hold templates. */
  title: string;
};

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

/** The lists of an apply, besides its activities. */
export type CatalogList =
  /** Calendars. */
  | 'CALENDARS'
  /** Endpoints. */
  | 'ENDPOINTS'
  /** Projects, environments and assets. */
  | 'NODES'
  /** Workflows. */
  | 'WORKFLOWS';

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

/** How alerts and notify rules are worded for an endpoint. */
export type EndpointFormat =
  /** A mail to the addresses of a mailto: URL. */
  | 'EMAIL'
  /** An event of PagerDuty's Events API v2. It needs a `routingKey`. */
  | 'PAGERDUTY'
  /** An incoming webhook's `{text}`, which Mattermost and others take too. */
  | 'SLACK'
  /** A signed `{type, timestamp, data}`. */
  | 'STANDARD';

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

/** The result of one attempt. */
export type FinishRunInput = {
  /** The lease that `claimRuns` gave. */
  lease: string;
  /** How the attempt ended. */
  result: RunResultInput;
};

/** A repository that a project's changes can name. */
export type GitRemoteInput = {
  /** What `gitRemote` calls it. */
  name: string;
  /** An https, ssh or file URL. Credentials in it are never read back. */
  url: string;
};

/** The scheduled activity that comes with a workflow. */
export type InlineScheduleInput = {
  /** The workflow's input. */
  input?: unknown;
  /** /projects/default when absent. */
  nodePath?: string | null | undefined;
  /** When it fires. */
  schedule: ScheduleSpec;
  /** An IANA name. UTC by default. */
  timeZone?: string | null | undefined;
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

/** A stretch of time. */
export type PeriodInput = {
  /** Its first instant. */
  from: string;
  /** Its end, which is no longer inside it. */
  to: string;
};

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

/** A trigger event. With the same publisher, project, source and id, it is the same event. */
export type PublishEventInput = {
  /** Its data, which `match` and templates read. */
  payload?: unknown;
  /** The project whose activities it can fire. */
  projectCode: string;
  /** Where it came from. */
  source: string;
  /** Your own id for it, so that sending it again starts nothing twice. */
  sourceEventId: string;
  /** What it is. */
  type?: string | null | undefined;
};

/** The next version of a workflow. */
export type PublishWorkflowInput = {
  /** What targets call it. */
  code: string;
  /** Whose members may schedule it; * is everyone. */
  groups?: Array<string> | null | undefined;
  /** A JSON Schema that its input must fit. */
  inputSchema?: unknown;
  /** What people call it. */
  name?: string | null | undefined;
  /** The workflow's own scheduled activity. Absent keeps it; null deletes it. */
  schedule?: InlineScheduleInput | null | undefined;
  /** 200 at most, with no cycle. */
  steps: Array<WorkflowStepInput>;
};

/** An action that remote workers carry out. */
export type RegisterActionInput = {
  /** What targets and workers call it. */
  code: string;
  /** True stops it from being scheduled or fired. */
  deprecated?: boolean | null | undefined;
  /** What it does. */
  description?: string | null | undefined;
  /** Whose members may schedule it; * is everyone. Admins only by default. */
  groups?: Array<string> | null | undefined;
  /** A JSON Schema. */
  inputSchema?: unknown;
  /** With any of these, it cannot be scheduled. */
  requires?: Array<ActionRequirement> | null | undefined;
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

/** Fields combine with AND. An absent, null or empty field does not restrict. */
export type RunEventFilter = {
  /** Also the events of workflow steps and fanned-out inputs. */
  includeChildren?: boolean | null | undefined;
  /** Only this run, which may be a child run. */
  runId?: string | number | null | undefined;
  /** Only this activity's runs. */
  scheduledActivityId?: string | number | null | undefined;
  /** Only events of these types. */
  types?: Array<RunEventType> | null | undefined;
  /** This node and everything below it. */
  underNodePath?: string | null | undefined;
};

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

/** An attempt that failed. */
export type RunFailureInput = {
  /** What went wrong, for people. */
  message: string;
  /** False ends the run, whatever its retry policy. */
  retryable?: boolean | null | undefined;
  /** The error's name, which `nonRetryableErrorTypes` can list. */
  type?: string | null | undefined;
};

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

/** How an attempt ended. Give exactly one field. */
export type RunResultInput =
  {   /** True: the worker stopped, as it was asked to. */
  cancelled: boolean; failed?: never; succeeded?: never; }
  |  { cancelled?: never;   /** The work failed. */
  failed: RunFailureInput; succeeded?: never; }
  |  { cancelled?: never; failed?: never;   /** The work is done. */
  succeeded: RunSuccessInput; };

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

/** An attempt that succeeded. */
export type RunSuccessInput = {
  /** Becomes the run's `output`. */
  output?: unknown;
};

/** A calendar. An absent field keeps the stored value, and null resets it to its default. */
export type SaveCalendarInput = {
  /** What activities call it. */
  code: string;
  /** Each minute that one of these expressions matches. */
  crons?: Array<string> | null | undefined;
  /** Whole days, as YYYY-MM-DD. */
  dates?: Array<string> | null | undefined;
  /** The text of an iCalendar file: each of its events. A file for `punctual apply` may give its path. */
  ics?: string | null | undefined;
  /** Its code by default. */
  name?: string | null | undefined;
  /** Stretches between two instants. */
  periods?: Array<PeriodInput> | null | undefined;
  /** An IANA name. UTC by default. */
  timeZone?: string | null | undefined;
};

/** An endpoint. An absent field keeps the stored value, and null resets it to its default. */
export type SaveEndpointInput = {
  /** What targets call it. */
  code: string;
  /** True by default. */
  enabled?: boolean | null | undefined;
  /** The event names that it accepts. Empty: any. */
  events?: Array<string> | null | undefined;
  /** How alerts and notify rules are worded for it. STANDARD by default; EMAIL takes a mailto: URL. */
  format?: EndpointFormat | null | undefined;
  /** Whose members may send to it; * is everyone. */
  groups?: Array<string> | null | undefined;
  /** Sent with each request. Values read back as null, and null keeps the stored value. */
  headers?: unknown;
  /** Credits taken from the owner's wallet for each delivered occurrence. */
  price?: number | null | undefined;
  /** The most attempts to send it in any minute. Further ones wait. */
  ratePerMinute?: number | null | undefined;
  /** Makes a new secret. The old one signs too, for one more day. */
  rotateSecret?: boolean | null | undefined;
  /** PagerDuty's integration key. It is never read back. */
  routingKey?: string | null | undefined;
  /** An http, https or mailto URL. A new endpoint needs one. */
  url?: string | null | undefined;
};

/** A node. An absent field keeps the stored value, and null resets it to its default. */
export type SaveProjectNodeInput = {
  /** Codes of the endpoints that hear of alerts here and below. */
  alertTo?: Array<string> | null | undefined;
  /** On projects only. */
  gitRemotes?: Array<GitRemoteInput> | null | undefined;
  /** Whose members may schedule here and below; * is everyone. */
  groups?: Array<string> | null | undefined;
  /** The most runs that may wait here and below. Further ones are rejected. */
  maxQueued?: number | null | undefined;
  /** The most runs that may be under way here and below. Further ones wait. */
  maxRunning?: number | null | undefined;
  /** Its code by default. */
  name?: string | null | undefined;
  /** /projects/CODE, then /environments/CODE and /assets/CODE as needed. */
  path: string;
  /** READY by default. */
  state?: NodeState | null | undefined;
};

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

/** The order of a list of activities. */
export type ScheduledActivityOrder =
  /** By name, or by key where there is no name, whatever the letter case. Those with neither come first. */
  | 'NAME'
  /** The latest created first. */
  | 'NEWEST'
  /** The soonest `nextRunAt` first, and those with none last. */
  | 'NEXT_RUN';

/** What a step does. Give exactly one field. */
export type StepTargetInput =
  {   /** Calls an action. */
  actionCall: ActionCallInput; approval?: never; change?: never; notify?: never; outbound?: never; sleep?: never; waitForEvent?: never; }
  |  { actionCall?: never;   /** Asks people, and waits for the first answer. */
  approval: ApprovalInput; change?: never; notify?: never; outbound?: never; sleep?: never; waitForEvent?: never; }
  |  { actionCall?: never; approval?: never;   /** Carries out an action at a git revision. */
  change: ChangeInput; notify?: never; outbound?: never; sleep?: never; waitForEvent?: never; }
  |  { actionCall?: never; approval?: never; change?: never;   /** Stores and pushes a notification. */
  notify: NotifyInput; outbound?: never; sleep?: never; waitForEvent?: never; }
  |  { actionCall?: never; approval?: never; change?: never; notify?: never;   /** Sends a signed HTTP request. */
  outbound: OutboundInput; sleep?: never; waitForEvent?: never; }
  |  { actionCall?: never; approval?: never; change?: never; notify?: never; outbound?: never;   /** Waits this long, and holds no slot meanwhile. */
  sleep: string; waitForEvent?: never; }
  |  { actionCall?: never; approval?: never; change?: never; notify?: never; outbound?: never; sleep?: never;   /** Succeeds with the payload of the first matching event since the workflow's run began. */
  waitForEvent: WaitForEventInput; };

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

/** What became of a trigger event. */
export type TriggerEventStatus =
  /** It matched, and at least one of its runs has left the queue, or it ended a wait. */
  | 'ACCEPTED'
  /** Nothing matched. */
  | 'IGNORED'
  /** Stored and not yet matched, or all its runs still wait. */
  | 'QUEUED';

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

/** A wait for a trigger event of the activity's project. */
export type WaitForEventInput = {
  /** As in `onEvent`, and it may hold templates. */
  match?: unknown;
  /** The event's source, exactly. */
  source: string;
  /** After this long the step ends TIMED_OUT. */
  timeout: string;
  /** The event's type, exactly. Absent: any. */
  type?: string | null | undefined;
};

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

/** One step of a workflow. */
export type WorkflowStepInput = {
  /** Its failure does not fail the workflow. */
  continueOnFailure?: boolean | null | undefined;
  /** Its own retries, timeouts and cancelling. */
  execution?: ExecutionOptionsInput | null | undefined;
  /** Unique in the workflow. Templates read its output as `steps.ID.output`. */
  id: string;
  /** A CEL expression over `input` and `steps`. When it is false the step is skipped. */
  if?: string | null | undefined;
  /** Absent: the step before it. Empty: it starts at once. */
  needs?: Array<string> | null | undefined;
  /** What it does. */
  target: StepTargetInput;
};

export type RefusalFragment = { code: UserErrorCode, field: Array<string> | null, message: string };

export type ActivitySummaryFragment = { id: string, key: string | null, name: string | null, nodePath: string, revision: number, activityType: ActivityType, action: string | null, workflowCode: string | null, scheduleKind: ScheduleKind, scheduleDescription: string, timeZone: string, enabled: boolean, disabledReason: DisabledReason | null, disabledUntil: string | null, nextRunAt: string | null, runCount: number, lastRun: { id: string, status: RunStatus, scheduledAt: string } | null };

export type RunSummaryFragment = { id: string, cause: RunCause, status: RunStatus, reason: RunReason | null, message: string | null, scheduledAt: string, occurrenceCount: number, startedAt: string | null, finishedAt: string | null, attempt: number, progress: unknown, output: unknown, error: { type: string, message: string } | null };

export type ActivityOutcomeFragment = { scheduledActivity: { id: string, key: string | null, name: string | null, nodePath: string, revision: number, activityType: ActivityType, action: string | null, workflowCode: string | null, scheduleKind: ScheduleKind, scheduleDescription: string, timeZone: string, enabled: boolean, disabledReason: DisabledReason | null, disabledUntil: string | null, nextRunAt: string | null, runCount: number, lastRun: { id: string, status: RunStatus, scheduledAt: string } | null } | null, confirmation: { id: string, expiresAt: string } | null, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> };

export type RunOutcomeFragment = { deduplicated: boolean, run: { id: string, cause: RunCause, status: RunStatus, reason: RunReason | null, message: string | null, scheduledAt: string, occurrenceCount: number, startedAt: string | null, finishedAt: string | null, attempt: number, progress: unknown, output: unknown, error: { type: string, message: string } | null } | null, confirmation: { id: string, expiresAt: string } | null, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> };

export type BulkOutcomeFragment = { count: number, refused: number, message: string | null, cursor: string | null, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> };

export type EventCursorQueryVariables = Exact<{ [key: string]: never; }>;


export type EventCursorQuery = { eventCursor: string };

export type ServerTimeQueryVariables = Exact<{ [key: string]: never; }>;


export type ServerTimeQuery = { serverTime: string };

export type ActivityQueryVariables = Exact<{
  id: string | number;
}>;


export type ActivityQuery = { scheduledActivity: { definition: unknown, id: string, key: string | null, name: string | null, nodePath: string, revision: number, activityType: ActivityType, action: string | null, workflowCode: string | null, scheduleKind: ScheduleKind, scheduleDescription: string, timeZone: string, enabled: boolean, disabledReason: DisabledReason | null, disabledUntil: string | null, nextRunAt: string | null, runCount: number, lastRun: { id: string, status: RunStatus, scheduledAt: string } | null } | null };

export type ActivitiesQueryVariables = Exact<{
  filter?: ScheduledActivityFilter | null | undefined;
  orderBy?: ScheduledActivityOrder | null | undefined;
  first?: number | null | undefined;
  after?: string | null | undefined;
}>;


export type ActivitiesQuery = { scheduledActivities: { eventCursor: string, nodes: Array<{ id: string, key: string | null, name: string | null, nodePath: string, revision: number, activityType: ActivityType, action: string | null, workflowCode: string | null, scheduleKind: ScheduleKind, scheduleDescription: string, timeZone: string, enabled: boolean, disabledReason: DisabledReason | null, disabledUntil: string | null, nextRunAt: string | null, runCount: number, lastRun: { id: string, status: RunStatus, scheduledAt: string } | null }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type RunQueryVariables = Exact<{
  id: string | number;
}>;


export type RunQuery = { run: { input: unknown, id: string, cause: RunCause, status: RunStatus, reason: RunReason | null, message: string | null, scheduledAt: string, occurrenceCount: number, startedAt: string | null, finishedAt: string | null, attempt: number, progress: unknown, output: unknown, retryOf: { id: string } | null, retriedBy: { id: string } | null, activity: { id: string, key: string | null, name: string | null }, error: { type: string, message: string } | null } | null };

export type RunsQueryVariables = Exact<{
  filter?: RunFilter | null | undefined;
  first?: number | null | undefined;
  after?: string | null | undefined;
}>;


export type RunsQuery = { runs: { eventCursor: string, nodes: Array<{ id: string, cause: RunCause, status: RunStatus, reason: RunReason | null, message: string | null, scheduledAt: string, occurrenceCount: number, startedAt: string | null, finishedAt: string | null, attempt: number, progress: unknown, output: unknown, activity: { id: string, key: string | null, name: string | null }, error: { type: string, message: string } | null }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type ExplainQueryVariables = Exact<{
  id: string | number;
  at: string;
}>;


export type ExplainQuery = { explain: { verdict: Verdict, message: string, run: { id: string, cause: RunCause, status: RunStatus, reason: RunReason | null, message: string | null, scheduledAt: string, occurrenceCount: number, startedAt: string | null, finishedAt: string | null, attempt: number, progress: unknown, output: unknown, error: { type: string, message: string } | null } | null } | null };

export type PreviewScheduleQueryVariables = Exact<{
  input: PreviewScheduleInput;
}>;


export type PreviewScheduleQuery = { previewSchedule: { description: string | null, occurrences: Array<{ at: string, local: string, skipReason: RunReason | null, deferredUntil: string | null, shiftedFrom: string | null, note: string | null }>, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type CreateActivityMutationVariables = Exact<{
  input: CreateScheduledActivityInput;
}>;


export type CreateActivityMutation = { createScheduledActivity: { scheduledActivity: { id: string, key: string | null, name: string | null, nodePath: string, revision: number, activityType: ActivityType, action: string | null, workflowCode: string | null, scheduleKind: ScheduleKind, scheduleDescription: string, timeZone: string, enabled: boolean, disabledReason: DisabledReason | null, disabledUntil: string | null, nextRunAt: string | null, runCount: number, lastRun: { id: string, status: RunStatus, scheduledAt: string } | null } | null, confirmation: { id: string, expiresAt: string } | null, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type UpdateActivityMutationVariables = Exact<{
  id: string | number;
  input: UpdateScheduledActivityInput;
}>;


export type UpdateActivityMutation = { updateScheduledActivity: { scheduledActivity: { id: string, key: string | null, name: string | null, nodePath: string, revision: number, activityType: ActivityType, action: string | null, workflowCode: string | null, scheduleKind: ScheduleKind, scheduleDescription: string, timeZone: string, enabled: boolean, disabledReason: DisabledReason | null, disabledUntil: string | null, nextRunAt: string | null, runCount: number, lastRun: { id: string, status: RunStatus, scheduledAt: string } | null } | null, confirmation: { id: string, expiresAt: string } | null, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type DeleteActivityMutationVariables = Exact<{
  id: string | number;
}>;


export type DeleteActivityMutation = { deleteScheduledActivity: { scheduledActivity: { id: string, key: string | null, name: string | null, nodePath: string, revision: number, activityType: ActivityType, action: string | null, workflowCode: string | null, scheduleKind: ScheduleKind, scheduleDescription: string, timeZone: string, enabled: boolean, disabledReason: DisabledReason | null, disabledUntil: string | null, nextRunAt: string | null, runCount: number, lastRun: { id: string, status: RunStatus, scheduledAt: string } | null } | null, confirmation: { id: string, expiresAt: string } | null, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type SetEnabledMutationVariables = Exact<{
  id: string | number;
  enabled: boolean;
  until?: string | null | undefined;
  note?: string | null | undefined;
}>;


export type SetEnabledMutation = { setEnabled: { scheduledActivity: { id: string, key: string | null, name: string | null, nodePath: string, revision: number, activityType: ActivityType, action: string | null, workflowCode: string | null, scheduleKind: ScheduleKind, scheduleDescription: string, timeZone: string, enabled: boolean, disabledReason: DisabledReason | null, disabledUntil: string | null, nextRunAt: string | null, runCount: number, lastRun: { id: string, status: RunStatus, scheduledAt: string } | null } | null, confirmation: { id: string, expiresAt: string } | null, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type ApplyActivitiesMutationVariables = Exact<{
  input: ApplyScheduledActivitiesInput;
}>;


export type ApplyActivitiesMutation = { applyScheduledActivities: { changes: Array<{ nodePath: string, key: string, kind: AppliedChangeKind, fields: Array<string>, id: string | null }>, catalogChanges: Array<{ list: CatalogList, code: string, kind: AppliedChangeKind, fields: Array<string>, warnings: Array<string> }>, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type RunNowMutationVariables = Exact<{
  id: string | number;
  input?: unknown;
  idempotencyKey?: string | null | undefined;
}>;


export type RunNowMutation = { runNow: { deduplicated: boolean, run: { id: string, cause: RunCause, status: RunStatus, reason: RunReason | null, message: string | null, scheduledAt: string, occurrenceCount: number, startedAt: string | null, finishedAt: string | null, attempt: number, progress: unknown, output: unknown, error: { type: string, message: string } | null } | null, confirmation: { id: string, expiresAt: string } | null, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type ApprovalFieldsFragment = { id: string, title: string, groups: Array<string>, requestedAt: string, expiresAt: string };

export type ApprovalsQueryVariables = Exact<{
  first?: number | null | undefined;
  after?: string | null | undefined;
}>;


export type ApprovalsQuery = { approvals: { nodes: Array<{ id: string, title: string, groups: Array<string>, requestedAt: string, expiresAt: string }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type AnswerApprovalMutationVariables = Exact<{
  id: string | number;
  approve: boolean;
  note?: string | null | undefined;
}>;


export type AnswerApprovalMutation = { answerApproval: { approval: { id: string, title: string, groups: Array<string>, requestedAt: string, expiresAt: string } | null, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type CancelRunMutationVariables = Exact<{
  id: string | number;
}>;


export type CancelRunMutation = { cancelRun: { deduplicated: boolean, run: { id: string, cause: RunCause, status: RunStatus, reason: RunReason | null, message: string | null, scheduledAt: string, occurrenceCount: number, startedAt: string | null, finishedAt: string | null, attempt: number, progress: unknown, output: unknown, error: { type: string, message: string } | null } | null, confirmation: { id: string, expiresAt: string } | null, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type RetryRunMutationVariables = Exact<{
  id: string | number;
}>;


export type RetryRunMutation = { retryRun: { deduplicated: boolean, run: { id: string, cause: RunCause, status: RunStatus, reason: RunReason | null, message: string | null, scheduledAt: string, occurrenceCount: number, startedAt: string | null, finishedAt: string | null, attempt: number, progress: unknown, output: unknown, error: { type: string, message: string } | null } | null, confirmation: { id: string, expiresAt: string } | null, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type RetryRunsMutationVariables = Exact<{
  filter: RunFilter;
  after?: string | null | undefined;
  dryRun?: boolean | null | undefined;
}>;


export type RetryRunsMutation = { retryRuns: { count: number, refused: number, message: string | null, cursor: string | null, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type CancelRunsMutationVariables = Exact<{
  filter: RunFilter;
  after?: string | null | undefined;
  dryRun?: boolean | null | undefined;
}>;


export type CancelRunsMutation = { cancelRuns: { count: number, refused: number, message: string | null, cursor: string | null, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type SetEnabledManyMutationVariables = Exact<{
  filter: ScheduledActivityFilter;
  enabled: boolean;
  until?: string | null | undefined;
  note?: string | null | undefined;
  after?: string | null | undefined;
  dryRun?: boolean | null | undefined;
}>;


export type SetEnabledManyMutation = { setEnabledMany: { count: number, refused: number, message: string | null, cursor: string | null, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type BackfillMutationVariables = Exact<{
  id: string | number;
  from: string;
  to: string;
  dryRun?: boolean | null | undefined;
}>;


export type BackfillMutation = { backfill: { queued: number, deduplicated: number, rejected: number, message: string | null, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type PublishEventMutationVariables = Exact<{
  input: PublishEventInput;
}>;


export type PublishEventMutation = { publishEvent: { deduplicated: boolean, triggerEvent: { id: string, status: TriggerEventStatus } | null, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type RegisterActionMutationVariables = Exact<{
  input: RegisterActionInput;
}>;


export type RegisterActionMutation = { registerAction: { action: { code: string, kind: ActionKind } | null, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type ClaimRunsMutationVariables = Exact<{
  actions: Array<string> | string;
  limit: number;
  wait?: string | null | undefined;
}>;


export type ClaimRunsMutation = { claimRuns: { leaseLength: number, claimed: Array<{ lease: string, action: string, input: unknown, context: unknown }>, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type HeartbeatRunMutationVariables = Exact<{
  lease: string;
  progress?: unknown;
  log?: Array<string> | string | null | undefined;
}>;


export type HeartbeatRunMutation = { heartbeatRun: { run: { status: RunStatus } | null, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type FinishRunMutationVariables = Exact<{
  lease: string;
  result: RunResultInput;
}>;


export type FinishRunMutation = { finishRun: { userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type FinishRunsMutationVariables = Exact<{
  results: Array<FinishRunInput> | FinishRunInput;
}>;


export type FinishRunsMutation = { finishRuns: { refused: Array<string>, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type RunEventsSubscriptionVariables = Exact<{
  filter?: RunEventFilter | null | undefined;
  after?: string | null | undefined;
}>;


export type RunEventsSubscription = { runEvents: { cursor: string, type: RunEventType, at: string, runId: string, activityId: string, scheduledAt: string, attempt: number, data: unknown } };

export type ActivityEventsSubscriptionVariables = Exact<{
  filter?: ScheduledActivityFilter | null | undefined;
  after?: string | null | undefined;
}>;


export type ActivityEventsSubscription = { activityEvents: { cursor: string, type: ActivityEventType, at: string, activity: { id: string, key: string | null, name: string | null, nodePath: string, revision: number, activityType: ActivityType, action: string | null, workflowCode: string | null, scheduleKind: ScheduleKind, scheduleDescription: string, timeZone: string, enabled: boolean, disabledReason: DisabledReason | null, disabledUntil: string | null, nextRunAt: string | null, runCount: number, lastRun: { id: string, status: RunStatus, scheduledAt: string } | null } } };

export type NotificationsSubscriptionVariables = Exact<{
  after?: string | null | undefined;
}>;


export type NotificationsSubscription = { notificationReceived: { id: string, cursor: string, title: string, message: string | null, url: string | null, createdAt: string } };

export type AlertsQueryVariables = Exact<{
  open?: boolean | null | undefined;
  scheduledActivityId?: string | number | null | undefined;
  underNodePath?: string | null | undefined;
  first?: number | null | undefined;
  after?: string | null | undefined;
}>;


export type AlertsQuery = { alerts: { eventCursor: string, nodes: Array<{ id: string, kind: AlertKind, message: string, openedAt: string, resolvedAt: string | null, run: { id: string } | null, activity: { id: string, key: string | null, name: string | null, nodePath: string, timeZone: string } }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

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
export const ActivitySummaryFragmentDoc = new TypedDocumentString(`
    fragment ActivitySummary on ScheduledActivity {
  id
  key
  name
  nodePath
  revision
  activityType
  action
  workflowCode
  scheduleKind
  scheduleDescription
  timeZone
  enabled
  disabledReason
  disabledUntil
  nextRunAt
  runCount
  lastRun {
    id
    status
    scheduledAt
  }
}
    `, {"fragmentName":"ActivitySummary"}) as unknown as TypedDocumentString<ActivitySummaryFragment, unknown>;
export const RefusalFragmentDoc = new TypedDocumentString(`
    fragment Refusal on UserError {
  code
  field
  message
}
    `, {"fragmentName":"Refusal"}) as unknown as TypedDocumentString<RefusalFragment, unknown>;
export const ActivityOutcomeFragmentDoc = new TypedDocumentString(`
    fragment ActivityOutcome on ScheduledActivityPayload {
  scheduledActivity {
    ...ActivitySummary
  }
  confirmation {
    id
    expiresAt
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
fragment ActivitySummary on ScheduledActivity {
  id
  key
  name
  nodePath
  revision
  activityType
  action
  workflowCode
  scheduleKind
  scheduleDescription
  timeZone
  enabled
  disabledReason
  disabledUntil
  nextRunAt
  runCount
  lastRun {
    id
    status
    scheduledAt
  }
}`, {"fragmentName":"ActivityOutcome"}) as unknown as TypedDocumentString<ActivityOutcomeFragment, unknown>;
export const RunSummaryFragmentDoc = new TypedDocumentString(`
    fragment RunSummary on Run {
  id
  cause
  status
  reason
  message
  scheduledAt
  occurrenceCount
  startedAt
  finishedAt
  attempt
  progress
  output
  error {
    type
    message
  }
}
    `, {"fragmentName":"RunSummary"}) as unknown as TypedDocumentString<RunSummaryFragment, unknown>;
export const RunOutcomeFragmentDoc = new TypedDocumentString(`
    fragment RunOutcome on RunPayload {
  run {
    ...RunSummary
  }
  deduplicated
  confirmation {
    id
    expiresAt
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
fragment RunSummary on Run {
  id
  cause
  status
  reason
  message
  scheduledAt
  occurrenceCount
  startedAt
  finishedAt
  attempt
  progress
  output
  error {
    type
    message
  }
}`, {"fragmentName":"RunOutcome"}) as unknown as TypedDocumentString<RunOutcomeFragment, unknown>;
export const BulkOutcomeFragmentDoc = new TypedDocumentString(`
    fragment BulkOutcome on BulkPayload {
  count
  refused
  message
  cursor
  userErrors {
    ...Refusal
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}`, {"fragmentName":"BulkOutcome"}) as unknown as TypedDocumentString<BulkOutcomeFragment, unknown>;
export const ApprovalFieldsFragmentDoc = new TypedDocumentString(`
    fragment ApprovalFields on Approval {
  id
  title
  groups
  requestedAt
  expiresAt
}
    `, {"fragmentName":"ApprovalFields"}) as unknown as TypedDocumentString<ApprovalFieldsFragment, unknown>;
export const EventCursorDocument = new TypedDocumentString(`
    query EventCursor {
  eventCursor
}
    `) as unknown as TypedDocumentString<EventCursorQuery, EventCursorQueryVariables>;
export const ServerTimeDocument = new TypedDocumentString(`
    query ServerTime {
  serverTime
}
    `) as unknown as TypedDocumentString<ServerTimeQuery, ServerTimeQueryVariables>;
export const ActivityDocument = new TypedDocumentString(`
    query Activity($id: ID!) {
  scheduledActivity(id: $id) {
    ...ActivitySummary
    definition
  }
}
    fragment ActivitySummary on ScheduledActivity {
  id
  key
  name
  nodePath
  revision
  activityType
  action
  workflowCode
  scheduleKind
  scheduleDescription
  timeZone
  enabled
  disabledReason
  disabledUntil
  nextRunAt
  runCount
  lastRun {
    id
    status
    scheduledAt
  }
}`) as unknown as TypedDocumentString<ActivityQuery, ActivityQueryVariables>;
export const ActivitiesDocument = new TypedDocumentString(`
    query Activities($filter: ScheduledActivityFilter, $orderBy: ScheduledActivityOrder, $first: Int, $after: String) {
  scheduledActivities(
    filter: $filter
    orderBy: $orderBy
    first: $first
    after: $after
  ) {
    nodes {
      ...ActivitySummary
    }
    pageInfo {
      hasNextPage
      endCursor
    }
    eventCursor
  }
}
    fragment ActivitySummary on ScheduledActivity {
  id
  key
  name
  nodePath
  revision
  activityType
  action
  workflowCode
  scheduleKind
  scheduleDescription
  timeZone
  enabled
  disabledReason
  disabledUntil
  nextRunAt
  runCount
  lastRun {
    id
    status
    scheduledAt
  }
}`) as unknown as TypedDocumentString<ActivitiesQuery, ActivitiesQueryVariables>;
export const RunDocument = new TypedDocumentString(`
    query Run($id: ID!) {
  run(id: $id) {
    ...RunSummary
    input
    retryOf {
      id
    }
    retriedBy {
      id
    }
    activity {
      id
      key
      name
    }
  }
}
    fragment RunSummary on Run {
  id
  cause
  status
  reason
  message
  scheduledAt
  occurrenceCount
  startedAt
  finishedAt
  attempt
  progress
  output
  error {
    type
    message
  }
}`) as unknown as TypedDocumentString<RunQuery, RunQueryVariables>;
export const RunsDocument = new TypedDocumentString(`
    query Runs($filter: RunFilter, $first: Int, $after: String) {
  runs(filter: $filter, first: $first, after: $after) {
    nodes {
      ...RunSummary
      activity {
        id
        key
        name
      }
    }
    pageInfo {
      hasNextPage
      endCursor
    }
    eventCursor
  }
}
    fragment RunSummary on Run {
  id
  cause
  status
  reason
  message
  scheduledAt
  occurrenceCount
  startedAt
  finishedAt
  attempt
  progress
  output
  error {
    type
    message
  }
}`) as unknown as TypedDocumentString<RunsQuery, RunsQueryVariables>;
export const ExplainDocument = new TypedDocumentString(`
    query Explain($id: ID!, $at: DateTime!) {
  explain(id: $id, at: $at) {
    verdict
    message
    run {
      ...RunSummary
    }
  }
}
    fragment RunSummary on Run {
  id
  cause
  status
  reason
  message
  scheduledAt
  occurrenceCount
  startedAt
  finishedAt
  attempt
  progress
  output
  error {
    type
    message
  }
}`) as unknown as TypedDocumentString<ExplainQuery, ExplainQueryVariables>;
export const PreviewScheduleDocument = new TypedDocumentString(`
    query PreviewSchedule($input: PreviewScheduleInput!) {
  previewSchedule(input: $input) {
    description
    occurrences {
      at
      local
      skipReason
      deferredUntil
      shiftedFrom
      note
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
}`) as unknown as TypedDocumentString<PreviewScheduleQuery, PreviewScheduleQueryVariables>;
export const CreateActivityDocument = new TypedDocumentString(`
    mutation CreateActivity($input: CreateScheduledActivityInput!) {
  createScheduledActivity(input: $input) {
    ...ActivityOutcome
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}
fragment ActivitySummary on ScheduledActivity {
  id
  key
  name
  nodePath
  revision
  activityType
  action
  workflowCode
  scheduleKind
  scheduleDescription
  timeZone
  enabled
  disabledReason
  disabledUntil
  nextRunAt
  runCount
  lastRun {
    id
    status
    scheduledAt
  }
}
fragment ActivityOutcome on ScheduledActivityPayload {
  scheduledActivity {
    ...ActivitySummary
  }
  confirmation {
    id
    expiresAt
  }
  userErrors {
    ...Refusal
  }
}`) as unknown as TypedDocumentString<CreateActivityMutation, CreateActivityMutationVariables>;
export const UpdateActivityDocument = new TypedDocumentString(`
    mutation UpdateActivity($id: ID!, $input: UpdateScheduledActivityInput!) {
  updateScheduledActivity(id: $id, input: $input) {
    ...ActivityOutcome
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}
fragment ActivitySummary on ScheduledActivity {
  id
  key
  name
  nodePath
  revision
  activityType
  action
  workflowCode
  scheduleKind
  scheduleDescription
  timeZone
  enabled
  disabledReason
  disabledUntil
  nextRunAt
  runCount
  lastRun {
    id
    status
    scheduledAt
  }
}
fragment ActivityOutcome on ScheduledActivityPayload {
  scheduledActivity {
    ...ActivitySummary
  }
  confirmation {
    id
    expiresAt
  }
  userErrors {
    ...Refusal
  }
}`) as unknown as TypedDocumentString<UpdateActivityMutation, UpdateActivityMutationVariables>;
export const DeleteActivityDocument = new TypedDocumentString(`
    mutation DeleteActivity($id: ID!) {
  deleteScheduledActivity(id: $id) {
    ...ActivityOutcome
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}
fragment ActivitySummary on ScheduledActivity {
  id
  key
  name
  nodePath
  revision
  activityType
  action
  workflowCode
  scheduleKind
  scheduleDescription
  timeZone
  enabled
  disabledReason
  disabledUntil
  nextRunAt
  runCount
  lastRun {
    id
    status
    scheduledAt
  }
}
fragment ActivityOutcome on ScheduledActivityPayload {
  scheduledActivity {
    ...ActivitySummary
  }
  confirmation {
    id
    expiresAt
  }
  userErrors {
    ...Refusal
  }
}`) as unknown as TypedDocumentString<DeleteActivityMutation, DeleteActivityMutationVariables>;
export const SetEnabledDocument = new TypedDocumentString(`
    mutation SetEnabled($id: ID!, $enabled: Boolean!, $until: DateTime, $note: String) {
  setEnabled(id: $id, enabled: $enabled, until: $until, note: $note) {
    ...ActivityOutcome
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}
fragment ActivitySummary on ScheduledActivity {
  id
  key
  name
  nodePath
  revision
  activityType
  action
  workflowCode
  scheduleKind
  scheduleDescription
  timeZone
  enabled
  disabledReason
  disabledUntil
  nextRunAt
  runCount
  lastRun {
    id
    status
    scheduledAt
  }
}
fragment ActivityOutcome on ScheduledActivityPayload {
  scheduledActivity {
    ...ActivitySummary
  }
  confirmation {
    id
    expiresAt
  }
  userErrors {
    ...Refusal
  }
}`) as unknown as TypedDocumentString<SetEnabledMutation, SetEnabledMutationVariables>;
export const ApplyActivitiesDocument = new TypedDocumentString(`
    mutation ApplyActivities($input: ApplyScheduledActivitiesInput!) {
  applyScheduledActivities(input: $input) {
    changes {
      nodePath
      key
      kind
      fields
      id
    }
    catalogChanges {
      list
      code
      kind
      fields
      warnings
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
}`) as unknown as TypedDocumentString<ApplyActivitiesMutation, ApplyActivitiesMutationVariables>;
export const RunNowDocument = new TypedDocumentString(`
    mutation RunNow($id: ID!, $input: JSON, $idempotencyKey: String) {
  runNow(id: $id, input: $input, idempotencyKey: $idempotencyKey) {
    ...RunOutcome
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}
fragment RunSummary on Run {
  id
  cause
  status
  reason
  message
  scheduledAt
  occurrenceCount
  startedAt
  finishedAt
  attempt
  progress
  output
  error {
    type
    message
  }
}
fragment RunOutcome on RunPayload {
  run {
    ...RunSummary
  }
  deduplicated
  confirmation {
    id
    expiresAt
  }
  userErrors {
    ...Refusal
  }
}`) as unknown as TypedDocumentString<RunNowMutation, RunNowMutationVariables>;
export const ApprovalsDocument = new TypedDocumentString(`
    query Approvals($first: Int, $after: String) {
  approvals(first: $first, after: $after) {
    nodes {
      ...ApprovalFields
    }
    pageInfo {
      hasNextPage
      endCursor
    }
  }
}
    fragment ApprovalFields on Approval {
  id
  title
  groups
  requestedAt
  expiresAt
}`) as unknown as TypedDocumentString<ApprovalsQuery, ApprovalsQueryVariables>;
export const AnswerApprovalDocument = new TypedDocumentString(`
    mutation AnswerApproval($id: ID!, $approve: Boolean!, $note: String) {
  answerApproval(id: $id, approve: $approve, note: $note) {
    approval {
      ...ApprovalFields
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
fragment ApprovalFields on Approval {
  id
  title
  groups
  requestedAt
  expiresAt
}`) as unknown as TypedDocumentString<AnswerApprovalMutation, AnswerApprovalMutationVariables>;
export const CancelRunDocument = new TypedDocumentString(`
    mutation CancelRun($id: ID!) {
  cancelRun(id: $id) {
    ...RunOutcome
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}
fragment RunSummary on Run {
  id
  cause
  status
  reason
  message
  scheduledAt
  occurrenceCount
  startedAt
  finishedAt
  attempt
  progress
  output
  error {
    type
    message
  }
}
fragment RunOutcome on RunPayload {
  run {
    ...RunSummary
  }
  deduplicated
  confirmation {
    id
    expiresAt
  }
  userErrors {
    ...Refusal
  }
}`) as unknown as TypedDocumentString<CancelRunMutation, CancelRunMutationVariables>;
export const RetryRunDocument = new TypedDocumentString(`
    mutation RetryRun($id: ID!) {
  retryRun(id: $id) {
    ...RunOutcome
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}
fragment RunSummary on Run {
  id
  cause
  status
  reason
  message
  scheduledAt
  occurrenceCount
  startedAt
  finishedAt
  attempt
  progress
  output
  error {
    type
    message
  }
}
fragment RunOutcome on RunPayload {
  run {
    ...RunSummary
  }
  deduplicated
  confirmation {
    id
    expiresAt
  }
  userErrors {
    ...Refusal
  }
}`) as unknown as TypedDocumentString<RetryRunMutation, RetryRunMutationVariables>;
export const RetryRunsDocument = new TypedDocumentString(`
    mutation RetryRuns($filter: RunFilter!, $after: String, $dryRun: Boolean) {
  retryRuns(filter: $filter, after: $after, dryRun: $dryRun) {
    ...BulkOutcome
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}
fragment BulkOutcome on BulkPayload {
  count
  refused
  message
  cursor
  userErrors {
    ...Refusal
  }
}`) as unknown as TypedDocumentString<RetryRunsMutation, RetryRunsMutationVariables>;
export const CancelRunsDocument = new TypedDocumentString(`
    mutation CancelRuns($filter: RunFilter!, $after: String, $dryRun: Boolean) {
  cancelRuns(filter: $filter, after: $after, dryRun: $dryRun) {
    ...BulkOutcome
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}
fragment BulkOutcome on BulkPayload {
  count
  refused
  message
  cursor
  userErrors {
    ...Refusal
  }
}`) as unknown as TypedDocumentString<CancelRunsMutation, CancelRunsMutationVariables>;
export const SetEnabledManyDocument = new TypedDocumentString(`
    mutation SetEnabledMany($filter: ScheduledActivityFilter!, $enabled: Boolean!, $until: DateTime, $note: String, $after: String, $dryRun: Boolean) {
  setEnabledMany(
    filter: $filter
    enabled: $enabled
    until: $until
    note: $note
    after: $after
    dryRun: $dryRun
  ) {
    ...BulkOutcome
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}
fragment BulkOutcome on BulkPayload {
  count
  refused
  message
  cursor
  userErrors {
    ...Refusal
  }
}`) as unknown as TypedDocumentString<SetEnabledManyMutation, SetEnabledManyMutationVariables>;
export const BackfillDocument = new TypedDocumentString(`
    mutation Backfill($id: ID!, $from: DateTime!, $to: DateTime!, $dryRun: Boolean) {
  backfill(id: $id, from: $from, to: $to, dryRun: $dryRun) {
    queued
    deduplicated
    rejected
    message
    userErrors {
      ...Refusal
    }
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}`) as unknown as TypedDocumentString<BackfillMutation, BackfillMutationVariables>;
export const PublishEventDocument = new TypedDocumentString(`
    mutation PublishEvent($input: PublishEventInput!) {
  publishEvent(input: $input) {
    triggerEvent {
      id
      status
    }
    deduplicated
    userErrors {
      ...Refusal
    }
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}`) as unknown as TypedDocumentString<PublishEventMutation, PublishEventMutationVariables>;
export const RegisterActionDocument = new TypedDocumentString(`
    mutation RegisterAction($input: RegisterActionInput!) {
  registerAction(input: $input) {
    action {
      code
      kind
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
}`) as unknown as TypedDocumentString<RegisterActionMutation, RegisterActionMutationVariables>;
export const ClaimRunsDocument = new TypedDocumentString(`
    mutation ClaimRuns($actions: [String!]!, $limit: Int!, $wait: Duration) {
  claimRuns(actions: $actions, limit: $limit, wait: $wait) {
    leaseLength
    claimed {
      lease
      action
      input
      context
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
}`) as unknown as TypedDocumentString<ClaimRunsMutation, ClaimRunsMutationVariables>;
export const HeartbeatRunDocument = new TypedDocumentString(`
    mutation HeartbeatRun($lease: String!, $progress: JSON, $log: [String!]) {
  heartbeatRun(lease: $lease, progress: $progress, log: $log) {
    run {
      status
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
}`) as unknown as TypedDocumentString<HeartbeatRunMutation, HeartbeatRunMutationVariables>;
export const FinishRunDocument = new TypedDocumentString(`
    mutation FinishRun($lease: String!, $result: RunResultInput!) {
  finishRun(lease: $lease, result: $result) {
    userErrors {
      ...Refusal
    }
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}`) as unknown as TypedDocumentString<FinishRunMutation, FinishRunMutationVariables>;
export const FinishRunsDocument = new TypedDocumentString(`
    mutation FinishRuns($results: [FinishRunInput!]!) {
  finishRuns(results: $results) {
    refused
    userErrors {
      ...Refusal
    }
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}`) as unknown as TypedDocumentString<FinishRunsMutation, FinishRunsMutationVariables>;
export const RunEventsDocument = new TypedDocumentString(`
    subscription RunEvents($filter: RunEventFilter, $after: String) {
  runEvents(filter: $filter, after: $after) {
    cursor
    type
    at
    runId
    activityId
    scheduledAt
    attempt
    data
  }
}
    `) as unknown as TypedDocumentString<RunEventsSubscription, RunEventsSubscriptionVariables>;
export const ActivityEventsDocument = new TypedDocumentString(`
    subscription ActivityEvents($filter: ScheduledActivityFilter, $after: String) {
  activityEvents(filter: $filter, after: $after) {
    cursor
    type
    at
    activity {
      ...ActivitySummary
    }
  }
}
    fragment ActivitySummary on ScheduledActivity {
  id
  key
  name
  nodePath
  revision
  activityType
  action
  workflowCode
  scheduleKind
  scheduleDescription
  timeZone
  enabled
  disabledReason
  disabledUntil
  nextRunAt
  runCount
  lastRun {
    id
    status
    scheduledAt
  }
}`) as unknown as TypedDocumentString<ActivityEventsSubscription, ActivityEventsSubscriptionVariables>;
export const NotificationsDocument = new TypedDocumentString(`
    subscription Notifications($after: String) {
  notificationReceived(after: $after) {
    id
    cursor
    title
    message
    url
    createdAt
  }
}
    `) as unknown as TypedDocumentString<NotificationsSubscription, NotificationsSubscriptionVariables>;
export const AlertsDocument = new TypedDocumentString(`
    query Alerts($open: Boolean, $scheduledActivityId: ID, $underNodePath: String, $first: Int, $after: String) {
  alerts(
    open: $open
    scheduledActivityId: $scheduledActivityId
    underNodePath: $underNodePath
    first: $first
    after: $after
  ) {
    nodes {
      id
      kind
      message
      openedAt
      resolvedAt
      run {
        id
      }
      activity {
        id
        key
        name
        nodePath
        timeZone
      }
    }
    pageInfo {
      hasNextPage
      endCursor
    }
    eventCursor
  }
}
    `) as unknown as TypedDocumentString<AlertsQuery, AlertsQueryVariables>;