import type pg from 'pg'
import { DISK_FULL } from '../errors.js'

const CITUS_WORKER_AWAY = '08006'
/** A full or failing disk, an operator's cancel, and a worker that is away. */
const TRANSIENT = [DISK_FULL, '58030', '57014', CITUS_WORKER_AWAY]
const INTERNAL_ERROR = 'XX000'
/** Where Citus finds that it has lost a worker, and gives that no code but the one for an internal error. */
const CITUS_LOSES_WORKER = [
  'MarkRemoteTransactionFailed',
  'CheckRemoteTransactionsHealth',
  'FinishRemoteTransactionPrepare',
  'ScheduleNextPlacementExecution',
  'ErrorIfPostCommitFailedShardPlacements',
]
/** This passes on a worker's own internal errors as well as libpq's, and only the words tell them apart. */
const CITUS_RELAYS = 'ReportResultError'
const LINK_LOST = /connection|^SSL |data (to|from) server/

/** Whether the error is no fault of the statement, which must then be retried and not given up. */
export function isTransient({ code = '', routine = '', message }: pg.DatabaseError): boolean {
  if (code !== INTERNAL_ERROR) return TRANSIENT.includes(code)
  return routine === CITUS_RELAYS ? LINK_LOST.test(message) : CITUS_LOSES_WORKER.includes(routine)
}
