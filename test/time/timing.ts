import { compileRecurrence } from '../../src/time/recurrence.js'
import { TimeError } from '../../src/time/time-error.js'

export const at = (text) => Date.parse(text)
export const iso = (instant) => (instant === null ? null : new Date(instant).toISOString().replace(':00.000Z', 'Z'))

export const timing = (rule, options = {}) => ({
  rule,
  timeZone: 'UTC',
  dstGap: 'RUN_AFTER',
  dstRepeat: 'FIRST',
  ...options,
})
export const cron = (cron, options = {}) => compileRecurrence(timing({ kind: 'CRON', cron }, options))
export const rrule = (rrule, startAt, options = {}) =>
  compileRecurrence(timing({ kind: 'RRULE', rrule }, { startAt: at(startAt), ...options }))

/** The first `count` occurrences after an instant, or fewer where the rule ends. */
export function take(recurrence, after, count) {
  const found = []
  while (found.length < count && (after = recurrence.next(after)) !== null) found.push(after)
  return found
}

/** The TimeError that `action` throws. */
export function refusal(action) {
  try {
    action()
  } catch (error) {
    if (error instanceof TimeError) return error
    throw error
  }
  throw new Error('Nothing was refused.')
}
