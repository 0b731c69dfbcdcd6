export type Maybe<T> = T | null;
export type InputMaybe<T> = Maybe<T>;
/** All built-in and custom scalars, mapped to their actual values */
export type Scalars = {
  ID: { input: string; output: string; }
  String: { input: string; output: string; }
  Boolean: { input: boolean; output: boolean; }
  Int: { input: number; output: number; }
  Float: { input: number; output: number; }
  /** An RFC 3339 instant with an offset. Returned in UTC, with milliseconds. */
  DateTime: { input: string; output: string; }
  /** Accepts 500ms, 30s, 5m, 2h, 7d, or ISO 8601 (PT30S). Returned as ISO 8601. */
  Duration: { input: string; output: string; }
  /** Any JSON value, written as itself and not as text. One that is stored has 256 KiB and 64 levels at most. */
  JSON: { input: unknown; output: unknown; }
};

/** What a grant lets an agent do with an activity. */
export type Access =
  /** See it and its runs. */
  | 'READ'
  /** See it and change it. */
  | 'WRITE';

/** Something that a server or a worker can carry out. */
export type Action = {
  __typename?: 'Action';
  /** What targets call it. */
  code: Scalars['String']['output'];
  /** A deprecated action cannot be scheduled, and its firings are rejected. */
  deprecated: Scalars['Boolean']['output'];
  /** What it does. */
  description?: Maybe<Scalars['String']['output']>;
  /** Whose members may schedule it; * is everyone. */
  groups: Array<Scalars['String']['output']>;
  /** The JSON Schema that its input must fit. */
  inputSchema?: Maybe<Scalars['JSON']['output']>;
  /** What carries it out. */
  kind: ActionKind;
  /** With any of these, it cannot be scheduled. */
  requires: Array<ActionRequirement>;
};

/** One call of an action. */
export type ActionCallInput = {
  /** The code of the action. */
  action: Scalars['String']['input'];
  /** The action's input. Its strings may hold templates. */
  input?: InputMaybe<Scalars['JSON']['input']>;
  /** The input is data: nothing in it is read as a template. */
  literal?: InputMaybe<Scalars['Boolean']['input']>;
};

/** What carries an action out. */
export type ActionKind =
  /** A program that the server's config module names. */
  | 'COMMAND'
  /** A function of the server's config module. */
  | 'HANDLER'
  /** A worker that claims its runs. */
  | 'REMOTE';

/** The answer to `registerAction`. */
export type ActionPayload = {
  __typename?: 'ActionPayload';
  /** The action as it now is. */
  action?: Maybe<Action>;
  /** Why it was refused. Empty when it was done. */
  userErrors: Array<UserError>;
};

/** What an action needs from somebody who attends it. Such an action is never scheduled. */
export type ActionRequirement =
  /** Somebody must be able to stop it. */
  | 'CANCELLATION'
  /** Somebody must confirm it. */
  | 'CONFIRMATION'
  /** Somebody must follow its progress. */
  | 'PROGRESS';

/** One change of an activity's definition or state. */
export type ActivityEvent = {
  __typename?: 'ActivityEvent';
  /** The activity as it is now, which may be later than this event. */
  activity: ScheduledActivity;
  /** When it happened. */
  at: Scalars['DateTime']['output'];
  /** Subscribing with this as `after` resumes behind this event, on any server. */
  cursor: Scalars['String']['output'];
  /** What happened. */
  type: ActivityEventType;
};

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
  key: Scalars['String']['input'];
  /** The statuses in which its top-level runs must end. */
  on?: InputMaybe<Array<RunStatus>>;
};

/** A program that acts for a user, with narrower rights. */
export type Agent = {
  __typename?: 'Agent';
  /** What tokens, grants and quotas name it by. */
  id: Scalars['ID']['output'];
  /** What its user calls it. */
  name: Scalars['String']['output'];
  /** Its envelope. Empty but for itself, its user and admins. */
  quotas: Array<QuotaUse>;
};

/** The answer to making or deleting an agent. */
export type AgentPayload = {
  __typename?: 'AgentPayload';
  /** Null when refused. */
  agent?: Maybe<Agent>;
  /** Why it was refused. Empty when it was done. */
  userErrors: Array<UserError>;
};

/** Something that is wrong with an activity. It opens once, and resolves once. */
export type Alert = {
  __typename?: 'Alert';
  /** The activity as it is now. */
  activity: ScheduledActivity;
  /** Tells it from every other alert. It is PagerDuty's `dedup_key`. */
  id: Scalars['ID']['output'];
  /** What is wrong. An activity has at most one open alert of a kind. */
  kind: AlertKind;
  /** What had happened when it opened. */
  message: Scalars['String']['output'];
  /** When it opened. */
  openedAt: Scalars['DateTime']['output'];
  /** Null while it is open. */
  resolvedAt?: Maybe<Scalars['DateTime']['output']>;
  /** The run that opened it, while that is kept. */
  run?: Maybe<Run>;
};

/** A page of alerts. */
export type AlertConnection = {
  __typename?: 'AlertConnection';
  /** Subscribing to `activityEvents` with this as `after` misses no later change of an alert. */
  eventCursor: Scalars['String']['output'];
  /** The alerts. */
  nodes: Array<Alert>;
  /** How to get the next page. */
  pageInfo: PageInfo;
  /** How many match on all pages. It is counted only when asked for. */
  totalCount: Scalars['Int']['output'];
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

/** What an apply did, or would do, to one activity. */
export type AppliedChange = {
  __typename?: 'AppliedChange';
  /** The input fields that an update changed. */
  fields: Array<Scalars['String']['output']>;
  /** Null for an activity that a dry run would create. */
  id?: Maybe<Scalars['ID']['output']>;
  /** The activity's key. */
  key: Scalars['String']['output'];
  /** What happened to it. */
  kind: AppliedChangeKind;
  /** The activity's node. */
  nodePath: Scalars['String']['output'];
};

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

/** The answer to `applyScheduledActivities`. */
export type ApplyPayload = {
  __typename?: 'ApplyPayload';
  /** One for each node, calendar, endpoint and workflow that was listed. */
  catalogChanges: Array<CatalogChange>;
  /** One for each activity that was listed or pruned. */
  changes: Array<AppliedChange>;
  /** Why it was refused. Empty when it was done. */
  userErrors: Array<UserError>;
};

/** The activities that should exist, and the entries of the catalog that they need. */
export type ApplyScheduledActivitiesInput = {
  /** Each needs a key. */
  activities: Array<CreateScheduledActivityInput>;
  /** For admins. Each replaces the stored one. */
  calendars?: InputMaybe<Array<SaveCalendarInput>>;
  /** Reports the changes, and makes none. */
  dryRun?: InputMaybe<Scalars['Boolean']['input']>;
  /** For admins. Each replaces the stored one, but an absent `enabled` or `routingKey` is kept. */
  endpoints?: InputMaybe<Array<SaveEndpointInput>>;
  /** For admins. Each replaces the stored one, but an absent `state` is kept. */
  nodes?: InputMaybe<Array<SaveProjectNodeInput>>;
  /** Prunes no keys but these, 1,000 at most. It is for a list that is applied in parts. */
  pruneKeys?: InputMaybe<Array<Scalars['String']['input']>>;
  /** Deletes the keyed activities of exactly this node that the list leaves out, among those of its own sets. */
  pruneNodePath?: InputMaybe<Scalars['String']['input']>;
  /** Deletes the keyed activities of the list's sets that it leaves out, in every node. */
  pruneSet?: InputMaybe<Scalars['Boolean']['input']>;
  /** Marks these activities as one set, such as a repository's. Pruning then deletes only that set's. */
  set?: InputMaybe<Scalars['String']['input']>;
  /** For admins. Each that differs from its latest version is published. An absent `schedule` is kept. */
  workflows?: InputMaybe<Array<PublishWorkflowInput>>;
};

/** A workflow's question, which a person approves or denies. */
export type Approval = {
  __typename?: 'Approval';
  /** When its step times out. */
  expiresAt: Scalars['DateTime']['output'];
  /** Whose members may answer, besides the admins. */
  groups: Array<Scalars['String']['output']>;
  /** Also the id of its step's run. */
  id: Scalars['ID']['output'];
  /** When its step began to wait. */
  requestedAt: Scalars['DateTime']['output'];
  /** Its step's run. Being asked gives no right to see that. */
  run?: Maybe<Run>;
  /** What is asked. */
  title: Scalars['String']['output'];
};

/** A page of approvals. */
export type ApprovalConnection = {
  __typename?: 'ApprovalConnection';
  /** The approvals. */
  nodes: Array<Approval>;
  /** How to get the next page. */
  pageInfo: PageInfo;
};

/** A wait for a person to approve or deny. */
export type ApprovalInput = {
  /** Whose members may answer. Admins always may. */
  groups?: InputMaybe<Array<Scalars['String']['input']>>;
  /** After this long the step ends TIMED_OUT. */
  timeout: Scalars['Duration']['input'];
  /** What is asked, and all that an approver sees of the run. It may hold templates. */
  title: Scalars['String']['input'];
};

/** The answer to `answerApproval`. */
export type ApprovalPayload = {
  __typename?: 'ApprovalPayload';
  /** The approval that was answered. */
  approval?: Maybe<Approval>;
  /** Why it was refused. Empty when it was done. */
  userErrors: Array<UserError>;
};

/** One try at carrying out a run. */
export type Attempt = {
  __typename?: 'Attempt';
  /** Set when it failed. */
  error?: Maybe<RunError>;
  /** Null while it is under way. */
  finishedAt?: Maybe<Scalars['DateTime']['output']>;
  /** Starts at 1. */
  number: Scalars['Int']['output'];
  /** When it began. */
  startedAt: Scalars['DateTime']['output'];
};

/** The record of one mutation, done or refused. */
export type AuditEntry = {
  __typename?: 'AuditEntry';
  /** That activity as it is now, where the caller sees it. */
  activity?: Maybe<ScheduledActivity>;
  /** The activity that it was about. */
  activityId?: Maybe<Scalars['ID']['output']>;
  /** Set when an agent called it for that user. */
  agentId?: Maybe<Scalars['ID']['output']>;
  /** When it was called. */
  at: Scalars['DateTime']['output'];
  /** What it changed. Never a secret, a header value or the text of a message. */
  changes?: Maybe<Scalars['JSON']['output']>;
  /** Unique, and rising with time. */
  id: Scalars['ID']['output'];
  /** The mutation's name. */
  operation: Scalars['String']['output'];
  /** The error code of a refused operation. */
  refused?: Maybe<UserErrorCode>;
  /** What else it was about: a user, also for its tokens, quotas and wallet; an agent's name; or a code or path in the catalog. */
  subject?: Maybe<Scalars['String']['output']>;
  /** Who called it. */
  username: Scalars['String']['output'];
};

/** A page of the audit log, newest first. */
export type AuditEntryConnection = {
  __typename?: 'AuditEntryConnection';
  /** The entries of this page. */
  nodes: Array<AuditEntry>;
  /** How to get the next page. */
  pageInfo: PageInfo;
};

/** The answer to `backfill`. */
export type BackfillPayload = {
  __typename?: 'BackfillPayload';
  /** How many already had a run, and were left alone. */
  deduplicated: Scalars['Int']['output'];
  /** Why it rejected the first of those. */
  message?: Maybe<Scalars['String']['output']>;
  /** How many occurrences were queued. */
  queued: Scalars['Int']['output'];
  /** How many admission rejected, such as for a quota. */
  rejected: Scalars['Int']['output'];
  /** Why it was refused. Empty when it was done. */
  userErrors: Array<UserError>;
};

/** The answer to an operation on many. One call takes 1,000 at most. */
export type BulkPayload = {
  __typename?: 'BulkPayload';
  /** How many were changed, or would be. */
  count: Scalars['Int']['output'];
  /** Set when a limit cut it short. Pass it as `after` to go on. */
  cursor?: Maybe<Scalars['String']['output']>;
  /** Why the first of those could not. */
  message?: Maybe<Scalars['String']['output']>;
  /** How many runs could not be retried, such as for a full queue. They are left as they were. */
  refused: Scalars['Int']['output'];
  /** Why it was refused. Empty when it was done. */
  userErrors: Array<UserError>;
};

/** Holidays, freezes or quiet hours that many activities share. */
export type Calendar = {
  __typename?: 'Calendar';
  /** What activities call it. */
  code: Scalars['String']['output'];
  /** The input that would save it as it is. */
  definition: Scalars['JSON']['output'];
  /** What people call it. */
  name: Scalars['String']['output'];
  /** The IANA zone in which its days and crons are read. */
  timeZone: Scalars['String']['output'];
};

/** A day, in a calendar's zone, of which the calendar covers some or all. */
export type CalendarDay = {
  __typename?: 'CalendarDay';
  /** As YYYY-MM-DD. */
  date: Scalars['String']['output'];
  /** Whether it is covered from its start to its end. */
  isWhole: Scalars['Boolean']['output'];
};

/** The answer to `saveCalendar`. */
export type CalendarPayload = {
  __typename?: 'CalendarPayload';
  /** The calendar as it now is. */
  calendar?: Maybe<Calendar>;
  /** Why it was refused. Empty when it was done. */
  userErrors: Array<UserError>;
  /** The parts of `ics` that were left out because they take up no time, such as to-dos. */
  warnings: Array<Scalars['String']['output']>;
};

/** A calendar in whose periods the activity does not fire. */
export type CalendarRuleInput = {
  /** The code of a saved calendar. */
  code: Scalars['String']['input'];
  /** True: an occurrence inside the calendar waits for its end. False: it is skipped. */
  defer?: InputMaybe<Scalars['Boolean']['input']>;
  /** Moves an occurrence that the calendar covers to the same time on the nearest free day. Not with `defer`. */
  shift?: InputMaybe<DayShift>;
};

/** Who the token of this request signs in. */
export type Caller = {
  __typename?: 'Caller';
  /** Set for an agent's token. */
  agent?: Maybe<Agent>;
  /** The queries, mutations and subscriptions that this token may call. */
  operations: Array<Scalars['String']['output']>;
  /** The token of this request. Null for a JWT. */
  tokenId?: Maybe<Scalars['ID']['output']>;
  /** The user, or the one that the agent acts for. */
  user: User;
  /** Signs this user's requests to inline URLs. Null for an agent or a restricted token. */
  webhookSecret?: Maybe<Scalars['String']['output']>;
};

/** What cancelling does to an attempt in flight. */
export type CancellationType =
  /** Sends no signal. The run is CANCELLED at once. */
  | 'ABANDON'
  /** Signals it. The run is CANCELLED at once. */
  | 'TRY_CANCEL'
  /** Signals it. The run is CANCELLING until the attempt stops. */
  | 'WAIT_CANCELLATION_COMPLETED';

/** What an apply did, or would do, to one node, calendar, endpoint or workflow. */
export type CatalogChange = {
  __typename?: 'CatalogChange';
  /** Its code, or a node's path. */
  code: Scalars['String']['output'];
  /** The input fields that an update changed. */
  fields: Array<Scalars['String']['output']>;
  /** What happened to it. None is ever pruned. */
  kind: AppliedChangeKind;
  /** The list that has it. */
  list: CatalogList;
  /** The parts of a calendar's `ics` that were left out. */
  warnings: Array<Scalars['String']['output']>;
};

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
  action: Scalars['String']['input'];
  /** With `newCommitsOnly`: only commits that touch one of these globs count. */
  commitFilter?: InputMaybe<Array<Scalars['String']['input']>>;
  /** The name of one of the project's git remotes. */
  gitRemote: Scalars['String']['input'];
  /** A branch, tag or commit, resolved at each firing. */
  gitRev: Scalars['String']['input'];
  /** Skips a firing when nothing was committed since the last one that succeeded. */
  newCommitsOnly?: InputMaybe<Scalars['Boolean']['input']>;
  /** Handed to the action in its input. */
  overrides?: InputMaybe<Scalars['JSON']['input']>;
};

