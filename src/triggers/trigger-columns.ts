import type { Activity } from '../db/entities/activity.js'
import type { Definition } from '../model/definition.js'
import { codesOf } from '../model/node-path.js'
import { triggerKeyOf } from './event-keys.js'

/** With a source's id behind it, the `eventKey` of its followers. No event's key has a colon. */
export const AFTER_KEY = 'after:'

/** What an activity is found by when its trigger comes. */
export function triggerColumnsOf({ schedule, nodePath }: Definition): Pick<Activity, 'eventKey' | 'eventMatch'> {
  if (schedule.kind === 'AFTER') return { eventKey: AFTER_KEY + schedule.sourceId, eventMatch: schedule.on }
  if (schedule.kind !== 'EVENT') return { eventKey: null, eventMatch: null }
  const eventMatch = schedule.match ?? null
  return { eventKey: triggerKeyOf({ ...schedule, projectCode: codesOf(nodePath).project }, eventMatch), eventMatch }
}
