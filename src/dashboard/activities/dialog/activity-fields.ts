import { zoneNames } from '../../data/zones.js'
import type { Field } from '../../forms/fields.js'
import type { ActivityType, ChoicesQuery, ScheduleKind } from '../../generated/operations.js'

const TEMPLATES = 'Strings may hold templates, such as {{ run.scheduledAt }}.'
const HIDDEN_VALUES = 'Stored values are shown as null, and null keeps them.'

const TIME_ZONE: Field = {
  name: 'timeZone',
  label: 'Time zone',
  placeholder: 'UTC',
  suggestions: zoneNames(),
  half: true,
}

export const SCHEDULE_FIELDS: Record<ScheduleKind, Field[]> = {
  CRON: [
    {
      name: 'schedule.cron',
      label: 'Cron expression',
      kind: 'code',
      required: true,
      half: true,
      hint: 'Minute, hour, day, month, weekday',
    },
    TIME_ZONE,
  ],
  EVERY: [
    {
      name: 'schedule.every',
      label: 'Every',
      kind: 'code',
      required: true,
      half: true,
      placeholder: '15m',
      hint: 'Such as 30s, 15m, 1h30m or 7d',
    },
    TIME_ZONE,
  ],
  ONCE: [
    {
      name: 'schedule.runAt',
      label: 'Run at',
      kind: 'time',
      required: true,
      half: true,
      hint: 'A time in the past fires at once.',
    },
    TIME_ZONE,
  ],
  RRULE: [
    {
      name: 'schedule.rrule',
      label: 'Rule',
      kind: 'code',
      required: true,
      placeholder: 'FREQ=MONTHLY;BYDAY=-1FR;BYHOUR=17;BYMINUTE=0',
    },
    TIME_ZONE,
  ],
  AFTER: [{ name: 'schedule.after.key', label: 'Key of the activity', required: true }],
  EVENT: [
    { name: 'schedule.onEvent.source', label: 'Event source', required: true, half: true },
    { name: 'schedule.onEvent.type', label: 'Event type', half: true, placeholder: 'Any' },
    { name: 'schedule.onEvent.match', label: 'Payload contains', kind: 'json', placeholder: '{ "branch": "main" }' },
    TIME_ZONE,
  ],
}

export function targetFields({ actions, workflows, endpoints }: ChoicesQuery): Record<ActivityType, Field[]> {
  const codes = (list: { code: string }[]) => list.map(({ code }) => code)
  const usable = codes(actions.filter(({ deprecated, requires }) => !deprecated && requires.length === 0))
  const action = {
    label: 'Action',
    required: true,
    suggestions: usable,
    hint: usable[0] ? undefined : 'None is on offer yet. Actions come from punctual.config.js or from a worker.',
  }
  const input = { label: 'Input', kind: 'json', placeholder: '{ }', hint: TEMPLATES } as const
  return {
    OUTBOUND: [
      { name: 'target.outbound.url', label: 'URL', placeholder: 'https://example.com/hooks/daily' },
      {
        name: 'target.outbound.method',
        label: 'Method',
        half: true,
        placeholder: 'POST',
        suggestions: ['POST', 'GET', 'PUT', 'PATCH', 'DELETE'],
      },
      {
        name: 'target.outbound.endpoint',
        label: 'Saved endpoint',
        half: true,
        placeholder: 'In place of a URL',
        suggestions: codes(endpoints),
      },
      {
        name: 'target.outbound.body',
        label: 'Body',
        kind: 'json',
        placeholder: 'The run’s details by default',
        hint: TEMPLATES,
      },
      {
        name: 'target.outbound.headers',
        label: 'Headers',
        kind: 'json',
        half: true,
        placeholder: '{ "authorization": "…" }',
        hint: HIDDEN_VALUES,
      },
      { name: 'target.outbound.event', label: 'Event name', half: true, placeholder: 'activity.fired' },
    ],
    ACTION_CALL: [
      { name: 'target.actionCall.action', ...action },
      { name: 'target.actionCall.input', ...input },
    ],
    WORKFLOW: [
      { name: 'target.workflow.code', label: 'Workflow', required: true, half: true, suggestions: codes(workflows) },
      { name: 'target.workflow.version', label: 'Version', kind: 'number', half: true, placeholder: 'The latest' },
      { name: 'target.workflow.input', ...input },
      {
        name: 'target.workflow.inputsFrom',
        label: 'Inputs from',
        suggestions: usable,
        hint: 'An action that returns a list of inputs. The workflow runs once for each.',
      },
    ],
    CHANGE: [
      { name: 'target.change.action', ...action },
      { name: 'target.change.gitRemote', label: 'Git remote', required: true, half: true, placeholder: 'origin' },
      { name: 'target.change.gitRev', label: 'Branch, tag or commit', required: true, half: true, placeholder: 'main' },
      { name: 'target.change.newCommitsOnly', label: 'Only when there are new commits', kind: 'check' },
      {
        name: 'target.change.commitFilter',
        label: 'Paths that count',
        kind: 'lines',
        half: true,
        placeholder: 'src/**',
        hint: 'One glob to a line',
      },
      { name: 'target.change.overrides', label: 'Overrides', kind: 'json', half: true, placeholder: '{ }' },
    ],
    NOTIFY: [
      { name: 'target.notify.title', label: 'Title', required: true },
      { name: 'target.notify.message', label: 'Message', kind: 'prose', hint: TEMPLATES },
      { name: 'target.notify.url', label: 'Link', placeholder: 'https://' },
    ],
  }
}

