/** Internal type. DO NOT USE DIRECTLY. */
type Exact<T extends { [key: string]: unknown }> = { [K in keyof T]: T[K] };
/** Internal type. DO NOT USE DIRECTLY. */
export type Incremental<T> = T | { [P in keyof T]?: P extends ' $fragmentName' | '__typename' ? T[P] : never };
import type { DocumentTypeDecoration } from '@graphql-typed-document-node/core';
/** What a grant lets an agent do with an activity. */
export type Access =
  /** See it and its runs. */
  | 'READ'
  /** See it and change it. */
  | 'WRITE';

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

/** A token never has more rights than the caller that made it. */
export type CreateTokenInput = {
  /** It signs in this agent. */
  agentId?: string | number | null | undefined;
  /** With `agentId`: what it creates counts toward this conversation's quota. */
  conversationId?: string | null | undefined;
  /** When the caller's own token expires, by default and at the latest. */
  expiresAt?: string | null | undefined;
  /** What it is for. */
  name?: string | null | undefined;
  /** It may only publish events to these projects. */
  producerProjects?: Array<string> | null | undefined;
  /** For a public surface: only `me` and `serverTime` are allowed. */
  public?: boolean | null | undefined;
  /** Every mutation is refused. */
  readOnly?: boolean | null | undefined;
  /** Admins only. The caller by default. */
  username?: string | null | undefined;
  /** It may only work on runs of these remote actions. */
  workerActions?: Array<string> | null | undefined;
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

/** What a quota counts. */
export type QuotaKind =
  /** Enabled activities. */
  | 'ACTIVE'
  /** Bytes that a user's calls have stored today, in UTC. */
  | 'DAILY_BYTES'
  /** Admitted firings from one conversation in any 24 hours. */
  | 'DAILY_CONVERSATION_FIRES'
  /** Admitted firings in any 24 hours. */
  | 'DAILY_FIRES'
  /** Admitted firings of notify activities in any 24 hours. */
  | 'DAILY_NOTIFY_FIRES'
  /** Enabled activities that repeat. */
  | 'RECURRING';

/** One limit. */
export type QuotaLimitInput = {
  /** Which limit. */
  kind: QuotaKind;
  /** Null is unlimited. */
  limit?: number | null | undefined;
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

/** What a user may do. */
export type Role =
  /** Everything. */
  | 'ADMIN'
  /** Manage the activities that it created or that its groups own. */
  | 'MEMBER';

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

/** A new user, or changes to one. An absent field keeps its value, and null resets it. */
export type SaveUserInput = {
  /** True revokes its tokens, and has what runs as it rejected. */
  disabled?: boolean | null | undefined;
  /** Replaces its groups. */
  groups?: Array<string> | null | undefined;
  /** MEMBER by default. */
  role?: Role | null | undefined;
  /** Which user. */
  username: string;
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

/** Several limits of one envelope. */
export type SetQuotasInput = {
  /** Absent: the user's own envelope. */
  agentId?: string | number | null | undefined;
  /** The kinds that are left out keep their limits. */
  limits: Array<QuotaLimitInput>;
  /** Absent: the default of every member. */
  username?: string | null | undefined;
};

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

export type TokenRowFragment = { id: string, name: string | null, agentId: string | null, expiresAt: string | null, readOnly: boolean, public: boolean, workerActions: Array<string> | null, producerProjects: Array<string> | null };

export type QuotasQueryVariables = Exact<{ [key: string]: never; }>;


export type QuotasQuery = { me: { user: { walletBalance: number, quotas: Array<{ kind: QuotaKind, used: number, limit: number | null }>, agents: Array<{ id: string, name: string, quotas: Array<{ kind: QuotaKind, used: number, limit: number | null }> }> }, agent: { id: string, name: string, quotas: Array<{ kind: QuotaKind, used: number, limit: number | null }> } | null } };

export type TokensQueryVariables = Exact<{ [key: string]: never; }>;


export type TokensQuery = { me: { webhookSecret: string | null, user: { tokens: Array<{ id: string, name: string | null, agentId: string | null, expiresAt: string | null, readOnly: boolean, public: boolean, workerActions: Array<string> | null, producerProjects: Array<string> | null }>, agents: Array<{ id: string, name: string }> } } };

export type CreateTokenMutationVariables = Exact<{
  input: CreateTokenInput;
  idempotencyKey: string;
}>;


export type CreateTokenMutation = { result: { secret: string | null, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type RevokeTokenMutationVariables = Exact<{
  id: string | number;
}>;


export type RevokeTokenMutation = { result: { userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type CreateAgentMutationVariables = Exact<{
  name: string;
  idempotencyKey: string;
}>;


export type CreateAgentMutation = { result: { userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type DeleteAgentMutationVariables = Exact<{
  id: string | number;
}>;


export type DeleteAgentMutation = { result: { userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type SetQuotasMutationVariables = Exact<{
  input: SetQuotasInput;
}>;


export type SetQuotasMutation = { result: { userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type RotateWebhookSecretMutationVariables = Exact<{ [key: string]: never; }>;


export type RotateWebhookSecretMutation = { result: { userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type ActivityStateFragment = { nodePath: string, enabled: boolean, disabledReason: DisabledReason | null, disabledUntil: string | null, disabledNote: string | null, nextRunAt: string | null, nextFiringAt: string | null, runAs: string | null, createdBy: string, scheduleKind: ScheduleKind, scheduleDescription: string, timeZone: string, id: string, name: string | null, key: string | null, action: string | null, workflowCode: string | null, activityType: ActivityType, grants: Array<{ access: Access, agent: { id: string, name: string } }> };

export type ActivityRowFragment = { nodePath: string, enabled: boolean, disabledReason: DisabledReason | null, disabledUntil: string | null, disabledNote: string | null, nextRunAt: string | null, nextFiringAt: string | null, runAs: string | null, createdBy: string, scheduleKind: ScheduleKind, scheduleDescription: string, timeZone: string, id: string, name: string | null, key: string | null, action: string | null, workflowCode: string | null, activityType: ActivityType, runs: { nodes: Array<{ id: string, status: RunStatus, scheduledAt: string }> }, grants: Array<{ access: Access, agent: { id: string, name: string } }> };

export type FiredRunFragment = { id: string, status: RunStatus, message: string | null };

export type OccurrenceRowFragment = { at: string, note: string | null, skipReason: RunReason | null, deferredUntil: string | null, shiftedFrom: string | null };

export type ActivityDetailFragment = { revision: number, definition: unknown, startAtIsDefault: boolean, succeedWithin: string | null, alertTo: Array<string>, deleteWhenDone: boolean, set: string | null, runCount: number, maximumRunCount: number | null, overlapPolicy: OverlapPolicy, missedRunPolicy: MissedRunPolicy, createdAt: string, updatedAt: string, deletedAt: string | null, ownedBy: string | null, nodePath: string, enabled: boolean, disabledReason: DisabledReason | null, disabledUntil: string | null, disabledNote: string | null, nextRunAt: string | null, nextFiringAt: string | null, runAs: string | null, createdBy: string, scheduleKind: ScheduleKind, scheduleDescription: string, timeZone: string, id: string, name: string | null, key: string | null, action: string | null, workflowCode: string | null, activityType: ActivityType, openAlerts: Array<{ id: string, kind: AlertKind, message: string, openedAt: string, resolvedAt: string | null, run: { id: string, status: RunStatus, message: string | null, error: { type: string, message: string } | null } | null, activity: { id: string, name: string | null, key: string | null, action: string | null, workflowCode: string | null, activityType: ActivityType } }>, follows: { id: string, name: string | null, key: string | null, action: string | null, workflowCode: string | null, activityType: ActivityType } | null, followers: Array<{ id: string, name: string | null, key: string | null, action: string | null, workflowCode: string | null, activityType: ActivityType }>, agent: { id: string, name: string } | null, grants: Array<{ access: Access, agent: { id: string, name: string } }> };

export type ActivitiesQueryVariables = Exact<{
  filter?: ScheduledActivityFilter | null | undefined;
  orderBy?: ScheduledActivityOrder | null | undefined;
  after?: string | null | undefined;
}>;


export type ActivitiesQuery = { scheduledActivities: { nodes: Array<{ nodePath: string, enabled: boolean, disabledReason: DisabledReason | null, disabledUntil: string | null, disabledNote: string | null, nextRunAt: string | null, nextFiringAt: string | null, runAs: string | null, createdBy: string, scheduleKind: ScheduleKind, scheduleDescription: string, timeZone: string, id: string, name: string | null, key: string | null, action: string | null, workflowCode: string | null, activityType: ActivityType, runs: { nodes: Array<{ id: string, status: RunStatus, scheduledAt: string }> }, grants: Array<{ access: Access, agent: { id: string, name: string } }> }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type ActivityCountQueryVariables = Exact<{
  filter?: ScheduledActivityFilter | null | undefined;
}>;


export type ActivityCountQuery = { scheduledActivities: { totalCount: number } };

export type FindActivitiesQueryVariables = Exact<{
  search: string;
}>;


export type FindActivitiesQuery = { exact: { nodes: Array<{ id: string, name: string | null, key: string | null, action: string | null, workflowCode: string | null, activityType: ActivityType }> }, partial: { nodes: Array<{ id: string, name: string | null, key: string | null, action: string | null, workflowCode: string | null, activityType: ActivityType }>, pageInfo: { hasNextPage: boolean } } };

export type ActivityQueryVariables = Exact<{
  id: string | number;
}>;


export type ActivityQuery = { scheduledActivity: { revision: number, definition: unknown, startAtIsDefault: boolean, succeedWithin: string | null, alertTo: Array<string>, deleteWhenDone: boolean, set: string | null, runCount: number, maximumRunCount: number | null, overlapPolicy: OverlapPolicy, missedRunPolicy: MissedRunPolicy, createdAt: string, updatedAt: string, deletedAt: string | null, ownedBy: string | null, nodePath: string, enabled: boolean, disabledReason: DisabledReason | null, disabledUntil: string | null, disabledNote: string | null, nextRunAt: string | null, nextFiringAt: string | null, runAs: string | null, createdBy: string, scheduleKind: ScheduleKind, scheduleDescription: string, timeZone: string, id: string, name: string | null, key: string | null, action: string | null, workflowCode: string | null, activityType: ActivityType, openAlerts: Array<{ id: string, kind: AlertKind, message: string, openedAt: string, resolvedAt: string | null, run: { id: string, status: RunStatus, message: string | null, error: { type: string, message: string } | null } | null, activity: { id: string, name: string | null, key: string | null, action: string | null, workflowCode: string | null, activityType: ActivityType } }>, follows: { id: string, name: string | null, key: string | null, action: string | null, workflowCode: string | null, activityType: ActivityType } | null, followers: Array<{ id: string, name: string | null, key: string | null, action: string | null, workflowCode: string | null, activityType: ActivityType }>, agent: { id: string, name: string } | null, grants: Array<{ access: Access, agent: { id: string, name: string } }> } | null };

export type UpcomingQueryVariables = Exact<{
  id: string | number;
}>;


export type UpcomingQuery = { scheduledActivity: { upcoming: Array<{ at: string, note: string | null, skipReason: RunReason | null, deferredUntil: string | null, shiftedFrom: string | null }> } | null };

export type ExplainQueryVariables = Exact<{
  id: string | number;
  at: string;
}>;


export type ExplainQuery = { explain: { verdict: Verdict, message: string, run: { id: string } | null } | null };

export type PreviewQueryVariables = Exact<{
  input: PreviewScheduleInput;
}>;


export type PreviewQuery = { result: { description: string | null, occurrences: Array<{ at: string, note: string | null, skipReason: RunReason | null, deferredUntil: string | null, shiftedFrom: string | null }>, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type OwnQuotasQueryVariables = Exact<{ [key: string]: never; }>;


export type OwnQuotasQuery = { me: { user: { quotas: Array<{ kind: QuotaKind, used: number, limit: number | null }> }, agent: { quotas: Array<{ kind: QuotaKind, used: number, limit: number | null }> } | null } };

export type PlannedFiresQueryVariables = Exact<{
  until: string;
  createdBy: string;
}>;


export type PlannedFiresQuery = { upcomingOccurrences: Array<{ activity: { activityType: ActivityType } }> };

export type CreateActivityMutationVariables = Exact<{
  input: CreateScheduledActivityInput;
  idempotencyKey: string;
}>;


export type CreateActivityMutation = { result: { deduplicated: boolean, scheduledActivity: { id: string, revision: number, definition: unknown } | null, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type UpdateActivityMutationVariables = Exact<{
  id: string | number;
  input: UpdateScheduledActivityInput;
}>;


export type UpdateActivityMutation = { result: { userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type SetEnabledMutationVariables = Exact<{
  id: string | number;
  enabled: boolean;
  until?: string | null | undefined;
  note?: string | null | undefined;
}>;


export type SetEnabledMutation = { result: { userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type RunNowMutationVariables = Exact<{
  id: string | number;
  input?: unknown;
  idempotencyKey: string;
}>;


export type RunNowMutation = { result: { deduplicated: boolean, run: { id: string, status: RunStatus, message: string | null } | null, confirmation: { id: string } | null, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type DeleteActivityMutationVariables = Exact<{
  id: string | number;
}>;


export type DeleteActivityMutation = { result: { confirmation: { id: string } | null, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type SkipOccurrenceMutationVariables = Exact<{
  id: string | number;
  at: string;
  skip: boolean;
}>;


export type SkipOccurrenceMutation = { result: { userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type SetGrantMutationVariables = Exact<{
  activityId: string | number;
  agentId: string | number;
  access?: Access | null | undefined;
}>;


export type SetGrantMutation = { result: { userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type BackfillMutationVariables = Exact<{
  id: string | number;
  from: string;
  to: string;
}>;


export type BackfillMutation = { result: { queued: number, deduplicated: number, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type UserRowFragment = { username: string, role: Role, groups: Array<string>, disabled: boolean, walletBalance: number, quotas: Array<{ kind: QuotaKind, used: number, limit: number | null }>, tokens: Array<{ id: string, name: string | null, agentId: string | null, expiresAt: string | null, readOnly: boolean, public: boolean, workerActions: Array<string> | null, producerProjects: Array<string> | null }>, agents: Array<{ id: string, name: string, quotas?: Array<{ kind: QuotaKind, used: number, limit: number | null }> }> };

export type UsersQueryVariables = Exact<{
  search?: string | null | undefined;
  after?: string | null | undefined;
  withAgentQuotas: boolean;
}>;


export type UsersQuery = { users: { nodes: Array<{ username: string, role: Role, groups: Array<string>, disabled: boolean, walletBalance: number, quotas: Array<{ kind: QuotaKind, used: number, limit: number | null }>, tokens: Array<{ id: string, name: string | null, agentId: string | null, expiresAt: string | null, readOnly: boolean, public: boolean, workerActions: Array<string> | null, producerProjects: Array<string> | null }>, agents: Array<{ id: string, name: string, quotas?: Array<{ kind: QuotaKind, used: number, limit: number | null }> }> }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type DefaultQuotasQueryVariables = Exact<{ [key: string]: never; }>;


export type DefaultQuotasQuery = { defaultQuotas: Array<{ kind: QuotaKind, limit: number | null }> };

export type AuditRowFragment = { id: string, at: string, operation: string, username: string, agentId: string | null, subject: string | null, refused: UserErrorCode | null, changes: unknown, activity: { id: string, name: string | null, key: string | null, action: string | null, workflowCode: string | null, activityType: ActivityType } | null };

export type AuditLogQueryVariables = Exact<{
  activityId?: string | number | null | undefined;
  subject?: string | null | undefined;
  username?: string | null | undefined;
  operation?: string | null | undefined;
  refused?: boolean | null | undefined;
  after?: string | null | undefined;
}>;


export type AuditLogQuery = { auditLog: { nodes: Array<{ id: string, at: string, operation: string, username: string, agentId: string | null, subject: string | null, refused: UserErrorCode | null, changes: unknown, activity: { id: string, name: string | null, key: string | null, action: string | null, workflowCode: string | null, activityType: ActivityType } | null }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type SaveUserMutationVariables = Exact<{
  input: SaveUserInput;
  createOnly?: boolean | null | undefined;
}>;


export type SaveUserMutation = { result: { userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type CreditWalletMutationVariables = Exact<{
  username: string;
  amount: number;
  idempotencyKey: string;
}>;


export type CreditWalletMutation = { result: { userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type AlertRowFragment = { id: string, kind: AlertKind, message: string, openedAt: string, resolvedAt: string | null, run: { id: string, status: RunStatus, message: string | null, error: { type: string, message: string } | null } | null, activity: { id: string, name: string | null, key: string | null, action: string | null, workflowCode: string | null, activityType: ActivityType } };

export type AlertsQueryVariables = Exact<{
  open: boolean;
  underNodePath?: string | null | undefined;
  after?: string | null | undefined;
}>;


export type AlertsQuery = { alerts: { nodes: Array<{ id: string, kind: AlertKind, message: string, openedAt: string, resolvedAt: string | null, run: { id: string, status: RunStatus, message: string | null, error: { type: string, message: string } | null } | null, activity: { id: string, name: string | null, key: string | null, action: string | null, workflowCode: string | null, activityType: ActivityType } }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type OpenAlertIdsQueryVariables = Exact<{
  first: number;
}>;


export type OpenAlertIdsQuery = { alerts: { nodes: Array<{ id: string }> } };

export type CalendarDaysQueryVariables = Exact<{
  code: string;
  year: number;
}>;


export type CalendarDaysQuery = { calendarDays: Array<{ date: string, isWhole: boolean }> };

export type CatalogNodesQueryVariables = Exact<{ [key: string]: never; }>;


export type CatalogNodesQuery = { rows: Array<{ path: string, name: string, state: NodeState, groups: Array<string>, maxRunning: number | null, maxQueued: number | null, definition: unknown }> };

export type CatalogActionsQueryVariables = Exact<{ [key: string]: never; }>;


export type CatalogActionsQuery = { rows: Array<{ code: string, kind: ActionKind, description: string | null, deprecated: boolean, groups: Array<string>, requires: Array<ActionRequirement>, inputSchema: unknown }> };

export type CatalogWorkflowsQueryVariables = Exact<{ [key: string]: never; }>;


export type CatalogWorkflowsQuery = { rows: Array<{ code: string, name: string | null, version: number, publishedAt: string, definition: unknown, steps: Array<{ id: string, needs: Array<string> }> }> };

export type CatalogEndpointsQueryVariables = Exact<{ [key: string]: never; }>;


export type CatalogEndpointsQuery = { rows: Array<{ code: string, url: string, enabled: boolean, price: number, ratePerMinute: number | null, definition: unknown }> };

export type CatalogCalendarsQueryVariables = Exact<{ [key: string]: never; }>;


export type CatalogCalendarsQuery = { rows: Array<{ code: string, name: string, timeZone: string }> };

export type CalendarDefinitionsQueryVariables = Exact<{ [key: string]: never; }>;


export type CalendarDefinitionsQuery = { calendars: Array<{ code: string, definition: unknown }> };

export type SaveNodeMutationVariables = Exact<{
  input: SaveProjectNodeInput;
  createOnly?: boolean | null | undefined;
}>;


export type SaveNodeMutation = { result: { userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type RegisterActionMutationVariables = Exact<{
  input: RegisterActionInput;
  createOnly?: boolean | null | undefined;
}>;


export type RegisterActionMutation = { result: { userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type PublishWorkflowMutationVariables = Exact<{
  input: PublishWorkflowInput;
  expectedVersion?: number | null | undefined;
  createOnly?: boolean | null | undefined;
}>;


export type PublishWorkflowMutation = { result: { userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type SaveEndpointMutationVariables = Exact<{
  input: SaveEndpointInput;
  createOnly?: boolean | null | undefined;
}>;


export type SaveEndpointMutation = { result: { secret: string | null, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type SaveCalendarMutationVariables = Exact<{
  input: SaveCalendarInput;
  createOnly?: boolean | null | undefined;
}>;


export type SaveCalendarMutation = { result: { warnings: Array<string>, calendar: { code: string } | null, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type DeleteCalendarMutationVariables = Exact<{
  code: string;
}>;


export type DeleteCalendarMutation = { result: { userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type DeleteEndpointMutationVariables = Exact<{
  code: string;
}>;


export type DeleteEndpointMutation = { result: { userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type DeleteWorkflowMutationVariables = Exact<{
  code: string;
}>;


export type DeleteWorkflowMutation = { result: { userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type TestEndpointMutationVariables = Exact<{
  code: string;
}>;


export type TestEndpointMutation = { result: { userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type BulkFragment = { count: number, cursor: string | null, refused: number, message: string | null, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> };

export type RetryRunsMutationVariables = Exact<{
  filter: RunFilter;
  after?: string | null | undefined;
  dryRun?: boolean | null | undefined;
}>;


export type RetryRunsMutation = { result: { count: number, cursor: string | null, refused: number, message: string | null, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type CancelRunsMutationVariables = Exact<{
  filter: RunFilter;
  after?: string | null | undefined;
  dryRun?: boolean | null | undefined;
}>;


export type CancelRunsMutation = { result: { count: number, cursor: string | null, refused: number, message: string | null, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type SetEnabledManyMutationVariables = Exact<{
  filter: ScheduledActivityFilter;
  enabled: boolean;
  until?: string | null | undefined;
  note?: string | null | undefined;
  after?: string | null | undefined;
  dryRun?: boolean | null | undefined;
}>;


export type SetEnabledManyMutation = { result: { count: number, cursor: string | null, refused: number, message: string | null, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type RefusalFragment = { code: UserErrorCode, field: Array<string> | null, message: string };

export type PagingFragment = { hasNextPage: boolean, endCursor: string | null };

export type ActivityNameFragment = { id: string, name: string | null, key: string | null, action: string | null, workflowCode: string | null, activityType: ActivityType };

export type QuotaFragment = { kind: QuotaKind, used: number, limit: number | null };

export type PresentQueryVariables = Exact<{ [key: string]: never; }>;


export type PresentQuery = { eventCursor: string, serverTime: string };

export type MeQueryVariables = Exact<{ [key: string]: never; }>;


export type MeQuery = { me: { tokenId: string | null, operations: Array<string>, user: { username: string, role: Role, groups: Array<string>, agents: Array<{ id: string, name: string }> }, agent: { id: string, name: string } | null } };

export type OffersQueryVariables = Exact<{ [key: string]: never; }>;


export type OffersQuery = { actions: Array<{ code: string, deprecated: boolean, requires: Array<ActionRequirement> }>, workflows: Array<{ code: string }>, endpoints: Array<{ code: string }>, calendars: Array<{ code: string, name: string }>, projectNodes: Array<{ path: string }> };

export type NodesQueryVariables = Exact<{ [key: string]: never; }>;


export type NodesQuery = { projectNodes: Array<{ path: string }> };

export type RunInvalidationSubscriptionVariables = Exact<{
  filter?: RunEventFilter | null | undefined;
  after?: string | null | undefined;
}>;


export type RunInvalidationSubscription = { runEvents: { cursor: string } };

export type ActivityInvalidationSubscriptionVariables = Exact<{
  filter?: ScheduledActivityFilter | null | undefined;
  after?: string | null | undefined;
}>;


export type ActivityInvalidationSubscription = { activityEvents: { cursor: string } };

export type NotificationInvalidationSubscriptionVariables = Exact<{
  after?: string | null | undefined;
}>;


export type NotificationInvalidationSubscription = { notificationReceived: { cursor: string } };

export type QuestionFragment = { id: string, title: string };

export type ApprovalsQueryVariables = Exact<{
  after?: string | null | undefined;
}>;


export type ApprovalsQuery = { approvals: { nodes: Array<{ requestedAt: string, expiresAt: string, id: string, title: string, run: { id: string, parent: { id: string } | null, activity: { id: string, name: string | null, key: string | null, action: string | null, workflowCode: string | null, activityType: ActivityType } } | null }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type ApprovalIdsQueryVariables = Exact<{
  first: number;
}>;


export type ApprovalIdsQuery = { approvals: { nodes: Array<{ id: string }> } };

export type AnswerApprovalMutationVariables = Exact<{
  id: string | number;
  approve: boolean;
  note?: string | null | undefined;
}>;


export type AnswerApprovalMutation = { result: { userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type NotificationRowFragment = { id: string, title: string, message: string | null, url: string | null, createdAt: string, run: { id: string, activity: { activityType: ActivityType } } | null };

export type NotificationsQueryVariables = Exact<{
  after?: string | null | undefined;
}>;


export type NotificationsQuery = { notifications: { nodes: Array<{ id: string, title: string, message: string | null, url: string | null, createdAt: string, run: { id: string, activity: { activityType: ActivityType } } | null }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type LatestNotificationsQueryVariables = Exact<{ [key: string]: never; }>;


export type LatestNotificationsQuery = { notifications: { nodes: Array<{ id: string, title: string, message: string | null, url: string | null, createdAt: string, run: { id: string, activity: { activityType: ActivityType } } | null }> } };

export type ConfirmationsQueryVariables = Exact<{ [key: string]: never; }>;


export type ConfirmationsQuery = { confirmations: Array<{ id: string, operation: ConfirmedOperation, input: unknown, expiresAt: string, retryOf: { id: string } | null, agent: { name: string }, activity: { id: string, name: string | null, key: string | null, action: string | null, workflowCode: string | null, activityType: ActivityType } }> };

export type AnswerConfirmationMutationVariables = Exact<{
  id: string | number;
  approve: boolean;
}>;


export type AnswerConfirmationMutation = { result: { run: { id: string, status: RunStatus, message: string | null } | null, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type AtPresentQueryVariables = Exact<{
  active?: Array<RunStatus> | RunStatus | null | undefined;
  until: string;
}>;


export type AtPresentQuery = { any: { nodes: Array<{ id: string }> }, active: { totalCount: number, nodes: Array<{ id: string, status: RunStatus, cause: RunCause, message: string | null, occurrenceCount: number, attempt: number, scheduledAt: string, firedAt: string, startedAt: string | null, finishedAt: string | null, error: { type: string, message: string } | null, activity: { id: string, name: string | null, key: string | null, action: string | null, workflowCode: string | null, activityType: ActivityType } }> }, running: { nodes: Array<{ id: string, status: RunStatus, cause: RunCause, message: string | null, occurrenceCount: number, attempt: number, scheduledAt: string, firedAt: string, startedAt: string | null, finishedAt: string | null, error: { type: string, message: string } | null, activity: { id: string, name: string | null, key: string | null, action: string | null, workflowCode: string | null, activityType: ActivityType } }> }, failing: { nodes: Array<{ id: string, kind: AlertKind, message: string, openedAt: string, resolvedAt: string | null, run: { id: string, status: RunStatus, message: string | null, error: { type: string, message: string } | null } | null, activity: { id: string, name: string | null, key: string | null, action: string | null, workflowCode: string | null, activityType: ActivityType } }> }, next: Array<{ activity: { scheduleDescription: string, id: string, name: string | null, key: string | null, action: string | null, workflowCode: string | null, activityType: ActivityType }, occurrence: { at: string, note: string | null, skipReason: RunReason | null, deferredUntil: string | null, shiftedFrom: string | null } }> };

export type BucketFragment = { from: string, complete: boolean, total: number, active: number, succeeded: number, failed: number, timedOut: number, cancelled: number, skipped: number, rejected: number, lateness: { p50: number, p95: number, max: number } | null };

export type StatisticsQueryVariables = Exact<{
  from: string;
  to: string;
  bucket: string;
  since: string;
}>;


export type StatisticsQuery = { buckets: Array<{ from: string, complete: boolean, total: number, active: number, succeeded: number, failed: number, timedOut: number, cancelled: number, skipped: number, rejected: number, lateness: { p50: number, p95: number, max: number } | null }>, whole: Array<{ from: string, complete: boolean, total: number, active: number, succeeded: number, failed: number, timedOut: number, cancelled: number, skipped: number, rejected: number, lateness: { p50: number, p95: number, max: number } | null }> };

export type LaneFragment = { id: string, name: string | null, key: string | null, action: string | null, workflowCode: string | null, activityType: ActivityType, runs: { nodes: Array<{ id: string, status: RunStatus, scheduledAt: string }> }, upcoming: Array<{ at: string, skipReason: RunReason | null, deferredUntil: string | null }> };

export type TimelineQueryVariables = Exact<{
  lanes: number;
  marks: number;
}>;


export type TimelineQuery = { scheduledActivities: { nodes: Array<{ id: string, name: string | null, key: string | null, action: string | null, workflowCode: string | null, activityType: ActivityType, runs: { nodes: Array<{ id: string, status: RunStatus, scheduledAt: string }> }, upcoming: Array<{ at: string, skipReason: RunReason | null, deferredUntil: string | null }> }>, pageInfo: { hasNextPage: boolean } } };

export type RunRowFragment = { id: string, status: RunStatus, cause: RunCause, message: string | null, occurrenceCount: number, attempt: number, scheduledAt: string, firedAt: string, startedAt: string | null, finishedAt: string | null, error: { type: string, message: string } | null, activity: { id: string, name: string | null, key: string | null, action: string | null, workflowCode: string | null, activityType: ActivityType } };

export type ChildRunFragment = { id: string, status: RunStatus, cause: RunCause, stepId: string | null, seq: number | null, attempt: number, reason: RunReason | null, waitsUntil: string | null, startedAt: string | null, finishedAt: string | null, message: string | null, approval: { id: string, title: string } | null, error: { type: string, message: string } | null };

export type RunDetailFragment = { reason: RunReason | null, waitsUntil: string | null, nextAttemptAt: string | null, runAs: string, activityRevision: number, workflowCode: string | null, workflowVersion: number | null, commitSha: string | null, traceId: string | null, stepId: string | null, seq: number | null, input: unknown, output: unknown, progress: unknown, id: string, status: RunStatus, cause: RunCause, message: string | null, occurrenceCount: number, attempt: number, scheduledAt: string, firedAt: string, startedAt: string | null, finishedAt: string | null, approval: { id: string, title: string } | null, retryOf: { id: string } | null, retriedBy: { id: string } | null, parent: { id: string } | null, activity: { disabledReason: DisabledReason | null, id: string, name: string | null, key: string | null, action: string | null, workflowCode: string | null, activityType: ActivityType, grants: Array<{ access: Access, agent: { id: string, name: string } }> }, attempts: Array<{ number: number, startedAt: string, finishedAt: string | null, error: { type: string, message: string } | null }>, triggerEvent: { source: string, type: string | null, sourceEventId: string, payload: unknown } | null, firstChildren: { nodes: Array<{ cause: RunCause, stepId: string | null }> }, error: { type: string, message: string } | null };

export type RunsQueryVariables = Exact<{
  filter?: RunFilter | null | undefined;
  after?: string | null | undefined;
}>;


export type RunsQuery = { runs: { nodes: Array<{ id: string, status: RunStatus, cause: RunCause, message: string | null, occurrenceCount: number, attempt: number, scheduledAt: string, firedAt: string, startedAt: string | null, finishedAt: string | null, error: { type: string, message: string } | null, activity: { id: string, name: string | null, key: string | null, action: string | null, workflowCode: string | null, activityType: ActivityType } }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type RunQueryVariables = Exact<{
  id: string | number;
}>;


export type RunQuery = { run: { reason: RunReason | null, waitsUntil: string | null, nextAttemptAt: string | null, runAs: string, activityRevision: number, workflowCode: string | null, workflowVersion: number | null, commitSha: string | null, traceId: string | null, stepId: string | null, seq: number | null, input: unknown, output: unknown, progress: unknown, id: string, status: RunStatus, cause: RunCause, message: string | null, occurrenceCount: number, attempt: number, scheduledAt: string, firedAt: string, startedAt: string | null, finishedAt: string | null, approval: { id: string, title: string } | null, retryOf: { id: string } | null, retriedBy: { id: string } | null, parent: { id: string } | null, activity: { disabledReason: DisabledReason | null, id: string, name: string | null, key: string | null, action: string | null, workflowCode: string | null, activityType: ActivityType, grants: Array<{ access: Access, agent: { id: string, name: string } }> }, attempts: Array<{ number: number, startedAt: string, finishedAt: string | null, error: { type: string, message: string } | null }>, triggerEvent: { source: string, type: string | null, sourceEventId: string, payload: unknown } | null, firstChildren: { nodes: Array<{ cause: RunCause, stepId: string | null }> }, error: { type: string, message: string } | null } | null };

export type RunLogQueryVariables = Exact<{
  id: string | number;
  last?: number | null | undefined;
}>;


export type RunLogQuery = { run: { log: Array<{ at: string, text: string, offset: number }> } | null };

export type ChildrenQueryVariables = Exact<{
  id: string | number;
  after?: string | null | undefined;
}>;


export type ChildrenQuery = { run: { children: { nodes: Array<{ id: string, status: RunStatus, cause: RunCause, stepId: string | null, seq: number | null, attempt: number, reason: RunReason | null, waitsUntil: string | null, startedAt: string | null, finishedAt: string | null, message: string | null, approval: { id: string, title: string } | null, error: { type: string, message: string } | null }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } } | null };

export type StepsQueryVariables = Exact<{
  code: string;
  version?: number | null | undefined;
}>;


export type StepsQuery = { workflow: { steps: Array<{ id: string, type: string, needs: Array<string> }> } | null };

export type RetryRunMutationVariables = Exact<{
  id: string | number;
}>;


export type RetryRunMutation = { result: { run: { id: string } | null, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type CancelRunMutationVariables = Exact<{
  id: string | number;
}>;


export type CancelRunMutation = { result: { userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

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
export const ActivityNameFragmentDoc = new TypedDocumentString(`
    fragment ActivityName on ScheduledActivity {
  id
  name
  key
  action
  workflowCode
  activityType
}
    `, {"fragmentName":"ActivityName"}) as unknown as TypedDocumentString<ActivityNameFragment, unknown>;
export const ActivityStateFragmentDoc = new TypedDocumentString(`
    fragment ActivityState on ScheduledActivity {
  ...ActivityName
  nodePath
  enabled
  disabledReason
  disabledUntil
  disabledNote
  nextRunAt
  nextFiringAt
  runAs
  createdBy
  grants {
    access
    agent {
      id
      name
    }
  }
  scheduleKind
  scheduleDescription
  timeZone
}
    fragment ActivityName on ScheduledActivity {
  id
  name
  key
  action
  workflowCode
  activityType
}`, {"fragmentName":"ActivityState"}) as unknown as TypedDocumentString<ActivityStateFragment, unknown>;
export const ActivityRowFragmentDoc = new TypedDocumentString(`
    fragment ActivityRow on ScheduledActivity {
  ...ActivityState
  runs(first: 10) {
    nodes {
      id
      status
      scheduledAt
    }
  }
}
    fragment ActivityState on ScheduledActivity {
  ...ActivityName
  nodePath
  enabled
  disabledReason
  disabledUntil
  disabledNote
  nextRunAt
  nextFiringAt
  runAs
  createdBy
  grants {
    access
    agent {
      id
      name
    }
  }
  scheduleKind
  scheduleDescription
  timeZone
}
fragment ActivityName on ScheduledActivity {
  id
  name
  key
  action
  workflowCode
  activityType
}`, {"fragmentName":"ActivityRow"}) as unknown as TypedDocumentString<ActivityRowFragment, unknown>;
export const FiredRunFragmentDoc = new TypedDocumentString(`
    fragment FiredRun on Run {
  id
  status
  message
}
    `, {"fragmentName":"FiredRun"}) as unknown as TypedDocumentString<FiredRunFragment, unknown>;
export const OccurrenceRowFragmentDoc = new TypedDocumentString(`
    fragment OccurrenceRow on Occurrence {
  at
  note
  skipReason
  deferredUntil
  shiftedFrom
}
    `, {"fragmentName":"OccurrenceRow"}) as unknown as TypedDocumentString<OccurrenceRowFragment, unknown>;
export const AlertRowFragmentDoc = new TypedDocumentString(`
    fragment AlertRow on Alert {
  id
  kind
  message
  openedAt
  resolvedAt
  run {
    id
    status
    message
    error {
      type
      message
    }
  }
  activity {
    ...ActivityName
  }
}
    fragment ActivityName on ScheduledActivity {
  id
  name
  key
  action
  workflowCode
  activityType
}`, {"fragmentName":"AlertRow"}) as unknown as TypedDocumentString<AlertRowFragment, unknown>;
export const ActivityDetailFragmentDoc = new TypedDocumentString(`
    fragment ActivityDetail on ScheduledActivity {
  ...ActivityState
  revision
  definition
  startAtIsDefault
  succeedWithin
  alertTo
  deleteWhenDone
  set
  openAlerts {
    ...AlertRow
  }
  follows {
    ...ActivityName
  }
  followers {
    ...ActivityName
  }
  runCount
  maximumRunCount
  overlapPolicy
  missedRunPolicy
  createdAt
  updatedAt
  deletedAt
  ownedBy
  agent {
    id
    name
  }
}
    fragment ActivityState on ScheduledActivity {
  ...ActivityName
  nodePath
  enabled
  disabledReason
  disabledUntil
  disabledNote
  nextRunAt
  nextFiringAt
  runAs
  createdBy
  grants {
    access
    agent {
      id
      name
    }
  }
  scheduleKind
  scheduleDescription
  timeZone
}
fragment AlertRow on Alert {
  id
  kind
  message
  openedAt
  resolvedAt
  run {
    id
    status
    message
    error {
      type
      message
    }
  }
  activity {
    ...ActivityName
  }
}
fragment ActivityName on ScheduledActivity {
  id
  name
  key
  action
  workflowCode
  activityType
}`, {"fragmentName":"ActivityDetail"}) as unknown as TypedDocumentString<ActivityDetailFragment, unknown>;
export const QuotaFragmentDoc = new TypedDocumentString(`
    fragment Quota on QuotaUse {
  kind
  used
  limit
}
    `, {"fragmentName":"Quota"}) as unknown as TypedDocumentString<QuotaFragment, unknown>;
export const TokenRowFragmentDoc = new TypedDocumentString(`
    fragment TokenRow on Token {
  id
  name
  agentId
  expiresAt
  readOnly
  public
  workerActions
  producerProjects
}
    `, {"fragmentName":"TokenRow"}) as unknown as TypedDocumentString<TokenRowFragment, unknown>;
export const UserRowFragmentDoc = new TypedDocumentString(`
    fragment UserRow on User {
  username
  role
  groups
  disabled
  walletBalance
  quotas {
    ...Quota
  }
  tokens {
    ...TokenRow
  }
  agents {
    id
    name
    quotas @include(if: $withAgentQuotas) {
      ...Quota
    }
  }
}
    fragment TokenRow on Token {
  id
  name
  agentId
  expiresAt
  readOnly
  public
  workerActions
  producerProjects
}
fragment Quota on QuotaUse {
  kind
  used
  limit
}`, {"fragmentName":"UserRow"}) as unknown as TypedDocumentString<UserRowFragment, unknown>;
export const AuditRowFragmentDoc = new TypedDocumentString(`
    fragment AuditRow on AuditEntry {
  id
  at
  operation
  username
  agentId
  subject
  activity {
    ...ActivityName
  }
  refused
  changes
}
    fragment ActivityName on ScheduledActivity {
  id
  name
  key
  action
  workflowCode
  activityType
}`, {"fragmentName":"AuditRow"}) as unknown as TypedDocumentString<AuditRowFragment, unknown>;
export const RefusalFragmentDoc = new TypedDocumentString(`
    fragment Refusal on UserError {
  code
  field
  message
}
    `, {"fragmentName":"Refusal"}) as unknown as TypedDocumentString<RefusalFragment, unknown>;
export const BulkFragmentDoc = new TypedDocumentString(`
    fragment Bulk on BulkPayload {
  count
  cursor
  refused
  message
  userErrors {
    ...Refusal
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}`, {"fragmentName":"Bulk"}) as unknown as TypedDocumentString<BulkFragment, unknown>;
export const PagingFragmentDoc = new TypedDocumentString(`
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}
    `, {"fragmentName":"Paging"}) as unknown as TypedDocumentString<PagingFragment, unknown>;
export const NotificationRowFragmentDoc = new TypedDocumentString(`
    fragment NotificationRow on Notification {
  id
  title
  message
  url
  createdAt
  run {
    id
    activity {
      activityType
    }
  }
}
    `, {"fragmentName":"NotificationRow"}) as unknown as TypedDocumentString<NotificationRowFragment, unknown>;
export const BucketFragmentDoc = new TypedDocumentString(`
    fragment Bucket on RunBucket {
  from
  complete
  total
  active
  succeeded
  failed
  timedOut
  cancelled
  skipped
  rejected
  lateness {
    p50
    p95
    max
  }
}
    `, {"fragmentName":"Bucket"}) as unknown as TypedDocumentString<BucketFragment, unknown>;
export const LaneFragmentDoc = new TypedDocumentString(`
    fragment Lane on ScheduledActivity {
  ...ActivityName
  runs(first: $marks) {
    nodes {
      id
      status
      scheduledAt
    }
  }
  upcoming(count: $marks) {
    at
    skipReason
    deferredUntil
  }
}
    fragment ActivityName on ScheduledActivity {
  id
  name
  key
  action
  workflowCode
  activityType
}`, {"fragmentName":"Lane"}) as unknown as TypedDocumentString<LaneFragment, unknown>;
export const QuestionFragmentDoc = new TypedDocumentString(`
    fragment Question on Approval {
  id
  title
}
    `, {"fragmentName":"Question"}) as unknown as TypedDocumentString<QuestionFragment, unknown>;
export const ChildRunFragmentDoc = new TypedDocumentString(`
    fragment ChildRun on Run {
  id
  status
  cause
  stepId
  seq
  attempt
  reason
  waitsUntil
  approval {
    ...Question
  }
  startedAt
  finishedAt
  message
  error {
    type
    message
  }
}
    fragment Question on Approval {
  id
  title
}`, {"fragmentName":"ChildRun"}) as unknown as TypedDocumentString<ChildRunFragment, unknown>;
export const RunRowFragmentDoc = new TypedDocumentString(`
    fragment RunRow on Run {
  id
  status
  cause
  message
  occurrenceCount
  attempt
  scheduledAt
  firedAt
  startedAt
  finishedAt
  error {
    type
    message
  }
  activity {
    ...ActivityName
  }
}
    fragment ActivityName on ScheduledActivity {
  id
  name
  key
  action
  workflowCode
  activityType
}`, {"fragmentName":"RunRow"}) as unknown as TypedDocumentString<RunRowFragment, unknown>;
export const RunDetailFragmentDoc = new TypedDocumentString(`
    fragment RunDetail on Run {
  ...RunRow
  reason
  waitsUntil
  approval {
    ...Question
  }
  retryOf {
    id
  }
  retriedBy {
    id
  }
  nextAttemptAt
  runAs
  activityRevision
  workflowCode
  workflowVersion
  commitSha
  traceId
  stepId
  seq
  input
  output
  progress
  parent {
    id
  }
  activity {
    disabledReason
    grants {
      access
      agent {
        id
        name
      }
    }
  }
  attempts {
    number
    startedAt
    finishedAt
    error {
      type
      message
    }
  }
  triggerEvent {
    source
    type
    sourceEventId
    payload
  }
  firstChildren: children(first: 250) {
    nodes {
      cause
      stepId
    }
  }
}
    fragment ActivityName on ScheduledActivity {
  id
  name
  key
  action
  workflowCode
  activityType
}
fragment Question on Approval {
  id
  title
}
fragment RunRow on Run {
  id
  status
  cause
  message
  occurrenceCount
  attempt
  scheduledAt
  firedAt
  startedAt
  finishedAt
  error {
    type
    message
  }
  activity {
    ...ActivityName
  }
}`, {"fragmentName":"RunDetail"}) as unknown as TypedDocumentString<RunDetailFragment, unknown>;
export const QuotasDocument = new TypedDocumentString(`
    query Quotas {
  me {
    user {
      walletBalance
      quotas {
        ...Quota
      }
      agents {
        id
        name
        quotas {
          ...Quota
        }
      }
    }
    agent {
      id
      name
      quotas {
        ...Quota
      }
    }
  }
}
    fragment Quota on QuotaUse {
  kind
  used
  limit
}`) as unknown as TypedDocumentString<QuotasQuery, QuotasQueryVariables>;
export const TokensDocument = new TypedDocumentString(`
    query Tokens {
  me {
    webhookSecret
    user {
      tokens {
        ...TokenRow
      }
      agents {
        id
        name
      }
    }
  }
}
    fragment TokenRow on Token {
  id
  name
  agentId
  expiresAt
  readOnly
  public
  workerActions
  producerProjects
}`) as unknown as TypedDocumentString<TokensQuery, TokensQueryVariables>;
export const CreateTokenDocument = new TypedDocumentString(`
    mutation CreateToken($input: CreateTokenInput!, $idempotencyKey: String!) {
  result: createToken(input: $input, idempotencyKey: $idempotencyKey) {
    secret
    userErrors {
      ...Refusal
    }
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}`) as unknown as TypedDocumentString<CreateTokenMutation, CreateTokenMutationVariables>;
export const RevokeTokenDocument = new TypedDocumentString(`
    mutation RevokeToken($id: ID!) {
  result: revokeToken(id: $id) {
    userErrors {
      ...Refusal
    }
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}`) as unknown as TypedDocumentString<RevokeTokenMutation, RevokeTokenMutationVariables>;
export const CreateAgentDocument = new TypedDocumentString(`
    mutation CreateAgent($name: String!, $idempotencyKey: String!) {
  result: createAgent(name: $name, idempotencyKey: $idempotencyKey) {
    userErrors {
      ...Refusal
    }
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}`) as unknown as TypedDocumentString<CreateAgentMutation, CreateAgentMutationVariables>;
export const DeleteAgentDocument = new TypedDocumentString(`
    mutation DeleteAgent($id: ID!) {
  result: deleteAgent(id: $id) {
    userErrors {
      ...Refusal
    }
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}`) as unknown as TypedDocumentString<DeleteAgentMutation, DeleteAgentMutationVariables>;
export const SetQuotasDocument = new TypedDocumentString(`
    mutation SetQuotas($input: SetQuotasInput!) {
  result: setQuotas(input: $input) {
    userErrors {
      ...Refusal
    }
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}`) as unknown as TypedDocumentString<SetQuotasMutation, SetQuotasMutationVariables>;
export const RotateWebhookSecretDocument = new TypedDocumentString(`
    mutation RotateWebhookSecret {
  result: rotateWebhookSecret {
    userErrors {
      ...Refusal
    }
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}`) as unknown as TypedDocumentString<RotateWebhookSecretMutation, RotateWebhookSecretMutationVariables>;
export const ActivitiesDocument = new TypedDocumentString(`
    query Activities($filter: ScheduledActivityFilter, $orderBy: ScheduledActivityOrder, $after: String) {
  scheduledActivities(filter: $filter, orderBy: $orderBy, after: $after) {
    nodes {
      ...ActivityRow
    }
    pageInfo {
      ...Paging
    }
  }
}
    fragment ActivityState on ScheduledActivity {
  ...ActivityName
  nodePath
  enabled
  disabledReason
  disabledUntil
  disabledNote
  nextRunAt
  nextFiringAt
  runAs
  createdBy
  grants {
    access
    agent {
      id
      name
    }
  }
  scheduleKind
  scheduleDescription
  timeZone
}
fragment ActivityRow on ScheduledActivity {
  ...ActivityState
  runs(first: 10) {
    nodes {
      id
      status
      scheduledAt
    }
  }
}
fragment Paging on PageInfo {
  hasNextPage
  endCursor
}
fragment ActivityName on ScheduledActivity {
  id
  name
  key
  action
  workflowCode
  activityType
}`) as unknown as TypedDocumentString<ActivitiesQuery, ActivitiesQueryVariables>;
export const ActivityCountDocument = new TypedDocumentString(`
    query ActivityCount($filter: ScheduledActivityFilter) {
  scheduledActivities(filter: $filter, first: 1) {
    totalCount
  }
}
    `) as unknown as TypedDocumentString<ActivityCountQuery, ActivityCountQueryVariables>;
export const FindActivitiesDocument = new TypedDocumentString(`
    query FindActivities($search: String!) {
  exact: scheduledActivities(filter: {name: $search}, first: 8) {
    nodes {
      ...ActivityName
    }
  }
  partial: scheduledActivities(filter: {search: $search}, orderBy: NAME, first: 8) {
    nodes {
      ...ActivityName
    }
    pageInfo {
      hasNextPage
    }
  }
}
    fragment ActivityName on ScheduledActivity {
  id
  name
  key
  action
  workflowCode
  activityType
}`) as unknown as TypedDocumentString<FindActivitiesQuery, FindActivitiesQueryVariables>;
export const ActivityDocument = new TypedDocumentString(`
    query Activity($id: ID!) {
  scheduledActivity(id: $id) {
    ...ActivityDetail
  }
}
    fragment ActivityState on ScheduledActivity {
  ...ActivityName
  nodePath
  enabled
  disabledReason
  disabledUntil
  disabledNote
  nextRunAt
  nextFiringAt
  runAs
  createdBy
  grants {
    access
    agent {
      id
      name
    }
  }
  scheduleKind
  scheduleDescription
  timeZone
}
fragment ActivityDetail on ScheduledActivity {
  ...ActivityState
  revision
  definition
  startAtIsDefault
  succeedWithin
  alertTo
  deleteWhenDone
  set
  openAlerts {
    ...AlertRow
  }
  follows {
    ...ActivityName
  }
  followers {
    ...ActivityName
  }
  runCount
  maximumRunCount
  overlapPolicy
  missedRunPolicy
  createdAt
  updatedAt
  deletedAt
  ownedBy
  agent {
    id
    name
  }
}
fragment AlertRow on Alert {
  id
  kind
  message
  openedAt
  resolvedAt
  run {
    id
    status
    message
    error {
      type
      message
    }
  }
  activity {
    ...ActivityName
  }
}
fragment ActivityName on ScheduledActivity {
  id
  name
  key
  action
  workflowCode
  activityType
}`) as unknown as TypedDocumentString<ActivityQuery, ActivityQueryVariables>;
export const UpcomingDocument = new TypedDocumentString(`
    query Upcoming($id: ID!) {
  scheduledActivity(id: $id) {
    upcoming(count: 25) {
      ...OccurrenceRow
    }
  }
}
    fragment OccurrenceRow on Occurrence {
  at
  note
  skipReason
  deferredUntil
  shiftedFrom
}`) as unknown as TypedDocumentString<UpcomingQuery, UpcomingQueryVariables>;
export const ExplainDocument = new TypedDocumentString(`
    query Explain($id: ID!, $at: DateTime!) {
  explain(id: $id, at: $at) {
    verdict
    message
    run {
      id
    }
  }
}
    `) as unknown as TypedDocumentString<ExplainQuery, ExplainQueryVariables>;
export const PreviewDocument = new TypedDocumentString(`
    query Preview($input: PreviewScheduleInput!) {
  result: previewSchedule(input: $input) {
    description
    occurrences {
      ...OccurrenceRow
    }
    userErrors {
      ...Refusal
    }
  }
}
    fragment OccurrenceRow on Occurrence {
  at
  note
  skipReason
  deferredUntil
  shiftedFrom
}
fragment Refusal on UserError {
  code
  field
  message
}`) as unknown as TypedDocumentString<PreviewQuery, PreviewQueryVariables>;
export const OwnQuotasDocument = new TypedDocumentString(`
    query OwnQuotas {
  me {
    user {
      quotas {
        ...Quota
      }
    }
    agent {
      quotas {
        ...Quota
      }
    }
  }
}
    fragment Quota on QuotaUse {
  kind
  used
  limit
}`) as unknown as TypedDocumentString<OwnQuotasQuery, OwnQuotasQueryVariables>;
export const PlannedFiresDocument = new TypedDocumentString(`
    query PlannedFires($until: DateTime!, $createdBy: String!) {
  upcomingOccurrences(until: $until, first: 1000, filter: {createdBy: $createdBy}) {
    activity {
      activityType
    }
  }
}
    `) as unknown as TypedDocumentString<PlannedFiresQuery, PlannedFiresQueryVariables>;
export const CreateActivityDocument = new TypedDocumentString(`
    mutation CreateActivity($input: CreateScheduledActivityInput!, $idempotencyKey: String!) {
  result: createScheduledActivity(input: $input, idempotencyKey: $idempotencyKey) {
    deduplicated
    scheduledActivity {
      id
      revision
      definition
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
}`) as unknown as TypedDocumentString<CreateActivityMutation, CreateActivityMutationVariables>;
export const UpdateActivityDocument = new TypedDocumentString(`
    mutation UpdateActivity($id: ID!, $input: UpdateScheduledActivityInput!) {
  result: updateScheduledActivity(id: $id, input: $input) {
    userErrors {
      ...Refusal
    }
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}`) as unknown as TypedDocumentString<UpdateActivityMutation, UpdateActivityMutationVariables>;
export const SetEnabledDocument = new TypedDocumentString(`
    mutation SetEnabled($id: ID!, $enabled: Boolean!, $until: DateTime, $note: String) {
  result: setEnabled(id: $id, enabled: $enabled, until: $until, note: $note) {
    userErrors {
      ...Refusal
    }
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}`) as unknown as TypedDocumentString<SetEnabledMutation, SetEnabledMutationVariables>;
export const RunNowDocument = new TypedDocumentString(`
    mutation RunNow($id: ID!, $input: JSON, $idempotencyKey: String!) {
  result: runNow(id: $id, input: $input, idempotencyKey: $idempotencyKey) {
    deduplicated
    run {
      ...FiredRun
    }
    confirmation {
      id
    }
    userErrors {
      ...Refusal
    }
  }
}
    fragment FiredRun on Run {
  id
  status
  message
}
fragment Refusal on UserError {
  code
  field
  message
}`) as unknown as TypedDocumentString<RunNowMutation, RunNowMutationVariables>;
export const DeleteActivityDocument = new TypedDocumentString(`
    mutation DeleteActivity($id: ID!) {
  result: deleteScheduledActivity(id: $id) {
    confirmation {
      id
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
}`) as unknown as TypedDocumentString<DeleteActivityMutation, DeleteActivityMutationVariables>;
export const SkipOccurrenceDocument = new TypedDocumentString(`
    mutation SkipOccurrence($id: ID!, $at: DateTime!, $skip: Boolean!) {
  result: skipOccurrence(id: $id, at: $at, skip: $skip) {
    userErrors {
      ...Refusal
    }
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}`) as unknown as TypedDocumentString<SkipOccurrenceMutation, SkipOccurrenceMutationVariables>;
export const SetGrantDocument = new TypedDocumentString(`
    mutation SetGrant($activityId: ID!, $agentId: ID!, $access: Access) {
  result: setGrant(activityId: $activityId, agentId: $agentId, access: $access) {
    userErrors {
      ...Refusal
    }
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}`) as unknown as TypedDocumentString<SetGrantMutation, SetGrantMutationVariables>;
export const BackfillDocument = new TypedDocumentString(`
    mutation Backfill($id: ID!, $from: DateTime!, $to: DateTime!) {
  result: backfill(id: $id, from: $from, to: $to) {
    queued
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
}`) as unknown as TypedDocumentString<BackfillMutation, BackfillMutationVariables>;
export const UsersDocument = new TypedDocumentString(`
    query Users($search: String, $after: String, $withAgentQuotas: Boolean!) {
  users(search: $search, after: $after) {
    nodes {
      ...UserRow
    }
    pageInfo {
      ...Paging
    }
  }
}
    fragment TokenRow on Token {
  id
  name
  agentId
  expiresAt
  readOnly
  public
  workerActions
  producerProjects
}
fragment UserRow on User {
  username
  role
  groups
  disabled
  walletBalance
  quotas {
    ...Quota
  }
  tokens {
    ...TokenRow
  }
  agents {
    id
    name
    quotas @include(if: $withAgentQuotas) {
      ...Quota
    }
  }
}
fragment Paging on PageInfo {
  hasNextPage
  endCursor
}
fragment Quota on QuotaUse {
  kind
  used
  limit
}`) as unknown as TypedDocumentString<UsersQuery, UsersQueryVariables>;
export const DefaultQuotasDocument = new TypedDocumentString(`
    query DefaultQuotas {
  defaultQuotas {
    kind
    limit
  }
}
    `) as unknown as TypedDocumentString<DefaultQuotasQuery, DefaultQuotasQueryVariables>;
export const AuditLogDocument = new TypedDocumentString(`
    query AuditLog($activityId: ID, $subject: String, $username: String, $operation: String, $refused: Boolean, $after: String) {
  auditLog(
    activityId: $activityId
    subject: $subject
    username: $username
    operation: $operation
    refused: $refused
    after: $after
  ) {
    nodes {
      ...AuditRow
    }
    pageInfo {
      ...Paging
    }
  }
}
    fragment AuditRow on AuditEntry {
  id
  at
  operation
  username
  agentId
  subject
  activity {
    ...ActivityName
  }
  refused
  changes
}
fragment Paging on PageInfo {
  hasNextPage
  endCursor
}
fragment ActivityName on ScheduledActivity {
  id
  name
  key
  action
  workflowCode
  activityType
}`) as unknown as TypedDocumentString<AuditLogQuery, AuditLogQueryVariables>;
export const SaveUserDocument = new TypedDocumentString(`
    mutation SaveUser($input: SaveUserInput!, $createOnly: Boolean) {
  result: saveUser(input: $input, createOnly: $createOnly) {
    userErrors {
      ...Refusal
    }
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}`) as unknown as TypedDocumentString<SaveUserMutation, SaveUserMutationVariables>;
export const CreditWalletDocument = new TypedDocumentString(`
    mutation CreditWallet($username: String!, $amount: Int!, $idempotencyKey: String!) {
  result: creditWallet(
    username: $username
    amount: $amount
    idempotencyKey: $idempotencyKey
  ) {
    userErrors {
      ...Refusal
    }
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}`) as unknown as TypedDocumentString<CreditWalletMutation, CreditWalletMutationVariables>;
export const AlertsDocument = new TypedDocumentString(`
    query Alerts($open: Boolean!, $underNodePath: String, $after: String) {
  alerts(open: $open, underNodePath: $underNodePath, after: $after) {
    nodes {
      ...AlertRow
    }
    pageInfo {
      ...Paging
    }
  }
}
    fragment AlertRow on Alert {
  id
  kind
  message
  openedAt
  resolvedAt
  run {
    id
    status
    message
    error {
      type
      message
    }
  }
  activity {
    ...ActivityName
  }
}
fragment Paging on PageInfo {
  hasNextPage
  endCursor
}
fragment ActivityName on ScheduledActivity {
  id
  name
  key
  action
  workflowCode
  activityType
}`) as unknown as TypedDocumentString<AlertsQuery, AlertsQueryVariables>;
export const OpenAlertIdsDocument = new TypedDocumentString(`
    query OpenAlertIds($first: Int!) {
  alerts(open: true, first: $first) {
    nodes {
      id
    }
  }
}
    `) as unknown as TypedDocumentString<OpenAlertIdsQuery, OpenAlertIdsQueryVariables>;
export const CalendarDaysDocument = new TypedDocumentString(`
    query CalendarDays($code: String!, $year: Int!) {
  calendarDays(code: $code, year: $year) {
    date
    isWhole
  }
}
    `) as unknown as TypedDocumentString<CalendarDaysQuery, CalendarDaysQueryVariables>;
export const CatalogNodesDocument = new TypedDocumentString(`
    query CatalogNodes {
  rows: projectNodes {
    path
    name
    state
    groups
    maxRunning
    maxQueued
    definition
  }
}
    `) as unknown as TypedDocumentString<CatalogNodesQuery, CatalogNodesQueryVariables>;
export const CatalogActionsDocument = new TypedDocumentString(`
    query CatalogActions {
  rows: actions {
    code
    kind
    description
    deprecated
    groups
    requires
    inputSchema
  }
}
    `) as unknown as TypedDocumentString<CatalogActionsQuery, CatalogActionsQueryVariables>;
export const CatalogWorkflowsDocument = new TypedDocumentString(`
    query CatalogWorkflows {
  rows: workflows {
    code
    name
    version
    publishedAt
    definition
    steps {
      id
      needs
    }
  }
}
    `) as unknown as TypedDocumentString<CatalogWorkflowsQuery, CatalogWorkflowsQueryVariables>;
export const CatalogEndpointsDocument = new TypedDocumentString(`
    query CatalogEndpoints {
  rows: endpoints {
    code
    url
    enabled
    price
    ratePerMinute
    definition
  }
}
    `) as unknown as TypedDocumentString<CatalogEndpointsQuery, CatalogEndpointsQueryVariables>;
export const CatalogCalendarsDocument = new TypedDocumentString(`
    query CatalogCalendars {
  rows: calendars {
    code
    name
    timeZone
  }
}
    `) as unknown as TypedDocumentString<CatalogCalendarsQuery, CatalogCalendarsQueryVariables>;
export const CalendarDefinitionsDocument = new TypedDocumentString(`
    query CalendarDefinitions {
  calendars {
    code
    definition
  }
}
    `) as unknown as TypedDocumentString<CalendarDefinitionsQuery, CalendarDefinitionsQueryVariables>;
export const SaveNodeDocument = new TypedDocumentString(`
    mutation SaveNode($input: SaveProjectNodeInput!, $createOnly: Boolean) {
  result: saveProjectNode(input: $input, createOnly: $createOnly) {
    userErrors {
      ...Refusal
    }
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}`) as unknown as TypedDocumentString<SaveNodeMutation, SaveNodeMutationVariables>;
export const RegisterActionDocument = new TypedDocumentString(`
    mutation RegisterAction($input: RegisterActionInput!, $createOnly: Boolean) {
  result: registerAction(input: $input, createOnly: $createOnly) {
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
export const PublishWorkflowDocument = new TypedDocumentString(`
    mutation PublishWorkflow($input: PublishWorkflowInput!, $expectedVersion: Int, $createOnly: Boolean) {
  result: publishWorkflow(
    input: $input
    expectedVersion: $expectedVersion
    createOnly: $createOnly
  ) {
    userErrors {
      ...Refusal
    }
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}`) as unknown as TypedDocumentString<PublishWorkflowMutation, PublishWorkflowMutationVariables>;
export const SaveEndpointDocument = new TypedDocumentString(`
    mutation SaveEndpoint($input: SaveEndpointInput!, $createOnly: Boolean) {
  result: saveEndpoint(input: $input, createOnly: $createOnly) {
    secret
    userErrors {
      ...Refusal
    }
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}`) as unknown as TypedDocumentString<SaveEndpointMutation, SaveEndpointMutationVariables>;
export const SaveCalendarDocument = new TypedDocumentString(`
    mutation SaveCalendar($input: SaveCalendarInput!, $createOnly: Boolean) {
  result: saveCalendar(input: $input, createOnly: $createOnly) {
    calendar {
      code
    }
    warnings
    userErrors {
      ...Refusal
    }
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}`) as unknown as TypedDocumentString<SaveCalendarMutation, SaveCalendarMutationVariables>;
export const DeleteCalendarDocument = new TypedDocumentString(`
    mutation DeleteCalendar($code: String!) {
  result: deleteCalendar(code: $code) {
    userErrors {
      ...Refusal
    }
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}`) as unknown as TypedDocumentString<DeleteCalendarMutation, DeleteCalendarMutationVariables>;
export const DeleteEndpointDocument = new TypedDocumentString(`
    mutation DeleteEndpoint($code: String!) {
  result: deleteEndpoint(code: $code) {
    userErrors {
      ...Refusal
    }
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}`) as unknown as TypedDocumentString<DeleteEndpointMutation, DeleteEndpointMutationVariables>;
export const DeleteWorkflowDocument = new TypedDocumentString(`
    mutation DeleteWorkflow($code: String!) {
  result: deleteWorkflow(code: $code) {
    userErrors {
      ...Refusal
    }
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}`) as unknown as TypedDocumentString<DeleteWorkflowMutation, DeleteWorkflowMutationVariables>;
export const TestEndpointDocument = new TypedDocumentString(`
    mutation TestEndpoint($code: String!) {
  result: testEndpoint(code: $code) {
    userErrors {
      ...Refusal
    }
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}`) as unknown as TypedDocumentString<TestEndpointMutation, TestEndpointMutationVariables>;
export const RetryRunsDocument = new TypedDocumentString(`
    mutation RetryRuns($filter: RunFilter!, $after: String, $dryRun: Boolean) {
  result: retryRuns(filter: $filter, after: $after, dryRun: $dryRun) {
    ...Bulk
  }
}
    fragment Bulk on BulkPayload {
  count
  cursor
  refused
  message
  userErrors {
    ...Refusal
  }
}
fragment Refusal on UserError {
  code
  field
  message
}`) as unknown as TypedDocumentString<RetryRunsMutation, RetryRunsMutationVariables>;
export const CancelRunsDocument = new TypedDocumentString(`
    mutation CancelRuns($filter: RunFilter!, $after: String, $dryRun: Boolean) {
  result: cancelRuns(filter: $filter, after: $after, dryRun: $dryRun) {
    ...Bulk
  }
}
    fragment Bulk on BulkPayload {
  count
  cursor
  refused
  message
  userErrors {
    ...Refusal
  }
}
fragment Refusal on UserError {
  code
  field
  message
}`) as unknown as TypedDocumentString<CancelRunsMutation, CancelRunsMutationVariables>;
export const SetEnabledManyDocument = new TypedDocumentString(`
    mutation SetEnabledMany($filter: ScheduledActivityFilter!, $enabled: Boolean!, $until: DateTime, $note: String, $after: String, $dryRun: Boolean) {
  result: setEnabledMany(
    filter: $filter
    enabled: $enabled
    until: $until
    note: $note
    after: $after
    dryRun: $dryRun
  ) {
    ...Bulk
  }
}
    fragment Bulk on BulkPayload {
  count
  cursor
  refused
  message
  userErrors {
    ...Refusal
  }
}
fragment Refusal on UserError {
  code
  field
  message
}`) as unknown as TypedDocumentString<SetEnabledManyMutation, SetEnabledManyMutationVariables>;
export const PresentDocument = new TypedDocumentString(`
    query Present {
  eventCursor
  serverTime
}
    `) as unknown as TypedDocumentString<PresentQuery, PresentQueryVariables>;
export const MeDocument = new TypedDocumentString(`
    query Me {
  me {
    user {
      username
      role
      groups
      agents {
        id
        name
      }
    }
    tokenId
    operations
    agent {
      id
      name
    }
  }
}
    `) as unknown as TypedDocumentString<MeQuery, MeQueryVariables>;
export const OffersDocument = new TypedDocumentString(`
    query Offers {
  actions {
    code
    deprecated
    requires
  }
  workflows {
    code
  }
  endpoints {
    code
  }
  calendars {
    code
    name
  }
  projectNodes {
    path
  }
}
    `) as unknown as TypedDocumentString<OffersQuery, OffersQueryVariables>;
export const NodesDocument = new TypedDocumentString(`
    query Nodes {
  projectNodes {
    path
  }
}
    `) as unknown as TypedDocumentString<NodesQuery, NodesQueryVariables>;
export const RunInvalidationDocument = new TypedDocumentString(`
    subscription RunInvalidation($filter: RunEventFilter, $after: String) {
  runEvents(filter: $filter, after: $after) {
    cursor
  }
}
    `) as unknown as TypedDocumentString<RunInvalidationSubscription, RunInvalidationSubscriptionVariables>;
export const ActivityInvalidationDocument = new TypedDocumentString(`
    subscription ActivityInvalidation($filter: ScheduledActivityFilter, $after: String) {
  activityEvents(filter: $filter, after: $after) {
    cursor
  }
}
    `) as unknown as TypedDocumentString<ActivityInvalidationSubscription, ActivityInvalidationSubscriptionVariables>;
export const NotificationInvalidationDocument = new TypedDocumentString(`
    subscription NotificationInvalidation($after: String) {
  notificationReceived(after: $after) {
    cursor
  }
}
    `) as unknown as TypedDocumentString<NotificationInvalidationSubscription, NotificationInvalidationSubscriptionVariables>;
export const ApprovalsDocument = new TypedDocumentString(`
    query Approvals($after: String) {
  approvals(after: $after) {
    nodes {
      ...Question
      requestedAt
      expiresAt
      run {
        id
        parent {
          id
        }
        activity {
          ...ActivityName
        }
      }
    }
    pageInfo {
      ...Paging
    }
  }
}
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}
fragment ActivityName on ScheduledActivity {
  id
  name
  key
  action
  workflowCode
  activityType
}
fragment Question on Approval {
  id
  title
}`) as unknown as TypedDocumentString<ApprovalsQuery, ApprovalsQueryVariables>;
export const ApprovalIdsDocument = new TypedDocumentString(`
    query ApprovalIds($first: Int!) {
  approvals(first: $first) {
    nodes {
      id
    }
  }
}
    `) as unknown as TypedDocumentString<ApprovalIdsQuery, ApprovalIdsQueryVariables>;
export const AnswerApprovalDocument = new TypedDocumentString(`
    mutation AnswerApproval($id: ID!, $approve: Boolean!, $note: String) {
  result: answerApproval(id: $id, approve: $approve, note: $note) {
    userErrors {
      ...Refusal
    }
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}`) as unknown as TypedDocumentString<AnswerApprovalMutation, AnswerApprovalMutationVariables>;
export const NotificationsDocument = new TypedDocumentString(`
    query Notifications($after: String) {
  notifications(after: $after) {
    nodes {
      ...NotificationRow
    }
    pageInfo {
      ...Paging
    }
  }
}
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}
fragment NotificationRow on Notification {
  id
  title
  message
  url
  createdAt
  run {
    id
    activity {
      activityType
    }
  }
}`) as unknown as TypedDocumentString<NotificationsQuery, NotificationsQueryVariables>;
export const LatestNotificationsDocument = new TypedDocumentString(`
    query LatestNotifications {
  notifications(first: 10) {
    nodes {
      ...NotificationRow
    }
  }
}
    fragment NotificationRow on Notification {
  id
  title
  message
  url
  createdAt
  run {
    id
    activity {
      activityType
    }
  }
}`) as unknown as TypedDocumentString<LatestNotificationsQuery, LatestNotificationsQueryVariables>;
export const ConfirmationsDocument = new TypedDocumentString(`
    query Confirmations {
  confirmations {
    id
    operation
    retryOf {
      id
    }
    input
    expiresAt
    agent {
      name
    }
    activity {
      ...ActivityName
    }
  }
}
    fragment ActivityName on ScheduledActivity {
  id
  name
  key
  action
  workflowCode
  activityType
}`) as unknown as TypedDocumentString<ConfirmationsQuery, ConfirmationsQueryVariables>;
export const AnswerConfirmationDocument = new TypedDocumentString(`
    mutation AnswerConfirmation($id: ID!, $approve: Boolean!) {
  result: answerConfirmation(id: $id, approve: $approve) {
    run {
      ...FiredRun
    }
    userErrors {
      ...Refusal
    }
  }
}
    fragment FiredRun on Run {
  id
  status
  message
}
fragment Refusal on UserError {
  code
  field
  message
}`) as unknown as TypedDocumentString<AnswerConfirmationMutation, AnswerConfirmationMutationVariables>;
export const AtPresentDocument = new TypedDocumentString(`
    query AtPresent($active: [RunStatus!], $until: DateTime!) {
  any: scheduledActivities(first: 1, filter: {includeDeleted: true}) {
    nodes {
      id
    }
  }
  active: runs(first: 5, filter: {statuses: $active}) {
    nodes {
      ...RunRow
    }
    totalCount
  }
  running: runs(first: 5, filter: {statuses: [RUNNING, CANCELLING]}) {
    nodes {
      ...RunRow
    }
  }
  failing: alerts(open: true, first: 20) {
    nodes {
      ...AlertRow
    }
  }
  next: upcomingOccurrences(first: 5, until: $until) {
    activity {
      ...ActivityName
      scheduleDescription
    }
    occurrence {
      ...OccurrenceRow
    }
  }
}
    fragment OccurrenceRow on Occurrence {
  at
  note
  skipReason
  deferredUntil
  shiftedFrom
}
fragment AlertRow on Alert {
  id
  kind
  message
  openedAt
  resolvedAt
  run {
    id
    status
    message
    error {
      type
      message
    }
  }
  activity {
    ...ActivityName
  }
}
fragment ActivityName on ScheduledActivity {
  id
  name
  key
  action
  workflowCode
  activityType
}
fragment RunRow on Run {
  id
  status
  cause
  message
  occurrenceCount
  attempt
  scheduledAt
  firedAt
  startedAt
  finishedAt
  error {
    type
    message
  }
  activity {
    ...ActivityName
  }
}`) as unknown as TypedDocumentString<AtPresentQuery, AtPresentQueryVariables>;
export const StatisticsDocument = new TypedDocumentString(`
    query Statistics($from: DateTime!, $to: DateTime!, $bucket: Duration!, $since: DateTime!) {
  buckets: runStatistics(from: $from, to: $to, bucket: $bucket) {
    ...Bucket
  }
  whole: runStatistics(from: $since, to: $to, bucket: "30d") {
    ...Bucket
  }
}
    fragment Bucket on RunBucket {
  from
  complete
  total
  active
  succeeded
  failed
  timedOut
  cancelled
  skipped
  rejected
  lateness {
    p50
    p95
    max
  }
}`) as unknown as TypedDocumentString<StatisticsQuery, StatisticsQueryVariables>;
export const TimelineDocument = new TypedDocumentString(`
    query Timeline($lanes: Int!, $marks: Int!) {
  scheduledActivities(first: $lanes, orderBy: NEXT_RUN) {
    nodes {
      ...Lane
    }
    pageInfo {
      hasNextPage
    }
  }
}
    fragment ActivityName on ScheduledActivity {
  id
  name
  key
  action
  workflowCode
  activityType
}
fragment Lane on ScheduledActivity {
  ...ActivityName
  runs(first: $marks) {
    nodes {
      id
      status
      scheduledAt
    }
  }
  upcoming(count: $marks) {
    at
    skipReason
    deferredUntil
  }
}`) as unknown as TypedDocumentString<TimelineQuery, TimelineQueryVariables>;
export const RunsDocument = new TypedDocumentString(`
    query Runs($filter: RunFilter, $after: String) {
  runs(filter: $filter, after: $after) {
    nodes {
      ...RunRow
    }
    pageInfo {
      ...Paging
    }
  }
}
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}
fragment ActivityName on ScheduledActivity {
  id
  name
  key
  action
  workflowCode
  activityType
}
fragment RunRow on Run {
  id
  status
  cause
  message
  occurrenceCount
  attempt
  scheduledAt
  firedAt
  startedAt
  finishedAt
  error {
    type
    message
  }
  activity {
    ...ActivityName
  }
}`) as unknown as TypedDocumentString<RunsQuery, RunsQueryVariables>;
export const RunDocument = new TypedDocumentString(`
    query Run($id: ID!) {
  run(id: $id) {
    ...RunDetail
  }
}
    fragment ActivityName on ScheduledActivity {
  id
  name
  key
  action
  workflowCode
  activityType
}
fragment Question on Approval {
  id
  title
}
fragment RunRow on Run {
  id
  status
  cause
  message
  occurrenceCount
  attempt
  scheduledAt
  firedAt
  startedAt
  finishedAt
  error {
    type
    message
  }
  activity {
    ...ActivityName
  }
}
fragment RunDetail on Run {
  ...RunRow
  reason
  waitsUntil
  approval {
    ...Question
  }
  retryOf {
    id
  }
  retriedBy {
    id
  }
  nextAttemptAt
  runAs
  activityRevision
  workflowCode
  workflowVersion
  commitSha
  traceId
  stepId
  seq
  input
  output
  progress
  parent {
    id
  }
  activity {
    disabledReason
    grants {
      access
      agent {
        id
        name
      }
    }
  }
  attempts {
    number
    startedAt
    finishedAt
    error {
      type
      message
    }
  }
  triggerEvent {
    source
    type
    sourceEventId
    payload
  }
  firstChildren: children(first: 250) {
    nodes {
      cause
      stepId
    }
  }
}`) as unknown as TypedDocumentString<RunQuery, RunQueryVariables>;
export const RunLogDocument = new TypedDocumentString(`
    query RunLog($id: ID!, $last: Int) {
  run(id: $id) {
    log(last: $last) {
      at
      text
      offset
    }
  }
}
    `) as unknown as TypedDocumentString<RunLogQuery, RunLogQueryVariables>;
export const ChildrenDocument = new TypedDocumentString(`
    query Children($id: ID!, $after: String) {
  run(id: $id) {
    children(first: 250, after: $after) {
      nodes {
        ...ChildRun
      }
      pageInfo {
        ...Paging
      }
    }
  }
}
    fragment Paging on PageInfo {
  hasNextPage
  endCursor
}
fragment Question on Approval {
  id
  title
}
fragment ChildRun on Run {
  id
  status
  cause
  stepId
  seq
  attempt
  reason
  waitsUntil
  approval {
    ...Question
  }
  startedAt
  finishedAt
  message
  error {
    type
    message
  }
}`) as unknown as TypedDocumentString<ChildrenQuery, ChildrenQueryVariables>;
export const StepsDocument = new TypedDocumentString(`
    query Steps($code: String!, $version: Int) {
  workflow(code: $code, version: $version) {
    steps {
      id
      type
      needs
    }
  }
}
    `) as unknown as TypedDocumentString<StepsQuery, StepsQueryVariables>;
export const RetryRunDocument = new TypedDocumentString(`
    mutation RetryRun($id: ID!) {
  result: retryRun(id: $id) {
    run {
      id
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
}`) as unknown as TypedDocumentString<RetryRunMutation, RetryRunMutationVariables>;
export const CancelRunDocument = new TypedDocumentString(`
    mutation CancelRun($id: ID!) {
  result: cancelRun(id: $id) {
    userErrors {
      ...Refusal
    }
  }
}
    fragment Refusal on UserError {
  code
  field
  message
}`) as unknown as TypedDocumentString<CancelRunMutation, CancelRunMutationVariables>;