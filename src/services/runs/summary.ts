import type { Caller } from '../../access/caller.js'
import { snakeCase } from '../../db/entities/column.js'
import type { Run } from '../../db/entities/run.js'
import type { App } from '../app.js'
import { inOrderOf } from '../ids.js'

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
] as const

const DOCUMENTS = ['given', 'output', 'progress'] as const

/** A run as reads give it: without the queue's columns, and without its documents, which can be 256 KiB each. */
export type RunSummary = Pick<Run, (typeof SUMMARY)[number]>
export type RunDocuments = Pick<Run, (typeof DOCUMENTS)[number]>

export const SUMMARY_COLUMNS = SUMMARY.map((property) => `r.${snakeCase(property)} as "${property}"`).join(', ')

const REMOVED: RunDocuments = { given: null, output: null, progress: null }

/** For each run its documents. The runs are ones that the caller has been given. */
export async function readDocuments(app: App, _caller: Caller, runs: readonly RunSummary[]): Promise<RunDocuments[]> {
  const ids = runs.map((run) => run.id)
  const rows = await app.db.query<RunDocuments & { id: string }>(
    `select id, ${DOCUMENTS.join(', ')} from run where id = any($1::uuid[])`,
    [[...new Set(ids)]],
  )
  return inOrderOf(ids, rows, (row) => row.id).map((row) => row ?? REMOVED)
}
