// Import an enum from here to use it in the schema: this registers each one, with a description of every value.
import 'reflect-metadata'
import { registerEnumType } from 'type-graphql'
import * as enums from '../model/enums.js'

export * from '../model/enums.js'

type EnumName = Exclude<keyof typeof enums, 'ACTIVE_STATUSES'>

function register<Name extends EnumName>(
  name: Name,
  description: string,
  values: Record<keyof (typeof enums)[Name], string>,
): void {
  const described = Object.entries<string>(values).map(([value, text]) => [value, { description: text }] as const)
  registerEnumType<object>(enums[name], { name, description, valuesConfig: Object.fromEntries(described) })
}

register('ScheduleKind', 'The kind of schedule that an activity has.', {
  CRON: 'A cron expression, read in its time zone.',
  RRULE: 'An RFC 5545 recurrence rule.',
  EVERY: 'A fixed interval of elapsed time.',
  ONCE: 'One instant.',
  EVENT: 'Each trigger event that matches.',
  AFTER: 'The end of each run of another activity.',
})

register('DisabledReason', 'Why an activity does not fire.', {
  BY_USER: 'Somebody disabled it.',
  EXHAUSTED: 'It has no occurrence left: a one-off has fired, or it reached `endAt` or `maximumRunCount`.',
  TOO_MANY_FAILURES: 'As many runs in a row failed as `pauseAfterFailures` allows.',
  TOO_MANY_QUOTA_SKIPS: 'Ten firings in a row were rejected over a quota.',
  DELETED: 'It was deleted.',
})

register('ScheduledActivityOrder', 'The order of a list of activities.', {
  NEWEST: 'The latest created first.',
  NEXT_RUN: 'The soonest `nextRunAt` first, and those with none last.',
  NAME: 'By name, or by key where there is no name, whatever the letter case. Those with neither come first.',
})

register('OverlapPolicy', 'What happens to a firing while an earlier run is active.', {
  SKIP: 'It is recorded as skipped.',
  ALLOW: 'It starts beside the others.',
  QUEUE: 'Waits its turn.',
  QUEUE_LATEST: 'Waits, in place of any run that was waiting.',
  REPLACE: 'Cancels the active run, then starts.',
})

register('MissedRunPolicy', 'What happens to occurrences that are found later than `missedAfter`.', {
  FIRE_ONCE: 'The latest one runs, and one record stands for the others.',
  SKIP: 'None runs, and one record stands for them.',
  FIRE_ALL: 'Each is queued, oldest first, the latest 1,000 at most.',
})

register('DstGapPolicy', 'For a wall time that a clock change leaves out.', {
  RUN_AFTER: 'It fires after the clocks have moved.',
  SKIP: 'It does not fire that day.',
})

register('DstRepeatPolicy', 'For a wall time that a clock change repeats.', {
  FIRST: 'It fires the first time that the clock shows it.',
  SECOND: 'It fires the second time that the clock shows it.',
  BOTH: 'It fires both times.',
})

register('DayShift', 'Where a calendar moves an occurrence that it covers, keeping its time of day.', {
  PREVIOUS_DAY: 'To the nearest free day before it.',
  NEXT_DAY: 'To the nearest free day after it.',
})

register('CancellationType', 'What cancelling does to an attempt in flight.', {
  WAIT_CANCELLATION_COMPLETED: 'Signals it. The run is CANCELLING until the attempt stops.',
  TRY_CANCEL: 'Signals it. The run is CANCELLED at once.',
  ABANDON: 'Sends no signal. The run is CANCELLED at once.',
})

register('Verdict', 'What became of an activity at an instant.', {
  NOT_DUE: 'Its schedule had no occurrence then.',
  NOT_YET: 'The occurrence is still to come.',
  DISABLED: 'It was disabled then.',
  DEDUPLICATED: 'Folded into another run by the overlap or missed-run policy.',
  SKIPPED: 'The occurrence was skipped.',
  REJECTED: 'The firing was refused.',
  QUEUED: 'Its run waits to start.',
  RUNNING: 'Its run has started and not ended.',
  SUCCEEDED: 'Its run succeeded.',
  FAILED: 'Its run failed or timed out.',
  CANCELLED: 'Its run was cancelled.',
  UNKNOWN: 'Older than the history that is kept.',
})

