// The server writes its messages for those who call its API. This puts them in the words of the pages.
import type { QuotaKind } from '../generated/operations.js'
import { instantText } from './time.js'

export const QUOTA_TITLES: Record<QuotaKind, string> = {
  ACTIVE: 'Enabled activities',
  RECURRING: 'Recurring activities',
  DAILY_FIRES: 'Fires in 24 hours',
  DAILY_NOTIFY_FIRES: 'Notifications in 24 hours',
  DAILY_CONVERSATION_FIRES: 'Fires of one conversation in 24 hours',
  DAILY_BYTES: 'Bytes stored today',
}

const LABELS = {
  alertTo: 'Alert endpoints',
  commitFilter: 'Paths that count',
  deleteWhenDone: 'Delete it when it is done',
  endAt: 'Not after',
  gitRev: 'Branch, tag or commit',
  inputsFrom: 'Inputs from',
  maxQueued: 'Most queued',
  maxRunning: 'Most running',
  missedAfter: 'Missed when later than',
  newCommitsOnly: 'Only when there are new commits',
  onEvent: 'On event',
  ownedBy: 'Owning group',
  ratePerMinute: 'Attempts a minute',
  routingKey: 'Integration key',
  runAs: 'Run as',
  runAt: 'Run at',
  runNow: 'Run now',
  startAt: 'Not before',
  succeedWithin: 'Must succeed within',
}

const PHRASES: Record<string, string> = {
  ...Object.fromEntries(Object.entries(LABELS).map(([name, label]) => [name, `“${label}”`])),
  ...Object.fromEntries(Object.entries(QUOTA_TITLES).map(([kind, title]) => [`${kind} quota`, `quota “${title}”`])),
  maximumRunCount: 'maximum run count',
  overlapPolicy: 'overlap policy',
  pauseAfterFailures: 'limit of failures in a row',
  scheduleToCloseTimeout: 'timeout of the whole run',
  scheduleToStartTimeout: 'timeout in the queue',
  startToCloseTimeout: 'timeout of an attempt',
  timeZone: 'time zone',
  'is REPLACE': 'is to cancel the earlier run',
  'is SKIP': 'is to skip',
  'as SUCCEEDED': 'and succeeded',
  'as FAILED': 'and failed',
  'as TIMED_OUT': 'and timed out',
  'Set it to null': 'Leave it empty',
  'or use applyScheduledActivities': 'or give another key',
  'with publishWorkflow': 'in the catalog',
  'with registerAction': 'in the catalog',
  'with saveCalendar': 'in the catalog',
  'with saveEndpoint': 'in the catalog',
  'with saveProjectNode': 'in the catalog',
  'with testEndpoint': 'in the catalog',
  'with saveUser': 'under Users',
  'with setQuota': 'under Users',
}

/** What is in double quotes is some user's own text, and stays as it is. */
const PARTS = new RegExp(
  String.raw`"(?:[^"\\]|\\.)*"|(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z)|\x60(\w+)\x60|(?<![\w/])(${Object.keys(PHRASES).join('|')})(?![\w/])`,
  'g',
)

export const plainly = (message: string, timeText: (at: string) => string = instantText) =>
  message.replace(PARTS, (whole, at?: string, name?: string, phrase?: string) => {
    if (at) return Number.isNaN(Date.parse(at)) ? at : timeText(at)
    if (name) return Object.hasOwn(PHRASES, name) ? PHRASES[name]! : `“${name}”`
    return phrase ? PHRASES[phrase]! : whole
  })
