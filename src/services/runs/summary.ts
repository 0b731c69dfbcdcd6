import { snakeCase } from '../../db/entities/column.js'
import type { ActiveRun } from '../../db/entities/run.js'

const SUMMARY = [
  'id',
  'activityId',
  'revision',
  'parentId',
  'stepId',
  'seq',
  'cause',
  'status',
  'reason',
  'message',
  'scheduledAt',
  'occurrenceCount',
  'originals',
  'firedAt',
  'startedAt',
  'finishedAt',
  'attempt',
  'attemptStartedAt',
  'readyAt',
  'error',
  'logBytes',
  'commitSha',
  'workflowVersion',
  'triggerEventId',
  'traceparent',
  'retryOf',
  'lineage',
] as const

/** A run as reads give it: without the queue's columns, and without its documents, which can be 256 KiB each. */
export type RunSummary = Pick<ActiveRun, (typeof SUMMARY)[number]>

export const SUMMARY_COLUMNS = SUMMARY.map((property) => `r.${snakeCase(property)} as "${property}"`).join(', ')