register('RunCause', 'What fired a run.', {
  SCHEDULE: 'An occurrence came due.',
  CATCH_UP: 'An occurrence was missed, and the missed-run policy fired it late.',
  MANUAL: 'Somebody called `runNow`.',
  BACKFILL: 'Somebody called `backfill`.',
  RETRY: 'Somebody called `retryRun` or `retryRuns`.',
  EVENT: 'A trigger event matched.',
  AFTER: 'A run of the activity that it follows ended.',
  NOTICE: 'A notify rule tells its endpoint of the parent run. Only a child run has this cause.',
})

register('RunStatus', 'Where a run stands. QUEUED, RUNNING, RETRYING and CANCELLING are active; the rest are final.', {
  QUEUED: 'Admitted, and waiting to start.',
  RUNNING: 'An attempt, or one of its children, is under way.',
  RETRYING: 'An attempt failed, and the next one waits for `nextAttemptAt`.',
  CANCELLING: 'Asked to stop, and not yet stopped.',
  SUCCEEDED: 'Its work is done.',
  FAILED: 'Its last attempt failed.',
  TIMED_OUT: 'A timeout ended it.',
  CANCELLED: 'It was cancelled.',
  SKIPPED: 'A policy, a calendar, a mark or a condition said not to run it.',
  REJECTED: 'Admission refused it.',
})

register('RunReason', 'Why a run waits, or was skipped, rejected or ended early.', {
  OVERLAP: 'Another run of its activity was active.',
  MISSED: 'It was found later than `missedAfter`.',
  CALENDAR: 'It fell inside one of its calendars.',
  MARKED: 'Somebody marked it with `skipOccurrence`.',
  NO_NEW_COMMITS: 'Nothing was committed since the last change that succeeded.',
  CONDITION: "The step's `if` was false.",
  NODE_BUSY: 'Its node, or one above, is at `maxRunning`.',
  NODE_PAUSED: 'Its node, or one above, is paused.',
  NODE_ARCHIVED: 'Its node, or one above, is archived.',
  QUEUE_FULL: 'Too many runs were already waiting, on its node or its activity.',
  QUOTA: 'Its owner or its agent had no fires left for the day.',
  RATE_LIMIT: 'Its endpoint is at `ratePerMinute`.',
  INSUFFICIENT_FUNDS: "Its owner's wallet could not pay the endpoint's price.",
  FORBIDDEN: 'The user that it runs as no longer has the rights.',
  INVALID_TARGET: 'Its target is gone, disabled or deprecated, or its input does not fit.',
  SCHEDULE_TO_START: 'It waited longer than `scheduleToStartTimeout`.',
  START_TO_CLOSE: 'An attempt took longer than `startToCloseTimeout`.',
  SCHEDULE_TO_CLOSE: 'It took longer than `scheduleToCloseTimeout` in all.',
  WORKER_LOST: 'The server or worker that held it went away.',
})

register('RunEventType', 'A change of a run.', {
  FIRED: 'It was admitted.',
  SKIPPED: 'It was skipped.',
  REJECTED: 'Admission refused it.',
  STARTED: 'An attempt began.',
  PROGRESS: 'It reported progress.',
  LOG: 'It wrote to its log.',
  RETRYING: 'An attempt failed, and another will follow.',
  CANCELLING: 'It was asked to stop.',
  SUCCEEDED: 'It ended well.',
  FAILED: 'It ended with an error.',
  TIMED_OUT: 'A timeout ended it.',
  CANCELLED: 'It ended by being cancelled.',
})

register('ActivityEventType', "A change of an activity's definition or state.", {
  CREATED: 'It was created.',
  UPDATED: 'It was edited.',
  ENABLED: 'It was enabled.',
  DISABLED: 'It was disabled, by somebody or by itself.',
  DELETED: 'It was deleted.',
  RAN: 'Its `nextRunAt` or `lastRun` has changed.',
  ALERT_OPENED: 'One of its alerts has opened.',
  ALERT_RESOLVED: 'One of its alerts has resolved.',
})

