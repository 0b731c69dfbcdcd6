import type { Outcome } from '../model/outcome.js'
import { storable } from '../model/text.js'

export const CANCELLED: Outcome = { kind: 'cancelled' }

export const failure = (type: string, message: string, retryable: boolean) =>
  ({ kind: 'failed', error: { type: storable(type, 256), message: storable(message) }, retryable }) satisfies Outcome