/** The answer to `claimRuns`. */
export type ClaimRunsPayload = {
  __typename?: 'ClaimRunsPayload';
  /** Empty when nothing came within `wait`. */
  claimed: Array<ClaimedRun>;
  /** How many milliseconds a lease lasts from its claim, and from each heartbeat. */
  leaseLength: Scalars['Int']['output'];
  /** Why it was refused. Empty when it was done. */
  userErrors: Array<UserError>;
};

/** A run that a worker now holds. */
export type ClaimedRun = {
  __typename?: 'ClaimedRun';
  /** The code of the action to carry out. */
  action: Scalars['String']['output'];
  /** The run's activity. */
  activityId: Scalars['ID']['output'];
  /** The agent that the activity is bound to. */
  agentId?: Maybe<Scalars['ID']['output']>;
  /** The facts of a handler's `ctx` in one object, which is much quicker to give for many runs than a field for each. */
  context: Scalars['JSON']['output'];
  /** The conversation in which that agent created it. */
  conversationId?: Maybe<Scalars['String']['output']>;
  /** The headers of its execution options, with their values. */
  headers?: Maybe<Scalars['JSON']['output']>;
  /** The action's input. */
  input?: Maybe<Scalars['JSON']['output']>;
  /** Pass it to `heartbeatRun` and `finishRun`. */
  lease: Scalars['String']['output'];
  /** With no heartbeat by then, the attempt fails as WORKER_LOST. */
  leaseExpiresAt: Scalars['DateTime']['output'];
  /** When the lease began. With `leaseExpiresAt` it gives the lease's length, whatever the worker's clock says. */
  leasedAt: Scalars['DateTime']['output'];
  /** The activity's `metadata`, in the revision that the run carries out. */
  metadata?: Maybe<Scalars['JSON']['output']>;
  /** The run. */
  run: Run;
  /** The W3C trace context of the run, with `tracingEnabled`. */
  traceparent?: Maybe<Scalars['String']['output']>;
  /** The action is a workflow's `inputsFrom`, so its output is a list of inputs. */
  yieldsInputs: Scalars['Boolean']['output'];
};

/** An agent's request that its user must approve. */
export type Confirmation = {
  __typename?: 'Confirmation';
  /** The activity that it is about. */
  activity: ScheduledActivity;
  /** Who asks. */
  agent: Agent;
  /** When the time to answer ends. */
  expiresAt: Scalars['DateTime']['output'];
  /** What `answerConfirmation` takes. */
  id: Scalars['ID']['output'];
  /** The input that the agent asked to run with. */
  input?: Maybe<Scalars['JSON']['output']>;
  /** What the agent asked for. */
  operation: ConfirmedOperation;
  /** The run that the agent asks to retry. */
  retryOf?: Maybe<Run>;
  /** The run that its approval fired. */
  run?: Maybe<Run>;
  /** Where it stands. */
  status: ConfirmationStatus;
};

/** The outcome of answering a confirmation. */
export type ConfirmationPayload = {
  __typename?: 'ConfirmationPayload';
  /** Null when refused. */
  confirmation?: Maybe<Confirmation>;
  /** The run that an approved RUN_NOW or RETRY fired. */
  run?: Maybe<Run>;
  /** Why it was refused. Empty when it was done. */
  userErrors: Array<UserError>;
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
  agentId?: InputMaybe<Scalars['ID']['input']>;
  /** Codes of the endpoints that hear of its alerts, besides its node's. */
  alertTo?: InputMaybe<Array<Scalars['String']['input']>>;
  /** True is the overlap policy ALLOW. False turns ALLOW into SKIP, and leaves the others. */
  allowParallelExecution?: InputMaybe<Scalars['Boolean']['input']>;
  /** Calendars that skip, defer or shift occurrences. */
  calendars?: InputMaybe<Array<CalendarRuleInput>>;
  /** For admins: creates it as this user would, with that user's rights and quotas. */
  createdFor?: InputMaybe<Scalars['String']['input']>;
  /** Deletes it once it is exhausted and its last run has succeeded. */
  deleteWhenDone?: InputMaybe<Scalars['Boolean']['input']>;
  /** For a wall time that a clock change leaves out. RUN_AFTER by default. */
  dstGap?: InputMaybe<DstGapPolicy>;
  /** For a wall time that a clock change repeats. FIRST by default. */
  dstRepeat?: InputMaybe<DstRepeatPolicy>;
  /** True by default. */
  enabled?: InputMaybe<Scalars['Boolean']['input']>;
  /** No occurrence comes after it. */
  endAt?: InputMaybe<Scalars['DateTime']['input']>;
  /** Retries, timeouts and cancelling. */
  execution?: InputMaybe<ExecutionOptionsInput>;
  /** Delays each firing by up to this long, and never past the next occurrence. */
  jitter?: InputMaybe<Scalars['Duration']['input']>;
  /** Your own name for it, unique among your undeleted activities in the node. */
  key?: InputMaybe<Scalars['String']['input']>;
  /** It is exhausted after this many admitted firings. Manual runs and backfills don't count. */
  maximumRunCount?: InputMaybe<Scalars['Int']['input']>;
  /** Your own document, handed to every attempt. */
  metadata?: InputMaybe<Scalars['JSON']['input']>;
  /** An occurrence found this late is missed. 1 minute by default. */
  missedAfter?: InputMaybe<Scalars['Duration']['input']>;
  /** FIRE_ONCE by default. */
  missedRunPolicy?: InputMaybe<MissedRunPolicy>;
  /** What people call it. */
  name?: InputMaybe<Scalars['String']['input']>;
  /** /projects/default when absent. */
  nodePath?: InputMaybe<Scalars['String']['input']>;
  /** Who hears of its runs. By default its owners hear of trouble. */
  notify?: InputMaybe<Array<NotifyRuleInput>>;
  /** SKIP by default, and QUEUE for `runAt`, `onEvent` and `after`. */
  overlapPolicy?: InputMaybe<OverlapPolicy>;
  /** A group whose members may see and manage it. */
  ownedBy?: InputMaybe<Scalars['String']['input']>;
  /** Disables it after this many runs in a row have failed or timed out. Off by default. */
  pauseAfterFailures?: InputMaybe<Scalars['Int']['input']>;
  /** The user whose rights and quotas its firings use. Admins only. */
  runAs?: InputMaybe<Scalars['String']['input']>;
  /** When it fires. */
  schedule: ScheduleSpec;
  /** The set that it belongs to. In an apply, the list's own by default. */
  set?: InputMaybe<Scalars['String']['input']>;
  /** No occurrence comes before it. It anchors `every` and `rrule`. */
  startAt?: InputMaybe<Scalars['DateTime']['input']>;
  /** Opens an OVERDUE alert when an occurrence has not succeeded this long after its time. */
  succeedWithin?: InputMaybe<Scalars['Duration']['input']>;
  /** What a firing does. */
  target: TargetInput;
  /** An IANA name. UTC by default. */
  timeZone?: InputMaybe<Scalars['String']['input']>;
  /** Makes each admitted firing an OpenTelemetry trace. */
  tracingEnabled?: InputMaybe<Scalars['Boolean']['input']>;
};

/** A token never has more rights than the caller that made it. */
export type CreateTokenInput = {
  /** It signs in this agent. */
  agentId?: InputMaybe<Scalars['ID']['input']>;
  /** With `agentId`: what it creates counts toward this conversation's quota. */
  conversationId?: InputMaybe<Scalars['String']['input']>;
  /** When the caller's own token expires, by default and at the latest. */
  expiresAt?: InputMaybe<Scalars['DateTime']['input']>;
  /** What it is for. */
  name?: InputMaybe<Scalars['String']['input']>;
  /** It may only publish events to these projects. */
  producerProjects?: InputMaybe<Array<Scalars['String']['input']>>;
  /** For a public surface: only `me` and `serverTime` are allowed. */
  public?: InputMaybe<Scalars['Boolean']['input']>;
  /** Every mutation is refused. */
  readOnly?: InputMaybe<Scalars['Boolean']['input']>;
  /** Admins only. The caller by default. */
  username?: InputMaybe<Scalars['String']['input']>;
  /** It may only work on runs of these remote actions. */
  workerActions?: InputMaybe<Array<Scalars['String']['input']>>;
};

/** Where a calendar moves an occurrence that it covers, keeping its time of day. */
export type DayShift =
  /** To the nearest free day after it. */
  | 'NEXT_DAY'
  /** To the nearest free day before it. */
  | 'PREVIOUS_DAY';

