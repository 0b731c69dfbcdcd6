import type { RunReason, RunRowFragment, RunStatus } from '../generated/operations.js'
import { plainly } from '../ui/plainly.js'
import { inWords } from '../ui/words.js'

const REASONS: Partial<Record<RunReason, string>> = {
  CALENDAR: 'Inside a calendar',
  FORBIDDEN: 'No longer allowed',
  INSUFFICIENT_FUNDS: 'Too few credits',
  MARKED: 'Marked to be skipped',
  OVERLAP: 'An earlier run was active',
  QUOTA: 'Over a quota',
  RATE_LIMIT: 'Its endpoint’s rate',
  SCHEDULE_TO_CLOSE: 'Timeout of the whole run',
  SCHEDULE_TO_START: 'Timeout in the queue',
  START_TO_CLOSE: 'Timeout of an attempt',
}

export const reasonText = (reason: RunReason) => REASONS[reason] ?? inWords(reason)

type RunError = NonNullable<RunRowFragment['error']>

/** A timeout is the server's own error. Any other is an action's or a receiver's, and is shown as it was written. */
export const errorText = ({ type, message }: RunError) =>
  type.includes('_TO_') && type in REASONS ? plainly(message) : message

/** A run that was stopped between attempts still has the error of the last, which is not why it ended. */
const STOPPED: RunStatus[] = ['CANCELLING', 'CANCELLED', 'TIMED_OUT']

export function troubleOf({ status, message, error }: Pick<RunRowFragment, 'status' | 'message' | 'error'>) {
  if (status === 'SUCCEEDED') return null
  return error && !STOPPED.includes(status) ? errorText(error) : message && plainly(message)
}
