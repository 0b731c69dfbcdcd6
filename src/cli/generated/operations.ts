/** Internal type. DO NOT USE DIRECTLY. */
type Exact<T extends { [key: string]: unknown }> = { [K in keyof T]: T[K] };
/** Internal type. DO NOT USE DIRECTLY. */
export type Incremental<T> = T | { [P in keyof T]?: P extends ' $fragmentName' | '__typename' ? T[P] : never };
import type { DocumentTypeDecoration } from '@graphql-typed-document-node/core';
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

export type RefusalFragment = { code: UserErrorCode, field: Array<string> | null, message: string };

export type NamedFragment = { id: string, key: string | null, name: string | null, nodePath: string, timeZone: string };

export type RunLineFragment = { id: string, cause: RunCause, status: RunStatus, reason: RunReason | null, message: string | null, scheduledAt: string, occurrenceCount: number, startedAt: string | null, finishedAt: string | null, attempt: number, error: { type: string, message: string } | null };

export type TokenLineFragment = { id: string, name: string | null, expiresAt: string | null, readOnly: boolean, public: boolean, agentId: string | null, workerActions: Array<string> | null, producerProjects: Array<string> | null };

export type ServerTimeQueryVariables = Exact<{ [key: string]: never; }>;


export type ServerTimeQuery = { serverTime: string };

export type ActivityByIdQueryVariables = Exact<{
  id: string | number;
}>;


export type ActivityByIdQuery = { scheduledActivity: { id: string, key: string | null, name: string | null, nodePath: string, timeZone: string } | null };

export type ActivitiesByKeyQueryVariables = Exact<{
  filter: ScheduledActivityFilter;
}>;


export type ActivitiesByKeyQuery = { scheduledActivities: { nodes: Array<{ id: string, key: string | null, name: string | null, nodePath: string, timeZone: string }> } };

export type KeysQueryVariables = Exact<{
  filter: ScheduledActivityFilter;
  after?: string | null | undefined;
}>;