/** The answer to the deletion of a calendar, an endpoint or a workflow. */
export type DeletePayload = {
  __typename?: 'DeletePayload';
  /** Why it was refused. Empty when it was done. */
  userErrors: Array<UserError>;
};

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

/** A saved receiver of outbound requests, with a signing secret of its own. */
export type Endpoint = {
  __typename?: 'Endpoint';
  /** What targets call it. */
  code: Scalars['String']['output'];
  /** The input that would save it as it is, without its secrets. */
  definition: Scalars['JSON']['output'];
  /** While it is false, firings to it are rejected. */
  enabled: Scalars['Boolean']['output'];
  /** The event names that it accepts. Empty: any. */
  events: Array<Scalars['String']['output']>;
  /** How alerts and notify rules are worded for it. */
  format: EndpointFormat;
  /** Credits taken from the owner's wallet for each delivered occurrence. */
  price: Scalars['Int']['output'];
  /** The most attempts that it is sent in any minute. Null is unlimited. */
  ratePerMinute?: Maybe<Scalars['Int']['output']>;
  /** Where requests go. Only an admin reads more than its origin. */
  url: Scalars['String']['output'];
};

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

/** The answer to `saveEndpoint` and `testEndpoint`. */
export type EndpointPayload = {
  __typename?: 'EndpointPayload';
  /** The endpoint as it now is. */
  endpoint?: Maybe<Endpoint>;
  /** Its signing secret, which comes back only when it is new. */
  secret?: Maybe<Scalars['String']['output']>;
  /** Why it was refused. Empty when it was done. */
  userErrors: Array<UserError>;
};

/** Which trigger events of the activity's project fire it. */
export type EventMatchInput = {
  /** Matches an event whose payload contains this document. */
  match?: InputMaybe<Scalars['JSON']['input']>;
  /** The event's source, exactly. */
  source: Scalars['String']['input'];
  /** The event's type, exactly. Absent: any. */
  type?: InputMaybe<Scalars['String']['input']>;
};

/** Retries, timeouts and cancelling. */
export type ExecutionOptionsInput = {
  /** WAIT_CANCELLATION_COMPLETED by default. */
  cancellationType?: InputMaybe<CancellationType>;
  /** Handed to the action on every attempt. Values read back as null, and null keeps the stored value. */
  headers?: InputMaybe<Scalars['JSON']['input']>;
  /** A longer backoff gives up its process and waits in the database. 1 minute by default. */
  localRetryThreshold?: InputMaybe<Scalars['Duration']['input']>;
  /** How failed attempts are retried. */
  retryPolicy?: InputMaybe<RetryPolicyInput>;
  /** Bounds the run, all attempts and waits included. */
  scheduleToCloseTimeout?: InputMaybe<Scalars['Duration']['input']>;
  /** Bounds the wait for a free slot or worker. Never retried. */
  scheduleToStartTimeout?: InputMaybe<Scalars['Duration']['input']>;
  /** Bounds one attempt. Retried. */
  startToCloseTimeout?: InputMaybe<Scalars['Duration']['input']>;
};

/** Why an activity did or did not run at an instant. */
export type Explanation = {
  __typename?: 'Explanation';
  /** The answer, for people. */
  message: Scalars['String']['output'];
  /** The record that covers the occurrence, if there is one. */
  run?: Maybe<Run>;
  /** The answer, for programs. */
  verdict: Verdict;
};

/** The result of one attempt. */
export type FinishRunInput = {
  /** The lease that `claimRuns` gave. */
  lease: Scalars['String']['input'];
  /** How the attempt ended. */
  result: RunResultInput;
};

/** The answer to `finishRuns`. */
export type FinishRunsPayload = {
  __typename?: 'FinishRunsPayload';
  /** The leases whose results were refused, for which `finishRun` says why. All others are stored. */
  refused: Array<Scalars['String']['output']>;
  /** Why it was refused. Empty when it was done. */
  userErrors: Array<UserError>;
};

/** A repository that a project's changes can name. */
export type GitRemoteInput = {
  /** What `gitRemote` calls it. */
  name: Scalars['String']['input'];
  /** An https, ssh or file URL. Credentials in it are never read back. */
  url: Scalars['String']['input'];
};

/** An agent's right to one activity. */
export type Grant = {
  __typename?: 'Grant';
  /** What it allows. */
  access: Access;
  /** Who holds it. */
  agent: Agent;
};

/** The scheduled activity that comes with a workflow. */
export type InlineScheduleInput = {
  /** The workflow's input. */
  input?: InputMaybe<Scalars['JSON']['input']>;
  /** /projects/default when absent. */
  nodePath?: InputMaybe<Scalars['String']['input']>;
  /** When it fires. */
  schedule: ScheduleSpec;
  /** An IANA name. UTC by default. */
  timeZone?: InputMaybe<Scalars['String']['input']>;
};

/** Milliseconds from `scheduledAt` to `startedAt`. Jitter, deferral and waiting in a queue are part of it. */
export type Lateness = {
  __typename?: 'Lateness';
  /** The latest of them. */
  max: Scalars['Float']['output'];
  /** Half of the runs were no later. */
  p50: Scalars['Float']['output'];
  /** 95 in 100 were no later. */
  p95: Scalars['Float']['output'];
  /** 99 in 100 were no later. */
  p99: Scalars['Float']['output'];
};

/** Something that a run wrote to its log. */
export type LogLine = {
  __typename?: 'LogLine';
  /** When it was written. */
  at: Scalars['DateTime']['output'];
  /** The bytes that the run had logged with this line, counting one for each line end. */
  offset: Scalars['Float']['output'];
  /** What was written. */
  text: Scalars['String']['output'];
};

/** What happens to occurrences that are found later than `missedAfter`. */
export type MissedRunPolicy =
  /** Each is queued, oldest first, the latest 1,000 at most. */
  | 'FIRE_ALL'
  /** The latest one runs, and one record stands for the others. */
  | 'FIRE_ONCE'
  /** None runs, and one record stands for them. */
  | 'SKIP';

export type Mutation = {
  __typename?: 'Mutation';
  /** Approves or denies a step. A second answer is a CONFLICT. */
  answerApproval: ApprovalPayload;
  /** Approves or denies an agent's request. It takes one answer. */
  answerConfirmation: ConfirmationPayload;
  /** Creates or replaces up to 1,000 activities by node path and key, and entries of the catalog, all or nothing. */
  applyScheduledActivities: ApplyPayload;
  /** Queues the occurrences from `from` to `to`, both included, that never ran, oldest first, 1,000 at most. */
  backfill: BackfillPayload;
  /** Cancels an active run and its children, on whichever server or worker holds them. */
  cancelRun: RunPayload;
  /** Cancels the active top-level runs that the filter takes, newest first. */
  cancelRuns: BulkPayload;
  /** Leases queued runs of these remote actions, waiting up to `wait` for the first. */
  claimRuns: ClaimRunsPayload;
  /** Makes an agent of the caller. `createToken` then signs it in. */
  createAgent: AgentPayload;
  /** Creates an activity, which fires from now on. */
  createScheduledActivity: ScheduledActivityPayload;
  /** Makes a token, and shows its secret this once. */
  createToken: TokenPayload;
  /** Adds to the wallet that pays for priced endpoints. Admins only. */
  creditWallet: UserPayload;
  /** Also deletes the activities that are bound to the agent. */
  deleteAgent: AgentPayload;
  /** Deletes a calendar. While something uses it, this is a CONFLICT that names those uses. */
  deleteCalendar: DeletePayload;
  /** Deletes an endpoint, with its secrets. While something uses it, this is a CONFLICT that names those uses. */
  deleteEndpoint: DeletePayload;
  /** Retires the activity. Its runs stay, queued ones are cancelled, running ones finish. */
  deleteScheduledActivity: ScheduledActivityPayload;
  /** Deletes every version of a workflow. While something uses it, this is a CONFLICT that names those uses. */
  deleteWorkflow: DeletePayload;
  /** Ends the attempt. A result under a lease that has lapsed is refused. */
  finishRun: RunPayload;
  /** Ends many attempts, each as `finishRun` would. */
  finishRuns: FinishRunsPayload;
  /** Renews the lease. A run that comes back CANCELLING asks the worker to stop. */
  heartbeatRun: RunPayload;
  /** Stores an event, then fires the activities that it matches. */
  publishEvent: TriggerEventPayload;
  /** Publishes the next version. Published versions never change. */
  publishWorkflow: WorkflowPayload;
  /** Declares an action that remote workers carry out. */
  registerAction: ActionPayload;
  /** Fires again a top-level run that did not succeed, as a new run with the present definition. */
  retryRun: RunPayload;
  /** Retries the runs that have no retry, oldest first: failed and timed-out ones, unless the filter names statuses. */
  retryRuns: BulkPayload;
  /** Ends a token, and closes the sockets that it opened. */
  revokeToken: TokenPayload;
  /** Replaces the secret that signs a user's requests to inline URLs. The old one signs too, for one more day. */
  rotateWebhookSecret: WebhookSecretPayload;
  /** Fires an activity now, also when disabled, through the same checks as a timed firing. */
  runNow: RunPayload;
  /** Creates or changes a calendar, for every activity that names it. */
  saveCalendar: CalendarPayload;
  /** Creates or changes an endpoint. */
  saveEndpoint: EndpointPayload;
  /** Creates or changes a node, and creates its missing ancestors. */
  saveProjectNode: ProjectNodePayload;
  /** Creates or changes a user. Admins only. */
  saveUser: UserPayload;
  /** Enables or disables an activity. What it misses while disabled is never caught up. */
  setEnabled: ScheduledActivityPayload;
  /** Enables or disables the activities that the filter takes. It shortens no pause, and passes over exhausted ones. */
  setEnabledMany: BulkPayload;
  /** A null `access` takes the grant away. */
  setGrant: ScheduledActivityPayload;
  /** Sets a limit of a user, an agent or every member. Admins only. */
  setQuota: UserPayload;
  /** As `setQuota`, for several limits: all are set, or none. */
  setQuotas: UserPayload;
  /** Marks one future occurrence to be skipped; `skip: false` takes the mark back. */
  skipOccurrence: ScheduledActivityPayload;
  /** Sends a sample alert at once, and refuses with the receiver's answer if that fails. */
  testEndpoint: EndpointPayload;
  /** Makes a new revision, unless nothing differs. Runs that were already fired keep theirs. */
  updateScheduledActivity: ScheduledActivityPayload;
};


export type MutationAnswerApprovalArgs = {
  approve: Scalars['Boolean']['input'];
  id: Scalars['ID']['input'];
  note?: InputMaybe<Scalars['String']['input']>;
};


export type MutationAnswerConfirmationArgs = {
  approve: Scalars['Boolean']['input'];
  id: Scalars['ID']['input'];
};


export type MutationApplyScheduledActivitiesArgs = {
  input: ApplyScheduledActivitiesInput;
};


export type MutationBackfillArgs = {
  dryRun?: InputMaybe<Scalars['Boolean']['input']>;
  from: Scalars['DateTime']['input'];
  id: Scalars['ID']['input'];
  to: Scalars['DateTime']['input'];
};


export type MutationCancelRunArgs = {
  id: Scalars['ID']['input'];
};


export type MutationCancelRunsArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  dryRun?: InputMaybe<Scalars['Boolean']['input']>;
  filter: RunFilter;
};


export type MutationClaimRunsArgs = {
  actions: Array<Scalars['String']['input']>;
  limit?: InputMaybe<Scalars['Int']['input']>;
  wait?: InputMaybe<Scalars['Duration']['input']>;
};


export type MutationCreateAgentArgs = {
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  name: Scalars['String']['input'];
};


export type MutationCreateScheduledActivityArgs = {
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  input: CreateScheduledActivityInput;
};


export type MutationCreateTokenArgs = {
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  input: CreateTokenInput;
};


export type MutationCreditWalletArgs = {
  amount: Scalars['Int']['input'];
  idempotencyKey: Scalars['String']['input'];
  username: Scalars['String']['input'];
};


export type MutationDeleteAgentArgs = {
  id: Scalars['ID']['input'];
};


export type MutationDeleteCalendarArgs = {
  code: Scalars['String']['input'];
  dryRun?: InputMaybe<Scalars['Boolean']['input']>;
};


