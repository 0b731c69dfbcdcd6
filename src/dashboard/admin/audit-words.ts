import type { AuditRowFragment, UserErrorCode } from '../generated/operations.js'
import type { Tone } from '../ui/page.js'

export const OPERATIONS: Record<string, string> = {
  createScheduledActivity: 'Create an activity',
  updateScheduledActivity: 'Edit an activity',
  deleteScheduledActivity: 'Delete an activity',
  applyScheduledActivities: 'Apply activities',
  setEnabled: 'Enable or pause',
  setEnabledMany: 'Enable or pause many',
  skipOccurrence: 'Skip an occurrence',
  runNow: 'Run now',
  backfill: 'Backfill',
  cancelRun: 'Cancel a run',
  cancelRuns: 'Cancel many runs',
  retryRun: 'Retry a run',
  retryRuns: 'Retry many runs',
  publishEvent: 'Publish an event',
  answerConfirmation: 'Answer an agent',
  answerApproval: 'Answer an approval',
  createAgent: 'Create an agent',
  deleteAgent: 'Delete an agent',
  setGrant: 'Set an agent’s access',
  createToken: 'Create a token',
  revokeToken: 'Revoke a token',
  rotateWebhookSecret: 'Rotate a signing secret',
  saveUser: 'Save a user',
  setQuota: 'Set a quota',
  setQuotas: 'Set quotas',
  creditWallet: 'Add credits',
  saveProjectNode: 'Save a node',
  registerAction: 'Save an action',
  publishWorkflow: 'Publish a workflow',
  deleteWorkflow: 'Delete a workflow',
  saveEndpoint: 'Save an endpoint',
  testEndpoint: 'Test an endpoint',
  deleteEndpoint: 'Delete an endpoint',
  saveCalendar: 'Save a calendar',
  deleteCalendar: 'Delete a calendar',
  claimRuns: 'Claim runs',
  heartbeatRun: 'Renew a lease',
  finishRun: 'Finish a run',
  finishRuns: 'Finish runs',
}

export const titleOf = ({ operation }: AuditRowFragment) => OPERATIONS[operation] ?? operation

const REFUSALS: Record<UserErrorCode, string> = {
  CONFLICT: 'conflict',
  FORBIDDEN: 'not allowed',
  INVALID: 'invalid',
  NOT_FOUND: 'not found',
  QUOTA_EXCEEDED: 'over a quota',
  TOO_LARGE: 'too large',
}

/** The parts of `changes` that say a call did less than its name. */
interface Outcome {
  confirmationId?: string
  status?: string
  runStatus?: string | null
  operation?: string
  approved?: boolean
  deduplicated?: boolean
  dryRun?: boolean
}

export function resultOf({ operation, refused, changes }: AuditRowFragment): [Tone, string] {
  if (refused) return ['bad', `Refused: ${REFUSALS[refused]}`]
  const outcome = (changes ?? {}) as Outcome
  if (operation === 'answerConfirmation') {
    const request = outcome.operation === 'DELETE' ? 'delete' : 'run'
    if (outcome.status === 'DENIED') return ['warn', `Denied a ${request}`]
    if (outcome.runStatus === 'REJECTED' || outcome.runStatus === 'SKIPPED') {
      return ['warn', `Approved, then ${outcome.runStatus.toLowerCase()}`]
    }
    return ['good', `Approved a ${request}`]
  }
  if (operation === 'answerApproval') return outcome.approved ? ['good', 'Approved'] : ['warn', 'Denied']
  if (outcome.confirmationId) return ['quiet', 'Only asked']
  if (outcome.dryRun) return ['quiet', 'Dry run']
  return outcome.deduplicated === true ? ['quiet', 'Done before'] : ['good', 'Done']
}