register('AlertKind', 'What is wrong with an activity.', {
  FAILING: 'A run failed, timed out, was rejected or was missed, and none has succeeded since.',
  OVERDUE: 'An occurrence had not succeeded `succeedWithin` after its time.',
  NO_WORKER: 'A run has waited five minutes, and no server or worker offers its action.',
  DISABLED: 'Failures or quotas disabled the activity.',
})

register('EndpointFormat', 'How alerts and notify rules are worded for an endpoint.', {
  STANDARD: 'A signed `{type, timestamp, data}`.',
  SLACK: "An incoming webhook's `{text}`, which Mattermost and others take too.",
  PAGERDUTY: "An event of PagerDuty's Events API v2. It needs a `routingKey`.",
  EMAIL: 'A mail to the addresses of a mailto: URL.',
})

register('NodeState', 'Whether a node takes runs. A state reaches the nodes below too.', {
  READY: 'Its runs start.',
  PAUSED: 'Its runs are held in the queue.',
  ARCHIVED: 'Its runs are rejected.',
})

register('ActionKind', 'What carries an action out.', {
  HANDLER: "A function of the server's config module.",
  COMMAND: "A program that the server's config module names.",
  REMOTE: 'A worker that claims its runs.',
})

register('ActionRequirement', 'What an action needs from somebody who attends it. Such an action is never scheduled.', {
  CONFIRMATION: 'Somebody must confirm it.',
  PROGRESS: 'Somebody must follow its progress.',
  CANCELLATION: 'Somebody must be able to stop it.',
})

register('TriggerEventStatus', 'What became of a trigger event.', {
  QUEUED: 'Stored and not yet matched, or all its runs still wait.',
  ACCEPTED: 'It matched, and at least one of its runs has left the queue, or it ended a wait.',
  IGNORED: 'Nothing matched.',
})

register('Role', 'What a user may do.', {
  ADMIN: 'Everything.',
  MEMBER: 'Manage the activities that it created or that its groups own.',
})

register('Access', 'What a grant lets an agent do with an activity.', {
  READ: 'See it and its runs.',
  WRITE: 'See it and change it.',
})

register('ConfirmedOperation', 'What an agent may do only once its user approves.', {
  RUN_NOW: 'Fire an activity now.',
  RETRY: 'Retry a run.',
  DELETE: 'Delete an activity.',
})

register('ConfirmationStatus', 'Where a confirmation stands.', {
  PENDING: 'It waits for an answer.',
  APPROVED: 'It was approved, and has taken effect.',
  DENIED: 'It was denied.',
  EXPIRED: 'Its time ran out, or its activity changed.',
})

register('QuotaKind', 'What a quota counts.', {
  ACTIVE: 'Enabled activities.',
  RECURRING: 'Enabled activities that repeat.',
  DAILY_FIRES: 'Admitted firings in any 24 hours.',
  DAILY_NOTIFY_FIRES: 'Admitted firings of notify activities in any 24 hours.',
  DAILY_CONVERSATION_FIRES: 'Admitted firings from one conversation in any 24 hours.',
  DAILY_BYTES: "Bytes that a user's calls have stored today, in UTC.",
})

register('UserErrorCode', 'The kind of a refusal.', {
  INVALID: 'An argument is wrong.',
  NOT_FOUND: 'It names something that does not exist, or that the caller may not see.',
  FORBIDDEN: 'The caller may not do this.',
  CONFLICT: 'It clashes with what is stored.',
  QUOTA_EXCEEDED: 'It would pass a quota.',
  TOO_LARGE: 'It passes a stated limit.',
})

register('CatalogList', 'The lists of an apply, besides its activities.', {
  NODES: 'Projects, environments and assets.',
  CALENDARS: 'Calendars.',
  ENDPOINTS: 'Endpoints.',
  WORKFLOWS: 'Workflows.',
})

register('AppliedChangeKind', 'What an apply did to one activity, or to one entry of the catalog.', {
  CREATED: 'Its key or code was new.',
  UPDATED: 'Its definition or its enabled state differed.',
  UNCHANGED: 'It was already as listed.',
  DELETED: 'It was pruned.',
})