export type MutationDeleteEndpointArgs = {
  code: Scalars['String']['input'];
  dryRun?: InputMaybe<Scalars['Boolean']['input']>;
};


export type MutationDeleteScheduledActivityArgs = {
  id: Scalars['ID']['input'];
};


export type MutationDeleteWorkflowArgs = {
  code: Scalars['String']['input'];
  dryRun?: InputMaybe<Scalars['Boolean']['input']>;
};


export type MutationFinishRunArgs = {
  lease: Scalars['String']['input'];
  result: RunResultInput;
};


export type MutationFinishRunsArgs = {
  results: Array<FinishRunInput>;
};


export type MutationHeartbeatRunArgs = {
  lease: Scalars['String']['input'];
  log?: InputMaybe<Array<Scalars['String']['input']>>;
  progress?: InputMaybe<Scalars['JSON']['input']>;
};


export type MutationPublishEventArgs = {
  input: PublishEventInput;
};


export type MutationPublishWorkflowArgs = {
  createOnly?: InputMaybe<Scalars['Boolean']['input']>;
  expectedVersion?: InputMaybe<Scalars['Int']['input']>;
  input: PublishWorkflowInput;
};


export type MutationRegisterActionArgs = {
  createOnly?: InputMaybe<Scalars['Boolean']['input']>;
  input: RegisterActionInput;
};


export type MutationRetryRunArgs = {
  id: Scalars['ID']['input'];
};


export type MutationRetryRunsArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  dryRun?: InputMaybe<Scalars['Boolean']['input']>;
  filter: RunFilter;
};


export type MutationRevokeTokenArgs = {
  id: Scalars['ID']['input'];
};


export type MutationRotateWebhookSecretArgs = {
  username?: InputMaybe<Scalars['String']['input']>;
};


export type MutationRunNowArgs = {
  id: Scalars['ID']['input'];
  idempotencyKey?: InputMaybe<Scalars['String']['input']>;
  input?: InputMaybe<Scalars['JSON']['input']>;
};


export type MutationSaveCalendarArgs = {
  createOnly?: InputMaybe<Scalars['Boolean']['input']>;
  input: SaveCalendarInput;
};


export type MutationSaveEndpointArgs = {
  createOnly?: InputMaybe<Scalars['Boolean']['input']>;
  input: SaveEndpointInput;
};


export type MutationSaveProjectNodeArgs = {
  createOnly?: InputMaybe<Scalars['Boolean']['input']>;
  input: SaveProjectNodeInput;
};


export type MutationSaveUserArgs = {
  createOnly?: InputMaybe<Scalars['Boolean']['input']>;
  input: SaveUserInput;
};


export type MutationSetEnabledArgs = {
  enabled: Scalars['Boolean']['input'];
  id: Scalars['ID']['input'];
  note?: InputMaybe<Scalars['String']['input']>;
  until?: InputMaybe<Scalars['DateTime']['input']>;
};


export type MutationSetEnabledManyArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  dryRun?: InputMaybe<Scalars['Boolean']['input']>;
  enabled: Scalars['Boolean']['input'];
  filter: ScheduledActivityFilter;
  note?: InputMaybe<Scalars['String']['input']>;
  until?: InputMaybe<Scalars['DateTime']['input']>;
};


export type MutationSetGrantArgs = {
  access?: InputMaybe<Access>;
  activityId: Scalars['ID']['input'];
  agentId: Scalars['ID']['input'];
};


export type MutationSetQuotaArgs = {
  input: SetQuotaInput;
};


export type MutationSetQuotasArgs = {
  input: SetQuotasInput;
};


export type MutationSkipOccurrenceArgs = {
  at: Scalars['DateTime']['input'];
  id: Scalars['ID']['input'];
  skip?: InputMaybe<Scalars['Boolean']['input']>;
};


export type MutationTestEndpointArgs = {
  code: Scalars['String']['input'];
};


export type MutationUpdateScheduledActivityArgs = {
  id: Scalars['ID']['input'];
  input: UpdateScheduledActivityInput;
};

/** Whether a node takes runs. A state reaches the nodes below too. */
export type NodeState =
  /** Its runs are rejected. */
  | 'ARCHIVED'
  /** Its runs are held in the queue. */
  | 'PAUSED'
  /** Its runs start. */
  | 'READY';

/** A message for one user, from a notify activity or about a run. */
export type Notification = {
  __typename?: 'Notification';
  /** When it was stored. */
  createdAt: Scalars['DateTime']['output'];
  /** Pass it as `after` to `notificationReceived` to get the ones that came later. */
  cursor: Scalars['String']['output'];
  /** Tells it from every other notification. */
  id: Scalars['ID']['output'];
  /** Its text. */
  message?: Maybe<Scalars['String']['output']>;
  /** The run that it came from, while that is kept and the caller sees it. */
  run?: Maybe<Run>;
  /** Its headline. */
  title: Scalars['String']['output'];
  /** An http or https link that goes with it. */
  url?: Maybe<Scalars['String']['output']>;
};

/** A page of notifications. */
export type NotificationConnection = {
  __typename?: 'NotificationConnection';
  /** Subscribing with this as `after` misses nothing that came after the page was read. */
  eventCursor: Scalars['String']['output'];
  /** The notifications. */
  nodes: Array<Notification>;
  /** How to get the next page. */
  pageInfo: PageInfo;
};

/** A notification for the user that the activity runs as. */
export type NotifyInput = {
  /** Its text. It may hold templates. */
  message?: InputMaybe<Scalars['String']['input']>;
  /** Its headline. It may hold templates. */
  title: Scalars['String']['input'];
  /** An http or https link to go with it. */
  url?: InputMaybe<Scalars['String']['input']>;
};

/** Whom to notify when a run reaches one of these events. */
export type NotifyRuleInput = {
  /** The code of a saved endpoint to call. */
  endpoint?: InputMaybe<Scalars['String']['input']>;
  /** Groups whose members to notify. */
  groups?: InputMaybe<Array<Scalars['String']['input']>>;
  /** The events that it is for. */
  on: Array<RunEventType>;
  /** Users to notify. */
  usernames?: InputMaybe<Array<Scalars['String']['input']>>;
};

/** One instant that a schedule yields. */
export type Occurrence = {
  __typename?: 'Occurrence';
  /** The nominal time, or the one that a calendar shifts it to, without jitter or deferral. */
  at: Scalars['DateTime']['output'];
  /** Set when it will wait for the end of a calendar's period. */
  deferredUntil?: Maybe<Scalars['DateTime']['output']>;
  /** The same instant on the zone's clock, with its offset. */
  local: Scalars['String']['output'];
  /** In words, what a clock change or a calendar did to it. */
  note?: Maybe<Scalars['String']['output']>;
  /** Where it lay before a calendar moved it. */
  shiftedFrom?: Maybe<Scalars['DateTime']['output']>;
  /** Set when a calendar or a mark will skip it. */
  skipReason?: Maybe<RunReason>;
};

/** An HTTP request to exactly one of `url` and `endpoint`. */
export type OutboundInput = {
  /** Sent in place of the default body. Its strings may hold templates. */
  body?: InputMaybe<Scalars['JSON']['input']>;
  /** The code of a saved endpoint. */
  endpoint?: InputMaybe<Scalars['String']['input']>;
  /** The `type` of the default body: activity.fired when absent. */
  event?: InputMaybe<Scalars['String']['input']>;
  /** Values read back as null, and null keeps the stored value unless the URL's origin changes. */
  headers?: InputMaybe<Scalars['JSON']['input']>;
  /** POST by default. */
  method?: InputMaybe<Scalars['String']['input']>;
  /** An http or https URL. Only an admin's may reach a private address. */
  url?: InputMaybe<Scalars['String']['input']>;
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

/** Where a page stands in its list. */
export type PageInfo = {
  __typename?: 'PageInfo';
  /** The last item's cursor. Null on an empty page. */
  endCursor?: Maybe<Scalars['String']['output']>;
  /** Whether asking again with `after: endCursor` gives more. */
  hasNextPage: Scalars['Boolean']['output'];
  /** Whether this page was asked for with `after`. */
  hasPreviousPage: Scalars['Boolean']['output'];
  /** The first item's cursor. Null on an empty page. */
  startCursor?: Maybe<Scalars['String']['output']>;
};

/** A stretch of time. */
export type PeriodInput = {
  /** Its first instant. */
  from: Scalars['DateTime']['input'];
  /** Its end, which is no longer inside it. */
  to: Scalars['DateTime']['input'];
};

/** A schedule to try out. */
export type PreviewScheduleInput = {
  /** The activity that is being edited, whose marked occurrences are then shown as skipped. */
  activityId?: InputMaybe<Scalars['ID']['input']>;
  /** Occurrences strictly after this instant. Now by default. */
  after?: InputMaybe<Scalars['DateTime']['input']>;
  /** Calendars that skip, defer or shift occurrences. */
  calendars?: InputMaybe<Array<CalendarRuleInput>>;
  /** 1,000 at most. */
  count?: InputMaybe<Scalars['Int']['input']>;
  /** For a wall time that a clock change leaves out. RUN_AFTER by default. */
  dstGap?: InputMaybe<DstGapPolicy>;
  /** For a wall time that a clock change repeats. FIRST by default. */
  dstRepeat?: InputMaybe<DstRepeatPolicy>;
  /** No occurrence comes after it. */
  endAt?: InputMaybe<Scalars['DateTime']['input']>;
  /** When it would fire. */
  schedule: ScheduleSpec;
  /** No occurrence comes before it. It anchors `every` and `rrule`. */
  startAt?: InputMaybe<Scalars['DateTime']['input']>;
  /** An IANA name. UTC by default. */
  timeZone?: InputMaybe<Scalars['String']['input']>;
};

/** The answer to `previewSchedule`. */
export type PreviewSchedulePayload = {
  __typename?: 'PreviewSchedulePayload';
  /** The schedule in words. */
  description?: Maybe<Scalars['String']['output']>;
  /** Its next occurrences, earliest first. */
  occurrences: Array<Occurrence>;
  /** Why it was refused. Empty when it was done. */
  userErrors: Array<UserError>;
};

/** A project, an environment or an asset: /projects/web/environments/dev/assets/api. */
export type ProjectNode = {
  __typename?: 'ProjectNode';
  /** Codes of the endpoints that hear of alerts here and below. */
  alertTo: Array<Scalars['String']['output']>;
  /** The last part of its path. */
  code: Scalars['String']['output'];
  /** The input that would save it as it is, without its secrets. */
  definition: Scalars['JSON']['output'];
  /** Whose members may schedule here and below; * is everyone. */
  groups: Array<Scalars['String']['output']>;
  /** The most runs that may wait here and below. Null is unlimited. */
  maxQueued?: Maybe<Scalars['Int']['output']>;
  /** The most runs that may be under way here and below. Null is unlimited. */
  maxRunning?: Maybe<Scalars['Int']['output']>;
  /** What people call it. Its code by default. */
  name: Scalars['String']['output'];
  /** Its whole path. */
  path: Scalars['String']['output'];
  /** Whether it takes runs. */
  state: NodeState;
};

/** The answer to `saveProjectNode`. */
export type ProjectNodePayload = {
  __typename?: 'ProjectNodePayload';
  /** The node as it now is. */
  projectNode?: Maybe<ProjectNode>;
  /** Why it was refused. Empty when it was done. */
  userErrors: Array<UserError>;
};

/** A trigger event. With the same publisher, project, source and id, it is the same event. */
export type PublishEventInput = {
  /** Its data, which `match` and templates read. */
  payload?: InputMaybe<Scalars['JSON']['input']>;
  /** The project whose activities it can fire. */
  projectCode: Scalars['String']['input'];
  /** Where it came from. */
  source: Scalars['String']['input'];
  /** Your own id for it, so that sending it again starts nothing twice. */
  sourceEventId: Scalars['String']['input'];
  /** What it is. */
  type?: InputMaybe<Scalars['String']['input']>;
};

/** The next version of a workflow. */
export type PublishWorkflowInput = {
  /** What targets call it. */
  code: Scalars['String']['input'];
  /** Whose members may schedule it; * is everyone. */
  groups?: InputMaybe<Array<Scalars['String']['input']>>;
  /** A JSON Schema that its input must fit. */
  inputSchema?: InputMaybe<Scalars['JSON']['input']>;
  /** What people call it. */
  name?: InputMaybe<Scalars['String']['input']>;
  /** The workflow's own scheduled activity. Absent keeps it; null deletes it. */
  schedule?: InputMaybe<InlineScheduleInput>;
  /** 200 at most, with no cycle. */
  steps: Array<WorkflowStepInput>;
};

export type Query = {
  __typename?: 'Query';
  /** The actions that the caller may use. */
  actions: Array<Action>;
  /** The alerts of the activities that the caller sees, newest first. */
  alerts: AlertConnection;
  /** The approval steps that wait for the caller, oldest first. */
  approvals: ApprovalConnection;
  /** Every mutation, newest first. A member reads its own and its agents'. */
  auditLog: AuditEntryConnection;
  /** The days of one year that a calendar covers. Admins only. */
  calendarDays: Array<CalendarDay>;
  /** Every calendar. */
  calendars: Array<Calendar>;
  /** One request, answered or not. */
  confirmation?: Maybe<Confirmation>;
  /** The requests of the caller's agents that wait for an answer. */
  confirmations: Array<Confirmation>;
  /** The limits of members, and of conversations, that have none of their own. Admins only. */
  defaultQuotas: Array<QuotaLimit>;
  /** The endpoints that the caller may use. */
  endpoints: Array<Endpoint>;
  /** Subscribing with this as `after` misses nothing that happens from now on. */
  eventCursor: Scalars['String']['output'];
  /** Why an activity did or did not run at an instant. */
  explain?: Maybe<Explanation>;
  /** The activities that an event would match, disabled ones too. Stores nothing. */
  matchEvent: Array<ScheduledActivity>;
  /** Who is calling. */
  me: Caller;
  /** The caller's notifications, newest first. */
  notifications: NotificationConnection;
  /** What a schedule would do, without saving it. */
  previewSchedule: PreviewSchedulePayload;
  /** The nodes that the caller may use. */
  projectNodes: Array<ProjectNode>;
  /** One run, top-level or child. Null when the caller sees none with that id. */
  run?: Maybe<Run>;
  /** Outcomes and lateness over time, for charts: every bucket of the range, oldest first. */
  runStatistics: Array<RunBucket>;
  /** Top-level runs, newest first, skipped and rejected occurrences among them. */
  runs: RunConnection;
  /** Newest first unless `orderBy` says otherwise. 50 a page by default, 1,000 at most. */
  scheduledActivities: ScheduledActivityConnection;
  /** One activity, deleted or not. Null when the caller sees none with that id. */
  scheduledActivity?: Maybe<ScheduledActivity>;
  /** The time on the clock that fires activities. Count down from this, not from your own. */
  serverTime: Scalars['DateTime']['output'];
  /** An event that the caller published, or that fired a run that it sees. */
  triggerEvent?: Maybe<TriggerEvent>;
  /** What comes next across the caller's activities, earliest first. */
  upcomingOccurrences: Array<UpcomingOccurrence>;
  /** Every user, by name. Admins only. */
  users: UserConnection;
  /** One version of a workflow. Null when the caller sees none. */
  workflow?: Maybe<Workflow>;
  /** The latest version of each workflow that the caller may use. */
  workflows: Array<Workflow>;
};


export type QueryAlertsArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  first?: InputMaybe<Scalars['Int']['input']>;
  open?: InputMaybe<Scalars['Boolean']['input']>;
  scheduledActivityId?: InputMaybe<Scalars['ID']['input']>;
  underNodePath?: InputMaybe<Scalars['String']['input']>;
};


