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

// The start of an id is its time, so the end tells apart those that were made together.
export const shortId = (id: string) => id.slice(-8)

export const nameOf = (activity: ActivityNameFragment) =>
  activity.name ?? activity.key ?? `${targetOf(activity)} ${shortId(activity.id)}`

export const ActivityLink = ({ activity }: { activity: ActivityNameFragment }) => (
  <Link className="name" href={`/activities/${activity.id}`} title={nameOf(activity)}>
    {nameOf(activity)}
  </Link>
)