export type KeysQuery = { scheduledActivities: { nodes: Array<{ key: string | null, nodePath: string, set: string | null, foundByApply: boolean }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type CatalogQueryVariables = Exact<{ [key: string]: never; }>;


export type CatalogQuery = { me: { user: { role: Role }, agent: { id: string } | null }, projectNodes: Array<{ path: string, code: string, definition: unknown }>, calendars: Array<{ definition: unknown }>, endpoints: Array<{ definition: unknown }>, workflows: Array<{ definition: unknown }> };

export type DefinitionsQueryVariables = Exact<{
  filter: ScheduledActivityFilter;
  after?: string | null | undefined;
}>;


export type DefinitionsQuery = { scheduledActivities: { nodes: Array<{ scheduleOf: string | null, key: string | null, nodePath: string, foundByApply: boolean, definition: unknown }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type RunLinesQueryVariables = Exact<{
  filter?: RunFilter | null | undefined;
  first?: number | null | undefined;
  after?: string | null | undefined;
}>;


export type RunLinesQuery = { runs: { nodes: Array<{ id: string, cause: RunCause, status: RunStatus, reason: RunReason | null, message: string | null, scheduledAt: string, occurrenceCount: number, startedAt: string | null, finishedAt: string | null, attempt: number, activity: { id: string, key: string | null, name: string | null, nodePath: string, timeZone: string }, error: { type: string, message: string } | null }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type RunAndLogQueryVariables = Exact<{
  id: string | number;
  after?: number | null | undefined;
}>;


export type RunAndLogQuery = { run: { output: unknown, id: string, cause: RunCause, status: RunStatus, reason: RunReason | null, message: string | null, scheduledAt: string, occurrenceCount: number, startedAt: string | null, finishedAt: string | null, attempt: number, log: Array<{ at: string, text: string, offset: number }>, error: { type: string, message: string } | null } | null };

export type OwnTokensQueryVariables = Exact<{ [key: string]: never; }>;


export type OwnTokensQuery = { me: { user: { username: string, tokens: Array<{ id: string, name: string | null, expiresAt: string | null, readOnly: boolean, public: boolean, agentId: string | null, workerActions: Array<string> | null, producerProjects: Array<string> | null }> } } };

export type UsersTokensQueryVariables = Exact<{
  after?: string | null | undefined;
}>;


export type UsersTokensQuery = { users: { nodes: Array<{ username: string, tokens: Array<{ id: string, name: string | null, expiresAt: string | null, readOnly: boolean, public: boolean, agentId: string | null, workerActions: Array<string> | null, producerProjects: Array<string> | null }> }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type CreateTokenMutationVariables = Exact<{
  input: CreateTokenInput;
}>;


export type CreateTokenMutation = { createToken: { secret: string | null, token: { id: string, name: string | null, expiresAt: string | null, readOnly: boolean, public: boolean, agentId: string | null, workerActions: Array<string> | null, producerProjects: Array<string> | null } | null, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type RevokeTokenMutationVariables = Exact<{
  id: string | number;
}>;


export type RevokeTokenMutation = { revokeToken: { token: { id: string, name: string | null, expiresAt: string | null, readOnly: boolean, public: boolean, agentId: string | null, workerActions: Array<string> | null, producerProjects: Array<string> | null } | null, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type WatchSubscriptionVariables = Exact<{
  filter?: RunEventFilter | null | undefined;
  after?: string | null | undefined;
}>;


export type WatchSubscription = { runEvents: { cursor: string, type: RunEventType, at: string, runId: string, scheduledAt: string, attempt: number, data: unknown, run: { cause: RunCause, stepId: string | null, message: string | null, error: { message: string } | null, activity: { id: string, key: string | null, name: string | null, nodePath: string, timeZone: string } } } };

export type TestEndpointMutationVariables = Exact<{
  code: string;
}>;


export type TestEndpointMutation = { testEndpoint: { endpoint: { code: string, format: EndpointFormat } | null, userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type DeleteCalendarMutationVariables = Exact<{
  code: string;
  dryRun?: boolean | null | undefined;
}>;


export type DeleteCalendarMutation = { deleted: { userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type DeleteEndpointMutationVariables = Exact<{
  code: string;
  dryRun?: boolean | null | undefined;
}>;


export type DeleteEndpointMutation = { deleted: { userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

export type DeleteWorkflowMutationVariables = Exact<{
  code: string;
  dryRun?: boolean | null | undefined;
}>;


export type DeleteWorkflowMutation = { deleted: { userErrors: Array<{ code: UserErrorCode, field: Array<string> | null, message: string }> } };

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
export const RefusalFragmentDoc = new TypedDocumentString(`
    fragment Refusal on UserError {
  code
  field
  message
}
    `, {"fragmentName":"Refusal"}) as unknown as TypedDocumentString<RefusalFragment, unknown>;
export const NamedFragmentDoc = new TypedDocumentString(`
    fragment Named on ScheduledActivity {
  id
  key
  name
  nodePath
  timeZone
}
    `, {"fragmentName":"Named"}) as unknown as TypedDocumentString<NamedFragment, unknown>;
export const RunLineFragmentDoc = new TypedDocumentString(`
    fragment RunLine on Run {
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
  error {
    type
    message
  }
}
    `, {"fragmentName":"RunLine"}) as unknown as TypedDocumentString<RunLineFragment, unknown>;
export const TokenLineFragmentDoc = new TypedDocumentString(`
    fragment TokenLine on Token {
  id
  name
  expiresAt
  readOnly
  public
  agentId
  workerActions
  producerProjects
}
    `, {"fragmentName":"TokenLine"}) as unknown as TypedDocumentString<TokenLineFragment, unknown>;
export const ServerTimeDocument = new TypedDocumentString(`
    query ServerTime {
  serverTime
}
    `) as unknown as TypedDocumentString<ServerTimeQuery, ServerTimeQueryVariables>;
export const ActivityByIdDocument = new TypedDocumentString(`
    query ActivityById($id: ID!) {
  scheduledActivity(id: $id) {
    ...Named
  }
}
    fragment Named on ScheduledActivity {
  id
  key
  name
  nodePath
  timeZone
}`) as unknown as TypedDocumentString<ActivityByIdQuery, ActivityByIdQueryVariables>;
export const ActivitiesByKeyDocument = new TypedDocumentString(`
    query ActivitiesByKey($filter: ScheduledActivityFilter!) {
  scheduledActivities(filter: $filter, first: 20) {
    nodes {
      ...Named
    }
  }
}
    fragment Named on ScheduledActivity {
  id
  key
  name
  nodePath
  timeZone
}`) as unknown as TypedDocumentString<ActivitiesByKeyQuery, ActivitiesByKeyQueryVariables>;
export const KeysDocument = new TypedDocumentString(`
    query Keys($filter: ScheduledActivityFilter!, $after: String) {
  scheduledActivities(filter: $filter, first: 1000, after: $after) {
    nodes {
      key
      nodePath
      set
      foundByApply
    }
    pageInfo {
      hasNextPage
      endCursor
    }
  }
}
    `) as unknown as TypedDocumentString<KeysQuery, KeysQueryVariables>;
export const CatalogDocument = new TypedDocumentString(`
    query Catalog {
  me {
    user {
      role
    }
    agent {
      id
    }
  }
  projectNodes {
    path
    code
    definition
  }
  calendars {
    definition
  }
  endpoints {
    definition
  }
  workflows {
    definition
  }
}
    `) as unknown as TypedDocumentString<CatalogQuery, CatalogQueryVariables>;
export const DefinitionsDocument = new TypedDocumentString(`
    query Definitions($filter: ScheduledActivityFilter!, $after: String) {
  scheduledActivities(filter: $filter, first: 500, after: $after) {
    nodes {
      scheduleOf
      key
      nodePath
      foundByApply
      definition
    }
    pageInfo {
      hasNextPage
      endCursor
    }
  }
}
    `) as unknown as TypedDocumentString<DefinitionsQuery, DefinitionsQueryVariables>;
export const RunLinesDocument = new TypedDocumentString(`
    query RunLines($filter: RunFilter, $first: Int, $after: String) {
  runs(filter: $filter, first: $first, after: $after) {
    nodes {
      ...RunLine
      activity {
        ...Named
      }
    }
    pageInfo {
      hasNextPage
      endCursor
    }
  }
}
    fragment Named on ScheduledActivity {
  id
  key
  name
  nodePath
  timeZone
}
fragment RunLine on Run {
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
  error {
    type
    message
  }
}`) as unknown as TypedDocumentString<RunLinesQuery, RunLinesQueryVariables>;
export const RunAndLogDocument = new TypedDocumentString(`
    query RunAndLog($id: ID!, $after: Float) {
  run(id: $id) {
    ...RunLine
    output
    log(after: $after) {
      at
      text
      offset
    }
  }
}
    fragment RunLine on Run {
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
  error {
    type
    message
  }
}`) as unknown as TypedDocumentString<RunAndLogQuery, RunAndLogQueryVariables>;
export const OwnTokensDocument = new TypedDocumentString(`
    query OwnTokens {
  me {
    user {
      username
      tokens {
        ...TokenLine
      }
    }
  }
}
    fragment TokenLine on Token {
  id
  name
  expiresAt
  readOnly
  public
  agentId
  workerActions
  producerProjects
}`) as unknown as TypedDocumentString<OwnTokensQuery, OwnTokensQueryVariables>;
export const UsersTokensDocument = new TypedDocumentString(`
    query UsersTokens($after: String) {
  users(first: 500, after: $after) {
    nodes {
      username
      tokens {
        ...TokenLine
      }
    }
    pageInfo {
      hasNextPage
      endCursor
    }
  }
}
    fragment TokenLine on Token {
  id
  name
  expiresAt
  readOnly
  public
  agentId
  workerActions
  producerProjects
}`) as unknown as TypedDocumentString<UsersTokensQuery, UsersTokensQueryVariables>;
export const CreateTokenDocument = new TypedDocumentString(`
    mutation CreateToken($input: CreateTokenInput!) {
  createToken(input: $input) {
    secret
    token {
      ...TokenLine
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
fragment TokenLine on Token {
  id
  name
  expiresAt
  readOnly
  public
  agentId
  workerActions
  producerProjects
}`) as unknown as TypedDocumentString<CreateTokenMutation, CreateTokenMutationVariables>;
export const RevokeTokenDocument = new TypedDocumentString(`
    mutation RevokeToken($id: ID!) {
  revokeToken(id: $id) {
    token {
      ...TokenLine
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
fragment TokenLine on Token {
  id
  name
  expiresAt
  readOnly
  public
  agentId
  workerActions
  producerProjects
}`) as unknown as TypedDocumentString<RevokeTokenMutation, RevokeTokenMutationVariables>;
export const WatchDocument = new TypedDocumentString(`
    subscription Watch($filter: RunEventFilter, $after: String) {
  runEvents(filter: $filter, after: $after) {
    cursor
    type
    at
    runId
    scheduledAt
    attempt
    data
    run {
      cause
      stepId
      message
      error {
        message
      }
      activity {
        ...Named
      }
    }
  }
}
    fragment Named on ScheduledActivity {
  id
  key
  name
  nodePath
  timeZone
}`) as unknown as TypedDocumentString<WatchSubscription, WatchSubscriptionVariables>;
export const TestEndpointDocument = new TypedDocumentString(`
    mutation TestEndpoint($code: String!) {
  testEndpoint(code: $code) {
    endpoint {
      code
      format
    }
    userErrors {
      code
      field
      message
    }
  }
}
    `) as unknown as TypedDocumentString<TestEndpointMutation, TestEndpointMutationVariables>;
export const DeleteCalendarDocument = new TypedDocumentString(`
    mutation DeleteCalendar($code: String!, $dryRun: Boolean) {
  deleted: deleteCalendar(code: $code, dryRun: $dryRun) {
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
    mutation DeleteEndpoint($code: String!, $dryRun: Boolean) {
  deleted: deleteEndpoint(code: $code, dryRun: $dryRun) {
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
    mutation DeleteWorkflow($code: String!, $dryRun: Boolean) {
  deleted: deleteWorkflow(code: $code, dryRun: $dryRun) {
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