export type QueryApprovalsArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  first?: InputMaybe<Scalars['Int']['input']>;
};


export type QueryAuditLogArgs = {
  activityId?: InputMaybe<Scalars['ID']['input']>;
  after?: InputMaybe<Scalars['String']['input']>;
  first?: InputMaybe<Scalars['Int']['input']>;
  operation?: InputMaybe<Scalars['String']['input']>;
  refused?: InputMaybe<Scalars['Boolean']['input']>;
  subject?: InputMaybe<Scalars['String']['input']>;
  username?: InputMaybe<Scalars['String']['input']>;
};


export type QueryCalendarDaysArgs = {
  code: Scalars['String']['input'];
  year: Scalars['Int']['input'];
};


export type QueryConfirmationArgs = {
  id: Scalars['ID']['input'];
};


export type QueryExplainArgs = {
  at: Scalars['DateTime']['input'];
  id: Scalars['ID']['input'];
};


export type QueryMatchEventArgs = {
  input: PublishEventInput;
};


export type QueryNotificationsArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  first?: InputMaybe<Scalars['Int']['input']>;
};


export type QueryPreviewScheduleArgs = {
  input: PreviewScheduleInput;
};


export type QueryRunArgs = {
  id: Scalars['ID']['input'];
};


export type QueryRunStatisticsArgs = {
  bucket: Scalars['Duration']['input'];
  filter?: InputMaybe<RunFilter>;
  from: Scalars['DateTime']['input'];
  to: Scalars['DateTime']['input'];
};


export type QueryRunsArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  filter?: InputMaybe<RunFilter>;
  first?: InputMaybe<Scalars['Int']['input']>;
};


export type QueryScheduledActivitiesArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  filter?: InputMaybe<ScheduledActivityFilter>;
  first?: InputMaybe<Scalars['Int']['input']>;
  orderBy?: InputMaybe<ScheduledActivityOrder>;
};


export type QueryScheduledActivityArgs = {
  id: Scalars['ID']['input'];
};


export type QueryTriggerEventArgs = {
  id: Scalars['ID']['input'];
};


export type QueryUpcomingOccurrencesArgs = {
  filter?: InputMaybe<ScheduledActivityFilter>;
  first?: InputMaybe<Scalars['Int']['input']>;
  until: Scalars['DateTime']['input'];
};


export type QueryUsersArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  first?: InputMaybe<Scalars['Int']['input']>;
  search?: InputMaybe<Scalars['String']['input']>;
};


export type QueryWorkflowArgs = {
  code: Scalars['String']['input'];
  version?: InputMaybe<Scalars['Int']['input']>;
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

/** The limit of one kind of quota. */
export type QuotaLimit = {
  __typename?: 'QuotaLimit';
  /** What it counts. */
  kind: QuotaKind;
  /** Null is unlimited. */
  limit?: Maybe<Scalars['Int']['output']>;
};

/** One limit. */
export type QuotaLimitInput = {
  /** Which limit. */
  kind: QuotaKind;
  /** Null is unlimited. */
  limit?: InputMaybe<Scalars['Int']['input']>;
};

/** How much of one quota is in use. */
export type QuotaUse = {
  __typename?: 'QuotaUse';
  /** What it counts. */
  kind: QuotaKind;
  /** Null is unlimited. */
  limit?: Maybe<Scalars['Int']['output']>;
  /** The count now. Fires are those of the last 24 hours. */
  used: Scalars['Int']['output'];
};

/** An action that remote workers carry out. */
export type RegisterActionInput = {
  /** What targets and workers call it. */
  code: Scalars['String']['input'];
  /** True stops it from being scheduled or fired. */
  deprecated?: InputMaybe<Scalars['Boolean']['input']>;
  /** What it does. */
  description?: InputMaybe<Scalars['String']['input']>;
  /** Whose members may schedule it; * is everyone. Admins only by default. */
  groups?: InputMaybe<Array<Scalars['String']['input']>>;
  /** A JSON Schema. */
  inputSchema?: InputMaybe<Scalars['JSON']['input']>;
  /** With any of these, it cannot be scheduled. */
  requires?: InputMaybe<Array<ActionRequirement>>;
};

/** How failed attempts are retried. */
export type RetryPolicyInput = {
  /** What each wait is multiplied by. 2 by default. */
  backoffCoefficient?: InputMaybe<Scalars['Float']['input']>;
  /** The wait before the second attempt. 1 second by default. */
  initialInterval?: InputMaybe<Scalars['Duration']['input']>;
  /** 0 is unlimited. 5 by default, and 1 for a change or a command. */
  maximumAttempts?: InputMaybe<Scalars['Int']['input']>;
  /** The longest wait. 100 seconds by default. */
  maximumInterval?: InputMaybe<Scalars['Duration']['input']>;
  /** An error of one of these types ends the run at once. */
  nonRetryableErrorTypes?: InputMaybe<Array<Scalars['String']['input']>>;
};

/** What a user may do. */
export type Role =
  /** Everything. */
  | 'ADMIN'
  /** Manage the activities that it created or that its groups own. */
  | 'MEMBER';

/** One firing, whatever became of it. Workflow steps, fanned-out inputs and notices are child runs. */
export type Run = {
  __typename?: 'Run';
  /** Its activity, as that is now. */
  activity: ScheduledActivity;
  /** The revision of the activity that this run carries out. */
  activityRevision: Scalars['Int']['output'];
  /** Set on a step while the caller may answer it. */
  approval?: Maybe<Approval>;
  /** The number of its current or last attempt. 0 before the first. */
  attempt: Scalars['Int']['output'];
  /** Its attempts, oldest first. */
  attempts: Array<Attempt>;
  /** What fired it. */
  cause: RunCause;
  /** Its steps or fanned-out inputs, and its notices, by `seq`. */
  children: RunConnection;
  /** The commit that a change resolved. */
  commitSha?: Maybe<Scalars['String']['output']>;
  /** Why it, or its latest attempt, failed. */
  error?: Maybe<RunError>;
  /** Null while it is active. */
  finishedAt?: Maybe<Scalars['DateTime']['output']>;
  /** When it went through admission. */
  firedAt: Scalars['DateTime']['output'];
  /** The same on every attempt, so a receiver can use it to drop repeats. */
  id: Scalars['ID']['output'];
  /** What its target was given. */
  input?: Maybe<Scalars['JSON']['output']>;
  /** The last 1 MiB of its log, oldest first. */
  log: Array<LogLine>;
  /** The reason in words, or that nobody offers the action that it waits for. */
  message?: Maybe<Scalars['String']['output']>;
  /** Set while it is RETRYING. */
  nextAttemptAt?: Maybe<Scalars['DateTime']['output']>;
  /** Above 1 on the one record that stands for a stretch of missed or deferred occurrences. */
  occurrenceCount: Scalars['Int']['output'];
  /** The same for a run and all its retries: the id of the first. */
  originalRunId: Scalars['ID']['output'];
  /** What its target returned. */
  output?: Maybe<Scalars['JSON']['output']>;
  /** Null on a top-level run. */
  parent?: Maybe<Run>;
  /** What it last reported. */
  progress?: Maybe<Scalars['JSON']['output']>;
  /** Why it waits, or was skipped, rejected or ended early. */
  reason?: Maybe<RunReason>;
  /** Its retry. A run has one at most. */
  retriedBy?: Maybe<Run>;
  /** The run that it retries. */
  retryOf?: Maybe<Run>;
  /** The user whose rights and quotas it uses. */
  runAs: Scalars['String']['output'];
  /** The nominal time: the same on every attempt, and without jitter or deferral. */
  scheduledAt: Scalars['DateTime']['output'];
  /** Its place among its parent's children. */
  seq?: Maybe<Scalars['Int']['output']>;
  /** When its first attempt began. */
  startedAt?: Maybe<Scalars['DateTime']['output']>;
  /** Where it stands. */
  status: RunStatus;
  /** The workflow step that it carries out. */
  stepId?: Maybe<Scalars['String']['output']>;
  /** The id of its OpenTelemetry trace, with `tracingEnabled`. */
  traceId?: Maybe<Scalars['String']['output']>;
  /** The event that fired it. */
  triggerEvent?: Maybe<TriggerEvent>;
  /** Set while a step sleeps, or waits for an event or an approval: when that is over at the latest. */
  waitsUntil?: Maybe<Scalars['DateTime']['output']>;
  /** The workflow that it carries out, whatever its activity calls now. */
  workflowCode?: Maybe<Scalars['String']['output']>;
  /** The version of the workflow that it carries out. */
  workflowVersion?: Maybe<Scalars['Int']['output']>;
};


/** One firing, whatever became of it. Workflow steps, fanned-out inputs and notices are child runs. */
export type RunChildrenArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  first?: InputMaybe<Scalars['Int']['input']>;
};