export const LIMIT_FIELDS: Field[] = [
  {
    name: 'maximumRunCount',
    label: 'Maximum run count',
    kind: 'number',
    half: true,
    placeholder: 'Unlimited',
    hint: 'Manual runs and backfills don’t count.',
  },
  {
    name: 'allowParallelExecution',
    label: 'Allow parallel execution',
    kind: 'check',
    half: true,
    hint: 'A run may start while another is active.',
  },
]

export const OVERLAP: Field = {
  name: 'overlapPolicy',
  label: 'While an earlier run is active',
  choices: {
    '': 'The default: skip, or queue for one-offs and events',
    SKIP: 'Skip the new run',
    QUEUE: 'Queue the new run',
    QUEUE_LATEST: 'Queue only the latest',
    REPLACE: 'Cancel the earlier run',
  },
}

export const CALENDARS: Field = { name: 'calendars', label: 'Calendars', kind: 'rules' }

export const TIMING_FIELDS: Field[] = [
  { name: 'startAt', label: 'Not before', kind: 'time', half: true },
  { name: 'endAt', label: 'Not after', kind: 'time', half: true },
  {
    name: 'dstGap',
    label: 'When clocks skip the time',
    half: true,
    choices: { '': 'Run afterwards', SKIP: 'Do not run' },
  },
  {
    name: 'dstRepeat',
    label: 'When clocks repeat the time',
    half: true,
    choices: { '': 'Run the first time', SECOND: 'Run the second time', BOTH: 'Run both times' },
  },
  {
    name: 'missedRunPolicy',
    label: 'After downtime',
    half: true,
    choices: {
      '': 'Run the latest missed one',
      SKIP: 'Run none that was missed',
      FIRE_ALL: 'Run all that were missed',
    },
  },
  { name: 'missedAfter', label: 'Missed when later than', half: true, placeholder: '1m' },
  { name: 'jitter', label: 'Jitter', half: true, placeholder: 'None', hint: 'Delays each firing by up to this long.' },
]

export const EXECUTION_FIELDS: Field[] = [
  {
    name: 'execution.retryPolicy.maximumAttempts',
    label: 'Maximum attempts',
    kind: 'number',
    half: true,
    hint: '5 by default, 1 for a command or a change. 0 is unlimited.',
  },
  {
    name: 'pauseAfterFailures',
    label: 'Pause after failures in a row',
    kind: 'number',
    half: true,
    placeholder: 'Never',
  },
  { name: 'execution.retryPolicy.initialInterval', label: 'First wait', half: true, placeholder: '1s' },
  { name: 'execution.retryPolicy.maximumInterval', label: 'Longest wait', half: true, placeholder: '100s' },
  {
    name: 'execution.retryPolicy.backoffCoefficient',
    label: 'Each wait grows by',
    kind: 'number',
    half: true,
    placeholder: '2',
  },
  { name: 'execution.retryPolicy.nonRetryableErrorTypes', label: 'Errors never retried', kind: 'list', half: true },
  { name: 'execution.startToCloseTimeout', label: 'Timeout of an attempt', half: true },
  { name: 'execution.scheduleToCloseTimeout', label: 'Timeout of the whole run', half: true },
  { name: 'execution.scheduleToStartTimeout', label: 'Timeout in the queue', half: true },
  { name: 'execution.localRetryThreshold', label: 'Longest wait in memory', half: true, placeholder: '1m' },
  {
    name: 'execution.cancellationType',
    label: 'Cancelling',
    choices: {
      '': 'The default',
      WAIT_CANCELLATION_COMPLETED: 'Signal the attempt, and wait for it',
      TRY_CANCEL: 'Signal the attempt, and do not wait',
      ABANDON: 'Abandon the attempt',
    },
  },
  { name: 'execution.headers', label: 'Headers for the action', kind: 'json', hint: HIDDEN_VALUES },
]

export const ownershipFields = ({ projectNodes }: ChoicesQuery, fixed: boolean, isAdmin: boolean): Field[] => [
  {
    name: 'nodePath',
    label: 'Node',
    half: true,
    fixed,
    placeholder: '/projects/default',
    suggestions: projectNodes.map(({ path }) => path),
  },
  {
    name: 'key',
    label: 'Key',
    kind: 'code',
    half: true,
    fixed,
    hint: fixed ? 'The node and the key never change.' : 'What files and commands call it',
  },
  { name: 'ownedBy', label: 'Owning group', half: true },
  { name: 'runAs', label: 'Run as', half: true, fixed: !isAdmin, placeholder: 'Its creator' },
  {
    name: 'notify',
    label: 'Whom to notify',
    kind: 'json',
    placeholder: '[{ "on": ["FAILED"], "groups": ["ops"] }]',
    hint: 'By default its owners hear of trouble.',
  },
  { name: 'metadata', label: 'Metadata', kind: 'json', placeholder: '{ }' },
  { name: 'tracingEnabled', label: 'Trace with OpenTelemetry', kind: 'check' },
]
