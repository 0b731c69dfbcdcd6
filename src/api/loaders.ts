// Each gives null where the caller may not see what the id names.
import { readActivities } from '../services/activities/read.js'
import { readRuns } from '../services/runs/read.js'
import { readTriggerEvents } from '../services/trigger-events/read.js'
import { defineLoader } from './context.js'

export const loadActivity = defineLoader(readActivities)
export const loadRun = defineLoader(readRuns)
export const loadTriggerEvent = defineLoader(readTriggerEvents)