/** One firing, whatever became of it. Workflow steps, fanned-out inputs and notices are child runs. */
export type RunLogArgs = {
  after?: InputMaybe<Scalars['Float']['input']>;
  last?: InputMaybe<Scalars['Int']['input']>;
};

/** The top-level runs that were fired in one stretch of time, by where they stand now. */
export type RunBucket = {
  __typename?: 'RunBucket';
  /** QUEUED, RUNNING, RETRYING or CANCELLING. */
  active: Scalars['Int']['output'];
  /** Those that ended CANCELLED. */
  cancelled: Scalars['Int']['output'];
  /** One call counts the newest 200,000 runs. False for the buckets that this may have cut short. */
  complete: Scalars['Boolean']['output'];
  /** Those that ended FAILED. */
  failed: Scalars['Int']['output'];
  /** The bucket's first instant. */
  from: Scalars['DateTime']['output'];
  /** Of those whose cause is SCHEDULE. Null when none has started. */
  lateness?: Maybe<Lateness>;
  /** Those that admission refused. */
  rejected: Scalars['Int']['output'];
  /** SKIPPED records. One that stands for several occurrences counts once. */
  skipped: Scalars['Int']['output'];
  /** Those that ended SUCCEEDED. */
  succeeded: Scalars['Int']['output'];
  /** Those that ended TIMED_OUT. */
  timedOut: Scalars['Int']['output'];
  /** The instant after its last. */
  to: Scalars['DateTime']['output'];
  /** The sum of the other counts. */
  total: Scalars['Int']['output'];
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

/** A page of runs. */
export type RunConnection = {
  __typename?: 'RunConnection';
  /** The runs, each with its cursor. */
  edges: Array<RunEdge>;
  /** Subscribing with this as `after` misses nothing that happened after the page was read. */
  eventCursor: Scalars['String']['output'];
  /** The runs. */
  nodes: Array<Run>;
  /** How to get the next page. */
  pageInfo: PageInfo;
  /** How many match on all pages. It is counted only when asked for. */
  totalCount: Scalars['Int']['output'];
};

/** A run with its place in the list. */
export type RunEdge = {
  __typename?: 'RunEdge';
  /** Pass it as `after` to read on from here. */
  cursor: Scalars['String']['output'];
  /** The run. */
  node: Run;
};

/** Why an attempt or a run failed. */
export type RunError = {
  __typename?: 'RunError';
  /** What went wrong, for people. */
  message: Scalars['String']['output'];
  /** The error's name, which `nonRetryableErrorTypes` can list. */
  type: Scalars['String']['output'];
};

/** One change of a run. */
export type RunEvent = {
  __typename?: 'RunEvent';
  /** The run's activity. */
  activityId: Scalars['ID']['output'];
  /** When it happened. */
  at: Scalars['DateTime']['output'];
  /** The number of the attempt, or 0 before the first. */
  attempt: Scalars['Int']['output'];
  /** Subscribing with this as `after` resumes behind this event, on any server. */
  cursor: Scalars['String']['output'];
  /** The log text of a LOG event, the progress of a PROGRESS event. */
  data?: Maybe<Scalars['JSON']['output']>;
  /** The run as it is now, which may be later than this event. */
  run: Run;
  /** The run that changed. */
  runId: Scalars['ID']['output'];
  /** The run's nominal time. */
  scheduledAt: Scalars['DateTime']['output'];
  /** What happened. */
  type: RunEventType;
};

/** Fields combine with AND. An absent, null or empty field does not restrict. */
export type RunEventFilter = {
  /** Also the events of workflow steps and fanned-out inputs. */
  includeChildren?: InputMaybe<Scalars['Boolean']['input']>;
  /** Only this run, which may be a child run. */
  runId?: InputMaybe<Scalars['ID']['input']>;
  /** Only this activity's runs. */
  scheduledActivityId?: InputMaybe<Scalars['ID']['input']>;
  /** Only events of these types. */
  types?: InputMaybe<Array<RunEventType>>;
  /** This node and everything below it. */
  underNodePath?: InputMaybe<Scalars['String']['input']>;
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
  message: Scalars['String']['input'];
  /** False ends the run, whatever its retry policy. */
  retryable?: InputMaybe<Scalars['Boolean']['input']>;
  /** The error's name, which `nonRetryableErrorTypes` can list. */
  type?: InputMaybe<Scalars['String']['input']>;
};

/** Fields combine with AND. An absent, null or empty field does not restrict. */
export type RunFilter = {
  /** Fired by this. */
  cause?: InputMaybe<RunCause>;
  /** Whether a retry of it exists. */
  retried?: InputMaybe<Scalars['Boolean']['input']>;
  /** The runs of this activity. */
  scheduledActivityId?: InputMaybe<Scalars['ID']['input']>;
  /** A `scheduledAt` at or after this instant. */
  scheduledFrom?: InputMaybe<Scalars['DateTime']['input']>;
  /** A `scheduledAt` at or before this instant. */
  scheduledTo?: InputMaybe<Scalars['DateTime']['input']>;
  /** Any of these statuses. */
  statuses?: InputMaybe<Array<RunStatus>>;
  /** This node and everything below it. */
  underNodePath?: InputMaybe<Scalars['String']['input']>;
};

/** The answer to an operation on one run. */
export type RunPayload = {
  __typename?: 'RunPayload';
  /** Set when an agent asked, and its user must answer first. */
  confirmation?: Maybe<Confirmation>;
  /** True when it had been asked for before, and `run` is the earlier one. */
  deduplicated: Scalars['Boolean']['output'];
  /** The run as it now is. */
  run?: Maybe<Run>;
  /** Why it was refused. Empty when it was done. */
  userErrors: Array<UserError>;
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
  /** True: the worker stopped, as it was asked to. */
  { cancelled: Scalars['Boolean']['input']; failed?: never; succeeded?: never; }
  |  /** The work failed. */
  { cancelled?: never; failed: RunFailureInput; succeeded?: never; }
  |  /** The work is done. */
  { cancelled?: never; failed?: never; succeeded: RunSuccessInput; };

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
  output?: InputMaybe<Scalars['JSON']['input']>;
};

/** A calendar. An absent field keeps the stored value, and null resets it to its default. */
export type SaveCalendarInput = {
  /** What activities call it. */
  code: Scalars['String']['input'];
  /** Each minute that one of these expressions matches. */
  crons?: InputMaybe<Array<Scalars['String']['input']>>;
  /** Whole days, as YYYY-MM-DD. */
  dates?: InputMaybe<Array<Scalars['String']['input']>>;
  /** The text of an iCalendar file: each of its events. A file for `punctual apply` may give its path. */
  ics?: InputMaybe<Scalars['String']['input']>;
  /** Its code by default. */
  name?: InputMaybe<Scalars['String']['input']>;
  /** Stretches between two instants. */
  periods?: InputMaybe<Array<PeriodInput>>;
  /** An IANA name. UTC by default. */
  timeZone?: InputMaybe<Scalars['String']['input']>;
};

/** An endpoint. An absent field keeps the stored value, and null resets it to its default. */
export type SaveEndpointInput = {
  /** What targets call it. */
  code: Scalars['String']['input'];
  /** True by default. */
  enabled?: InputMaybe<Scalars['Boolean']['input']>;
  /** The event names that it accepts. Empty: any. */
  events?: InputMaybe<Array<Scalars['String']['input']>>;
  /** How alerts and notify rules are worded for it. STANDARD by default; EMAIL takes a mailto: URL. */
  format?: InputMaybe<EndpointFormat>;
  /** Whose members may send to it; * is everyone. */
  groups?: InputMaybe<Array<Scalars['String']['input']>>;
  /** Sent with each request. Values read back as null, and null keeps the stored value. */
  headers?: InputMaybe<Scalars['JSON']['input']>;
  /** Credits taken from the owner's wallet for each delivered occurrence. */
  price?: InputMaybe<Scalars['Int']['input']>;
  /** The most attempts to send it in any minute. Further ones wait. */
  ratePerMinute?: InputMaybe<Scalars['Int']['input']>;
  /** Makes a new secret. The old one signs too, for one more day. */
  rotateSecret?: InputMaybe<Scalars['Boolean']['input']>;
  /** PagerDuty's integration key. It is never read back. */
  routingKey?: InputMaybe<Scalars['String']['input']>;
  /** An http, https or mailto URL. A new endpoint needs one. */
  url?: InputMaybe<Scalars['String']['input']>;
};

/** A node. An absent field keeps the stored value, and null resets it to its default. */
export type SaveProjectNodeInput = {
  /** Codes of the endpoints that hear of alerts here and below. */
  alertTo?: InputMaybe<Array<Scalars['String']['input']>>;
  /** On projects only. */
  gitRemotes?: InputMaybe<Array<GitRemoteInput>>;
  /** Whose members may schedule here and below; * is everyone. */
  groups?: InputMaybe<Array<Scalars['String']['input']>>;
  /** The most runs that may wait here and below. Further ones are rejected. */
  maxQueued?: InputMaybe<Scalars['Int']['input']>;
  /** The most runs that may be under way here and below. Further ones wait. */
  maxRunning?: InputMaybe<Scalars['Int']['input']>;
  /** Its code by default. */
  name?: InputMaybe<Scalars['String']['input']>;
  /** /projects/CODE, then /environments/CODE and /assets/CODE as needed. */
  path: Scalars['String']['input'];
  /** READY by default. */
  state?: InputMaybe<NodeState>;
};

/** A new user, or changes to one. An absent field keeps its value, and null resets it. */
export type SaveUserInput = {
  /** True revokes its tokens, and has what runs as it rejected. */
  disabled?: InputMaybe<Scalars['Boolean']['input']>;
  /** Replaces its groups. */
  groups?: InputMaybe<Array<Scalars['String']['input']>>;
  /** MEMBER by default. */
  role?: InputMaybe<Role>;
  /** Which user. */
  username: Scalars['String']['input'];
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
  /** The end of each run of another activity. */
  { after: AfterInput; cron?: never; every?: never; onEvent?: never; rrule?: never; runAt?: never; }
  |  /** Five fields: minute, hour, day of month, month, day of week. */
  { after?: never; cron: Scalars['String']['input']; every?: never; onEvent?: never; rrule?: never; runAt?: never; }
  |  /** Elapsed time counted from `startAt`, 1 second at least. */
  { after?: never; cron?: never; every: Scalars['Duration']['input']; onEvent?: never; rrule?: never; runAt?: never; }
  |  /** Each trigger event that matches. */
  { after?: never; cron?: never; every?: never; onEvent: EventMatchInput; rrule?: never; runAt?: never; }
  |  /** An RFC 5545 rule. Its DTSTART is `startAt`, read in `timeZone`. */
  { after?: never; cron?: never; every?: never; onEvent?: never; rrule: Scalars['String']['input']; runAt?: never; }
  |  /** An instant in the past fires at once. */
  { after?: never; cron?: never; every?: never; onEvent?: never; rrule?: never; runAt: Scalars['DateTime']['input']; };

/** A standing instruction: when to fire, what to do, and as whom. */
export type ScheduledActivity = {
  __typename?: 'ScheduledActivity';
  /** Set on changes and action calls. */
  action?: Maybe<Scalars['String']['output']>;
  /** The kind of its target. */
  activityType: ActivityType;
  /** The agent that it is bound to. */
  agent?: Maybe<Agent>;
  /** Codes of the endpoints that hear of its alerts, besides its node's. */
  alertTo: Array<Scalars['String']['output']>;
  /** Whether `overlapPolicy` is ALLOW. */
  allowParallelExecution: Scalars['Boolean']['output'];
  /** The code of the asset in `nodePath`, if it has one. */
  assetCode?: Maybe<Scalars['String']['output']>;
  /** That asset's name. */
  assetName?: Maybe<Scalars['String']['output']>;
  /** The whole attribute document as JSON text, with snake_case keys. */
  attributesJson: Scalars['String']['output'];
  /** The conversation of the token that created it. */
  conversationId?: Maybe<Scalars['String']['output']>;
  /** When it was created. */
  createdAt: Scalars['DateTime']['output'];
  /** The user that created it. */
  createdBy: Scalars['String']['output'];
  /** The expression of a CRON schedule. */
  cronSchedule?: Maybe<Scalars['String']['output']>;
  /** A valid CreateScheduledActivityInput, for edit forms and export. Saving it back changes nothing. */
  definition: Scalars['JSON']['output'];
  /** Whether it is deleted once it is exhausted and its last run has succeeded. */
  deleteWhenDone: Scalars['Boolean']['output'];
  /** When it was deleted. */
  deletedAt?: Maybe<Scalars['DateTime']['output']>;
  /** What was noted when it was disabled. */
  disabledNote?: Maybe<Scalars['String']['output']>;
  /** Null while it is enabled. */
  disabledReason?: Maybe<DisabledReason>;
  /** When it will be enabled again by itself. */
  disabledUntil?: Maybe<Scalars['DateTime']['output']>;
  /** Whether its schedule fires. */
  enabled: Scalars['Boolean']['output'];
  /** The code of the environment in `nodePath`, if it has one. */
  environmentCode?: Maybe<Scalars['String']['output']>;
  /** That environment's name. */
  environmentName?: Maybe<Scalars['String']['output']>;
  /** The interval of an EVERY schedule. */
  every?: Maybe<Scalars['Duration']['output']>;
  /** The first 100 of the activities that follow it and that the caller sees. */
  followers: Array<ScheduledActivity>;
  /** The activity that an AFTER schedule names, if the caller sees it. */
  follows?: Maybe<ScheduledActivity>;
  /** Whether the caller's `applyScheduledActivities` would find it by its key, and could prune it. */
  foundByApply: Scalars['Boolean']['output'];
  /** The grants of its bound agent and of the caller's own agents. */
  grants: Array<Grant>;
  /** Never changes, and stays valid after a delete. */
  id: Scalars['ID']['output'];
  /** Its creator's own name for it, unique among that creator's undeleted activities in the node. */
  key?: Maybe<Scalars['String']['output']>;
  /** Its latest record, whatever became of that firing. */
  lastRun?: Maybe<Run>;
  /** The `runCount` at which it is exhausted. */
  maximumRunCount?: Maybe<Scalars['Int']['output']>;
  /** What happens to occurrences that are found too late. */
  missedRunPolicy: MissedRunPolicy;
  /** What people call it. */
  name?: Maybe<Scalars['String']['output']>;
  /** Whether it is a change that is skipped when nothing new was committed. */
  newCommitsOnly: Scalars['Boolean']['output'];
  /** As `nextRunAt`, but past what a mark or a calendar skips or defers. Null too when a whole year of it is skipped. */
  nextFiringAt?: Maybe<Scalars['DateTime']['output']>;
  /** Null when nothing is due: disabled with no `until`, exhausted, deleted, or waiting for events. */
  nextRunAt?: Maybe<Scalars['DateTime']['output']>;
  /** The project, environment or asset that it belongs to. */
  nodePath: Scalars['String']['output'];
  /** Its alerts that have not resolved, oldest first. */
  openAlerts: Array<Alert>;
  /** What happens to a firing while an earlier run is active. */
  overlapPolicy: OverlapPolicy;
  /** The group whose members see and manage it. */
  ownedBy?: Maybe<Scalars['String']['output']>;
  /** The code of the project in `nodePath`. */
  projectCode: Scalars['String']['output'];
  /** That project's name. */
  projectName: Scalars['String']['output'];
  /** False for a one-off. */
  repeat: Scalars['Boolean']['output'];
  /** Starts at 1 and rises with each change of the definition. */
  revision: Scalars['Int']['output'];
  /** The rule of an RRULE schedule. */
  rrule?: Maybe<Scalars['String']['output']>;
  /** Null: firings execute as `createdBy`. */
  runAs?: Maybe<Scalars['String']['output']>;
  /** The instant of a ONCE schedule. */
  runAt?: Maybe<Scalars['DateTime']['output']>;
  /** The firings that count toward `maximumRunCount`. */
  runCount: Scalars['Int']['output'];
  /** Its top-level runs, newest first. */
  runs: RunConnection;
  /** The schedule in words. */
  scheduleDescription: Scalars['String']['output'];
  /** The kind of its schedule. */
  scheduleKind: ScheduleKind;
  /** The code of the workflow whose own `schedule` it is. */
  scheduleOf?: Maybe<Scalars['String']['output']>;
  /** The set that it was applied with. Only an apply of that set prunes it. */
  set?: Maybe<Scalars['String']['output']>;
  /** Whether nobody chose the `startAt` in `definition`, so that a new schedule gets a new one. */
  startAtIsDefault: Scalars['Boolean']['output'];
  /** An occurrence that has not succeeded this long after its time is overdue. */
  succeedWithin?: Maybe<Scalars['Duration']['output']>;
  /** The IANA zone in which its schedule is read. */
  timeZone: Scalars['String']['output'];
  /** Its next occurrences, with those that will be skipped or deferred. */
  upcoming: Array<Occurrence>;
  /** When it was last changed by a caller. */
  updatedAt: Scalars['DateTime']['output'];
  /** Set on workflow calls. */
  workflowCode?: Maybe<Scalars['String']['output']>;
};


/** A standing instruction: when to fire, what to do, and as whom. */
export type ScheduledActivityRunsArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  first?: InputMaybe<Scalars['Int']['input']>;
};


/** A standing instruction: when to fire, what to do, and as whom. */
export type ScheduledActivityUpcomingArgs = {
  count?: InputMaybe<Scalars['Int']['input']>;
};

/** A page of activities. */
export type ScheduledActivityConnection = {
  __typename?: 'ScheduledActivityConnection';
  /** The activities, each with its cursor. */
  edges: Array<ScheduledActivityEdge>;
  /** Subscribing with this as `after` misses nothing that happened after the page was read. */
  eventCursor: Scalars['String']['output'];
  /** The activities. */
  nodes: Array<ScheduledActivity>;
  /** How to get the next page. */
  pageInfo: PageInfo;
  /** How many match on all pages. It is counted only when asked for. */
  totalCount: Scalars['Int']['output'];
};

/** An activity with its place in the list. */
export type ScheduledActivityEdge = {
  __typename?: 'ScheduledActivityEdge';
  /** Pass it as `after` to read on from here. */
  cursor: Scalars['String']['output'];
  /** The activity. */
  node: ScheduledActivity;
};

/** Fields combine with AND. An absent, null or empty field does not restrict. */
export type ScheduledActivityFilter = {
  /** Changes and calls of this action. */
  action?: InputMaybe<Scalars['String']['input']>;
  /** This kind of target. */
  activityType?: InputMaybe<ActivityType>;
  /** Created by this user. */
  createdBy?: InputMaybe<Scalars['String']['input']>;
  /** Only enabled ones, or only disabled ones. */
  enabled?: InputMaybe<Scalars['Boolean']['input']>;
  /** Deleted activities are left out unless this is true. */
  includeDeleted?: InputMaybe<Scalars['Boolean']['input']>;
  /** Exactly this key. */
  key?: InputMaybe<Scalars['String']['input']>;
  /** Exactly this name, or this key where there is no name. The case of A to Z does not count. */
  name?: InputMaybe<Scalars['String']['input']>;
  /** Exactly this node. */
  nodePath?: InputMaybe<Scalars['String']['input']>;
  /** Owned by this group. */
  ownedBy?: InputMaybe<Scalars['String']['input']>;
  /** This kind of schedule. */
  scheduleKind?: InputMaybe<ScheduleKind>;
  /** A part of the name or key, in any letter case, or 8 or more characters of the id. */
  search?: InputMaybe<Scalars['String']['input']>;
  /** Applied with this set. */
  set?: InputMaybe<Scalars['String']['input']>;
  /** This node and everything below it. */
  underNodePath?: InputMaybe<Scalars['String']['input']>;
  /** Calls of this workflow. */
  workflowCode?: InputMaybe<Scalars['String']['input']>;
};

/** The order of a list of activities. */
export type ScheduledActivityOrder =
  /** By name, or by key where there is no name, whatever the letter case. Those with neither come first. */
  | 'NAME'
  /** The latest created first. */
  | 'NEWEST'
  /** The soonest `nextRunAt` first, and those with none last. */
  | 'NEXT_RUN';

/** The answer to a change of one activity. */
export type ScheduledActivityPayload = {
  __typename?: 'ScheduledActivityPayload';
  /** Set when an agent asked, and its user must answer first. */
  confirmation?: Maybe<Confirmation>;
  /** True when the idempotency key had been used, and the activity is the earlier one. */
  deduplicated: Scalars['Boolean']['output'];
  /** The activity as it now is. */
  scheduledActivity?: Maybe<ScheduledActivity>;
  /** Why it was refused. Empty when it was done. */
  userErrors: Array<UserError>;
};

/** One limit of one envelope. */
export type SetQuotaInput = {
  /** Absent: the user's own envelope. */
  agentId?: InputMaybe<Scalars['ID']['input']>;
  /** Which limit. */
  kind: QuotaKind;
  /** Null is unlimited. */
  limit?: InputMaybe<Scalars['Int']['input']>;
  /** Absent: the default of every member. */
  username?: InputMaybe<Scalars['String']['input']>;
};

/** Several limits of one envelope. */
export type SetQuotasInput = {
  /** Absent: the user's own envelope. */
  agentId?: InputMaybe<Scalars['ID']['input']>;
  /** The kinds that are left out keep their limits. */
  limits: Array<QuotaLimitInput>;
  /** Absent: the default of every member. */
  username?: InputMaybe<Scalars['String']['input']>;
};

/** What a step does. Give exactly one field. */
export type StepTargetInput =
  /** Calls an action. */
  { actionCall: ActionCallInput; approval?: never; change?: never; notify?: never; outbound?: never; sleep?: never; waitForEvent?: never; }
  |  /** Asks people, and waits for the first answer. */
  { actionCall?: never; approval: ApprovalInput; change?: never; notify?: never; outbound?: never; sleep?: never; waitForEvent?: never; }
  |  /** Carries out an action at a git revision. */
  { actionCall?: never; approval?: never; change: ChangeInput; notify?: never; outbound?: never; sleep?: never; waitForEvent?: never; }
  |  /** Stores and pushes a notification. */
  { actionCall?: never; approval?: never; change?: never; notify: NotifyInput; outbound?: never; sleep?: never; waitForEvent?: never; }
  |  /** Sends a signed HTTP request. */
  { actionCall?: never; approval?: never; change?: never; notify?: never; outbound: OutboundInput; sleep?: never; waitForEvent?: never; }
  |  /** Waits this long, and holds no slot meanwhile. */
  { actionCall?: never; approval?: never; change?: never; notify?: never; outbound?: never; sleep: Scalars['Duration']['input']; waitForEvent?: never; }
  |  /** Succeeds with the payload of the first matching event since the workflow's run began. */
  { actionCall?: never; approval?: never; change?: never; notify?: never; outbound?: never; sleep?: never; waitForEvent: WaitForEventInput; };

export type Subscription = {
  __typename?: 'Subscription';
  /** Every change of an activity's definition or state, in commit order. */
  activityEvents: ActivityEvent;
  /** Each of the caller's notifications, as it is stored. */
  notificationReceived: Notification;
  /** Every change of a run, in commit order. */
  runEvents: RunEvent;
};


export type SubscriptionActivityEventsArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  filter?: InputMaybe<ScheduledActivityFilter>;
};


export type SubscriptionNotificationReceivedArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
};


export type SubscriptionRunEventsArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  filter?: InputMaybe<RunEventFilter>;
};

/** What a firing does. Give exactly one field. */
export type TargetInput =
  /** Calls an action. */
  { actionCall: ActionCallInput; change?: never; notify?: never; outbound?: never; workflow?: never; }
  |  /** Carries out an action at a git revision. */
  { actionCall?: never; change: ChangeInput; notify?: never; outbound?: never; workflow?: never; }
  |  /** Stores and pushes a notification. */
  { actionCall?: never; change?: never; notify: NotifyInput; outbound?: never; workflow?: never; }
  |  /** Sends a signed HTTP request. */
  { actionCall?: never; change?: never; notify?: never; outbound: OutboundInput; workflow?: never; }
  |  /** Runs a workflow. */
  { actionCall?: never; change?: never; notify?: never; outbound?: never; workflow: WorkflowCallInput; };

/** A credential, without its secret. */
export type Token = {
  __typename?: 'Token';
  /** The agent that it signs in. */
  agentId?: Maybe<Scalars['ID']['output']>;
  /** The agent's conversation that it belongs to. */
  conversationId?: Maybe<Scalars['String']['output']>;
  /** Null: it lasts until it is revoked. */
  expiresAt?: Maybe<Scalars['DateTime']['output']>;
  /** What `revokeToken` takes. */
  id: Scalars['ID']['output'];
  /** What it is for. */
  name?: Maybe<Scalars['String']['output']>;
  /** On a producer's token, the projects that it may publish events to. */
  producerProjects?: Maybe<Array<Scalars['String']['output']>>;
  /** Whether it is for a public surface. */
  public: Scalars['Boolean']['output'];
  /** Whether every mutation is refused. */
  readOnly: Scalars['Boolean']['output'];
  /** On a worker's token, the actions that it may work on. */
  workerActions?: Maybe<Array<Scalars['String']['output']>>;
};

