import { zoneNames } from '../../data/zones.js'
import { type Field, inSection } from '../../forms/fields.js'
import type { OffersQuery, RunEventType, ScheduleKind } from '../../generated/operations.js'
import { inWords } from '../../ui/words.js'
import { MISSED_TITLES, OVERLAP_TITLES } from '../policies.js'
import { calendarRulesOf } from './calendar-rules.js'
import { EXECUTION_FIELDS } from './target-fields.js'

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
      kind: 'duration',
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
  AFTER: [
    {
      name: 'schedule.after.key',
      label: 'Key of the activity',
      kind: 'code',
      required: true,
      hint: 'One on the same node',
    },
    {
      name: 'schedule.after.on',
      label: 'When its run ends as',
      kind: 'set',
      hint: 'With none ticked, when it has succeeded.',
      choices: Object.fromEntries(
        ['SUCCEEDED', 'FAILED', 'TIMED_OUT', 'CANCELLED', 'SKIPPED', 'REJECTED'].map((status) => [
          status,
          inWords(status),
        ]),
      ),
    },
  ],
  EVENT: [
    { name: 'schedule.onEvent.source', label: 'Event source', required: true, half: true },
    { name: 'schedule.onEvent.type', label: 'Event type', half: true, placeholder: 'Any' },
    { name: 'schedule.onEvent.match', label: 'Payload contains', kind: 'json', placeholder: '{ "branch": "main" }' },
    TIME_ZONE,
  ],
}

export const LIMIT_FIELDS: Field[] = [
  {
    name: 'maximumRunCount',
    label: 'Maximum run count',
    kind: 'count',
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

const { ALLOW, ...EXCLUSIVE } = OVERLAP_TITLES
const { FIRE_ONCE, ...OTHER_MISSED } = MISSED_TITLES

const timingFields = ({ calendars }: OffersQuery): Field[] => [
  {
    name: 'overlapPolicy',
    label: 'While an earlier run is active',
    choices: { '': 'The default: skip, or queue for one-offs and events', ...EXCLUSIVE },
    shownIf: ({ allowParallelExecution }) => !allowParallelExecution,
  },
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
    choices: { '': FIRE_ONCE, ...OTHER_MISSED },
  },
  { name: 'missedAfter', label: 'Missed when later than', kind: 'duration', half: true, placeholder: '1m' },
  {
    name: 'jitter',
    label: 'Jitter',
    kind: 'duration',
    half: true,
    placeholder: 'None',
    hint: 'Delays each firing by up to this long.',
  },
  {
    name: 'deleteWhenDone',
    label: 'Delete it when it is done',
    kind: 'check',
    half: true,
    hint: 'Once its last run has succeeded',
  },
  { name: 'calendars', label: 'Calendars', Control: calendarRulesOf(calendars) },
]

const PAUSE: Field = {
  name: 'pauseAfterFailures',
  label: 'Pause after failures in a row',
  kind: 'count',
  half: true,
  placeholder: 'Never',
}

const NOTIFIED_EVENTS = [
  'FAILED',
  'TIMED_OUT',
  'REJECTED',
  'SUCCEEDED',
  'CANCELLED',
  'SKIPPED',
  'FIRED',
  'STARTED',
  'RETRYING',
  'CANCELLING',
] satisfies RunEventType[]

const notifyFields = ({ endpoints }: OffersQuery): Field[] => [
  {
    name: 'notifying',
    label: 'Whom to notify',
    choices: { '': 'Its owners, of trouble', rules: 'Those that its rules name' },
    steers: ({ notify }) => (notify ? 'rules' : ''),
  },
  {
    name: 'notify',
    label: 'Notify rules',
    shownIf: ({ notifying }) => notifying === 'rules',
    emptyIsList: true,
    hint: 'With no rule, nobody is notified.',
    rows: {
      noun: 'rule',
      fields: [
        { name: 'usernames', label: 'Users', kind: 'list', half: true, hint: 'With commas between' },
        { name: 'groups', label: 'Groups', kind: 'list', half: true },
        { name: 'endpoint', label: 'Endpoint', suggestions: endpoints.map(({ code }) => code) },
        {
          name: 'on',
          label: 'When a run is',
          kind: 'set',
          required: true,
          choices: Object.fromEntries(NOTIFIED_EVENTS.map((type) => [type, inWords(type)])),
        },
      ],
    },
  },
  {
    name: 'succeedWithin',
    label: 'Must succeed within',
    kind: 'duration',
    half: true,
    placeholder: 'Any time',
    hint: 'Later than that, an alert opens.',
  },
  {
    name: 'alertTo',
    label: 'Alert endpoints',
    kind: 'list',
    half: true,
    suggestions: endpoints.map(({ code }) => code),
    hint: 'Besides those of its node',
  },
]

const ownershipFields = ({ projectNodes }: OffersQuery, fixed: boolean, isAdmin: boolean): Field[] => [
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
    name: 'createdFor',
    label: 'Create it for',
    placeholder: 'Yourself',
    hint: 'It is then that user’s own, under that user’s rights and quotas.',
    shownIf: () => isAdmin && !fixed,
  },
  { name: 'metadata', label: 'Metadata', kind: 'json', placeholder: '{ }' },
  { name: 'tracingEnabled', label: 'Trace with OpenTelemetry', kind: 'check' },
]

/** All that is folded away, below the schedule and the target. */
export const optionFields = (offers: OffersQuery, isStored: boolean, isAdmin: boolean): Field[] => [
  ...inSection('Timing, overlap and calendars', timingFields(offers)),
  ...inSection('Retries and timeouts', [PAUSE, ...EXECUTION_FIELDS]),
  ...inSection('Notifications and alerts', notifyFields(offers)),
  ...inSection('Node, owners and metadata', ownershipFields(offers, isStored, isAdmin)),
]
