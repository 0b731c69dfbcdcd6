import { Link } from 'wouter'
import type { ActivityNameFragment, ActivityType, ScheduleKind } from '../generated/operations.js'

export const TARGET_TITLES: Record<ActivityType, string> = {
  OUTBOUND: 'HTTP request',
  ACTION_CALL: 'Action',
  WORKFLOW: 'Workflow',
  CHANGE: 'Git change',
  NOTIFY: 'Notification',
}

export const SCHEDULE_TITLES: Record<ScheduleKind, string> = {
  CRON: 'Cron',
  EVERY: 'Interval',
  ONCE: 'Once',
  RRULE: 'RRULE',
  AFTER: 'After another',
  EVENT: 'On event',
}

export const targetOf = ({ activityType, action, workflowCode }: ActivityNameFragment) =>
  [TARGET_TITLES[activityType], action ?? workflowCode].filter(Boolean).join(' ')

/** As notifications and the command line call it, and as a search finds it. */
export const nameOf = ({ name, key, id }: ActivityNameFragment) => name ?? key ?? id

export const ActivityLink = ({ activity }: { activity: ActivityNameFragment }) => (
  <Link className="name" href={`/activities/${activity.id}`} title={nameOf(activity)}>
    {nameOf(activity)}
  </Link>
)