/** `secret` comes back only when it is new. */
export type TokenPayload = {
  __typename?: 'TokenPayload';
  /** What goes after `Bearer`. Only its hash is kept, so it cannot be shown again. */
  secret?: Maybe<Scalars['String']['output']>;
  /** Null when refused. */
  token?: Maybe<Token>;
  /** Why it was refused. Empty when it was done. */
  userErrors: Array<UserError>;
};

/** A message from outside, which fires the activities that it matches. */
export type TriggerEvent = {
  __typename?: 'TriggerEvent';
  /** How often its producer has sent it. */
  deliveryCount: Scalars['Int']['output'];
  /** The id that it was given when it was stored. */
  id: Scalars['ID']['output'];
  /** Its data. */
  payload?: Maybe<Scalars['JSON']['output']>;
  /** When it first arrived. */
  receivedAt: Scalars['DateTime']['output'];
  /** The runs that it fired and the caller sees, oldest first, 1,000 at most. */
  runs: Array<Run>;
  /** Where its producer says that it came from. */
  source: Scalars['String']['output'];
  /** Its producer's own id for it. */
  sourceEventId: Scalars['String']['output'];
  /** What became of it. */
  status: TriggerEventStatus;
  /** What its producer says that it is. */
  type?: Maybe<Scalars['String']['output']>;
};

/** The answer to `publishEvent`. */
export type TriggerEventPayload = {
  __typename?: 'TriggerEventPayload';
  /** True when it had been published before. */
  deduplicated: Scalars['Boolean']['output'];
  /** The event as it is stored. */
  triggerEvent?: Maybe<TriggerEvent>;
  /** Why it was refused. Empty when it was done. */
  userErrors: Array<UserError>;
};

/** What became of a trigger event. */
export type TriggerEventStatus =
  /** It matched, and at least one of its runs has left the queue, or it ended a wait. */
  | 'ACCEPTED'
  /** Nothing matched. */
  | 'IGNORED'
  /** Stored and not yet matched, or all its runs still wait. */
  | 'QUEUED';

/** An occurrence to come, with its activity. */
export type UpcomingOccurrence = {
  __typename?: 'UpcomingOccurrence';
  /** Whose occurrence it is. */
  activity: ScheduledActivity;
  /** When, and whether it will be skipped, deferred or shifted. */
  occurrence: Occurrence;
};

/** Changes to an activity. An absent field keeps the stored value, and null resets it to its default. */
export type UpdateScheduledActivityInput = {
  /** Codes of the endpoints that hear of its alerts, besides its node's. */
  alertTo?: InputMaybe<Array<Scalars['String']['input']>>;
  /** True is the overlap policy ALLOW. False turns ALLOW into SKIP, and leaves the others. */
  allowParallelExecution?: InputMaybe<Scalars['Boolean']['input']>;
  /** Calendars that skip, defer or shift occurrences. */
  calendars?: InputMaybe<Array<CalendarRuleInput>>;
  /** Deletes it once it is exhausted and its last run has succeeded. */
  deleteWhenDone?: InputMaybe<Scalars['Boolean']['input']>;
  /** For a wall time that a clock change leaves out. RUN_AFTER by default. */
  dstGap?: InputMaybe<DstGapPolicy>;
  /** For a wall time that a clock change repeats. FIRST by default. */
  dstRepeat?: InputMaybe<DstRepeatPolicy>;
  /** No occurrence comes after it. */
  endAt?: InputMaybe<Scalars['DateTime']['input']>;
  /** Retries, timeouts and cancelling. */
  execution?: InputMaybe<ExecutionOptionsInput>;
  /** Refused with CONFLICT when the stored revision differs. */
  expectedRevision?: InputMaybe<Scalars['Int']['input']>;
  /** Delays each firing by up to this long, and never past the next occurrence. */
  jitter?: InputMaybe<Scalars['Duration']['input']>;
  /** It is exhausted after this many admitted firings. Manual runs and backfills don't count. */
  maximumRunCount?: InputMaybe<Scalars['Int']['input']>;
  /** Your own document, handed to every attempt. */
  metadata?: InputMaybe<Scalars['JSON']['input']>;
  /** An occurrence found this late is missed. 1 minute by default. */
  missedAfter?: InputMaybe<Scalars['Duration']['input']>;
  /** FIRE_ONCE by default. */
  missedRunPolicy?: InputMaybe<MissedRunPolicy>;
  /** What people call it. */
  name?: InputMaybe<Scalars['String']['input']>;
  /** Who hears of its runs. By default its owners hear of trouble. */
  notify?: InputMaybe<Array<NotifyRuleInput>>;
  /** SKIP by default, and QUEUE for `runAt`, `onEvent` and `after`. */
  overlapPolicy?: InputMaybe<OverlapPolicy>;
  /** A group whose members may see and manage it. */
  ownedBy?: InputMaybe<Scalars['String']['input']>;
  /** Disables it after this many runs in a row have failed or timed out. Off by default. */
  pauseAfterFailures?: InputMaybe<Scalars['Int']['input']>;
  /** The user whose rights and quotas its firings use. Admins only. */
  runAs?: InputMaybe<Scalars['String']['input']>;
  /** Replaces the stored schedule whole, whatever its kind. */
  schedule?: InputMaybe<ScheduleSpec>;
  /** No occurrence comes before it. It anchors `every` and `rrule`. */
  startAt?: InputMaybe<Scalars['DateTime']['input']>;
  /** Opens an OVERDUE alert when an occurrence has not succeeded this long after its time. */
  succeedWithin?: InputMaybe<Scalars['Duration']['input']>;
  /** Replaces the stored target whole. */
  target?: InputMaybe<TargetInput>;
  /** An IANA name. UTC by default. */
  timeZone?: InputMaybe<Scalars['String']['input']>;
  /** Makes each admitted firing an OpenTelemetry trace. */
  tracingEnabled?: InputMaybe<Scalars['Boolean']['input']>;
};

/** Somebody who schedules. */
export type User = {
  __typename?: 'User';
  /** Its agents, oldest first. */
  agents: Array<Agent>;
  /** A disabled user cannot sign in, and what runs as it is rejected. */
  disabled: Scalars['Boolean']['output'];
  /** The groups that it belongs to. */
  groups: Array<Scalars['String']['output']>;
  /** Its envelope. Empty for an agent, which has its own. */
  quotas: Array<QuotaUse>;
  /** What it may do. */
  role: Role;
  /** Its valid tokens, oldest first. Empty for an agent. */
  tokens: Array<Token>;
  /** Its unique name. The user of a JWT is `jwt:<sub>`. */
  username: Scalars['String']['output'];
  /** The credits that are left, without those held for runs in flight. */
  walletBalance: Scalars['Int']['output'];
};

/** A page of users, by name. */
export type UserConnection = {
  __typename?: 'UserConnection';
  /** The users of this page. */
  nodes: Array<User>;
  /** How to get the next page. */
  pageInfo: PageInfo;
};

/** A refusal that the caller can act on. A mutation that returns one has changed nothing. */
export type UserError = {
  __typename?: 'UserError';
  /** The kind of refusal, for programs. */
  code: UserErrorCode;
  /** The path of the argument at fault. */
  field?: Maybe<Array<Scalars['String']['output']>>;
  /** The cause and the cure, for people. */
  message: Scalars['String']['output'];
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

/** The answer to a change of a user, its quotas or its wallet. */
export type UserPayload = {
  __typename?: 'UserPayload';
  /** Null when refused, or when every member's default was set. */
  user?: Maybe<User>;
  /** Why it was refused. Empty when it was done. */
  userErrors: Array<UserError>;
};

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
  match?: InputMaybe<Scalars['JSON']['input']>;
  /** The event's source, exactly. */
  source: Scalars['String']['input'];
  /** After this long the step ends TIMED_OUT. */
  timeout: Scalars['Duration']['input'];
  /** The event's type, exactly. Absent: any. */
  type?: InputMaybe<Scalars['String']['input']>;
};

/** The answer to `rotateWebhookSecret`. */
export type WebhookSecretPayload = {
  __typename?: 'WebhookSecretPayload';
  /** The new secret. Null when refused. */
  secret?: Maybe<Scalars['String']['output']>;
  /** Why it was refused. Empty when it was done. */
  userErrors: Array<UserError>;
};

/** One published version of a graph of steps. */
export type Workflow = {
  __typename?: 'Workflow';
  /** What targets call it. */
  code: Scalars['String']['output'];
  /** The input that would publish it again, without its secrets. */
  definition: Scalars['JSON']['output'];
  /** What people call it. */
  name?: Maybe<Scalars['String']['output']>;
  /** When this version was published. */
  publishedAt: Scalars['DateTime']['output'];
  /** Its steps, in the order in which they were listed. */
  steps: Array<WorkflowStep>;
  /** Starts at 1. */
  version: Scalars['Int']['output'];
};

/** A run of a published workflow. */
export type WorkflowCallInput = {
  /** The code of the workflow. */
  code: Scalars['String']['input'];
  /** The workflow's input. Its strings may hold templates. */
  input?: InputMaybe<Scalars['JSON']['input']>;
  /** An action that turns the occurrence into a list of inputs. Each input gets a child run. */
  inputsFrom?: InputMaybe<Scalars['String']['input']>;
  /** The input is data: nothing in it is read as a template. */
  literal?: InputMaybe<Scalars['Boolean']['input']>;
  /** Absent: the latest version that is published at fire time. */
  version?: InputMaybe<Scalars['Int']['input']>;
};

/** The answer to `publishWorkflow`. */
export type WorkflowPayload = {
  __typename?: 'WorkflowPayload';
  /** Why it was refused. Empty when it was done. */
  userErrors: Array<UserError>;
  /** The version that was published. */
  workflow?: Maybe<Workflow>;
};

/** One step of a workflow. It is carried out as a child run. */
export type WorkflowStep = {
  __typename?: 'WorkflowStep';
  /** Its target and options as JSON text, with snake_case keys. Only an admin reads more of a URL than its origin. */
  attributesJson: Scalars['String']['output'];
  /** Whether the workflow goes on after it has failed. */
  continueOnFailure: Scalars['Boolean']['output'];
  /** Unique in its workflow. */
  id: Scalars['String']['output'];
  /** The CEL expression without which it is skipped. */
  if?: Maybe<Scalars['String']['output']>;
  /** The steps that must be done before it starts. */
  needs: Array<Scalars['String']['output']>;
  /** The kind of its target: an ActivityType, SLEEP, WAIT_FOR_EVENT or APPROVAL. */
  type: Scalars['String']['output'];
};

/** One step of a workflow. */
export type WorkflowStepInput = {
  /** Its failure does not fail the workflow. */
  continueOnFailure?: InputMaybe<Scalars['Boolean']['input']>;
  /** Its own retries, timeouts and cancelling. */
  execution?: InputMaybe<ExecutionOptionsInput>;
  /** Unique in the workflow. Templates read its output as `steps.ID.output`. */
  id: Scalars['String']['input'];
  /** A CEL expression over `input` and `steps`. When it is false the step is skipped. */
  if?: InputMaybe<Scalars['String']['input']>;
  /** Absent: the step before it. Empty: it starts at once. */
  needs?: InputMaybe<Array<Scalars['String']['input']>>;
  /** What it does. */
  target: StepTargetInput;
};
