// Each gives null where the caller may not see what the id names.
import { LIMITS } from '../model/limits.js'
import { readWholeDefinitions, type Outline, revisionKey, type LargeRevision } from '../services/activities/outlines.js'
import { readActivities } from '../services/activities/read.js'
import { readConfirmationInputs } from '../services/confirmations/read.js'
import { readNotifications } from '../services/notifications/list.js'
import { readRuns } from '../services/runs/read.js'
import { readTriggerEvents } from '../services/trigger-events/read.js'
import { type Context, defineLoader } from './context.js'

export const loadActivity = defineLoader(readActivities)
export const loadRun = defineLoader(readRuns)
export const loadTriggerEvent = defineLoader(readTriggerEvents, { bytesOf: () => LIMITS.documentBytes })
export const loadConfirmationInput = defineLoader(readConfirmationInputs, { bytesOf: () => LIMITS.documentBytes })
// A message that an earlier version stored can be far longer than today's limit.
export const loadNotification = defineLoader(readNotifications, { bytesOf: () => LIMITS.documentBytes / 4 })

const loadWhole = defineLoader<LargeRevision, Outline['definition']>(readWholeDefinitions, {
  idOf: revisionKey,
  bytesOf: ({ bytes }) => bytes,
})

/** The definition with its documents. */
export const loadDefinition = async (context: Context, { definition, large }: Outline) =>
  large ? loadWhole(context, large) : definition
