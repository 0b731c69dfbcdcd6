const KiB = 1024
const MiB = 1024 * KiB

/** Every stated limit. docs/limits.md explains them. */
export const LIMITS = {
  requestBytes: 8 * MiB,
  answerBytes: 32 * MiB,
  unreadBytes: 64 * MiB,
  documentBytes: 256 * KiB,
  documentDepth: 64,
  logBytes: MiB,
  operationDepth: 15,
  subscriptionsPerSocket: 200,
  workflowSteps: 200,
  conditionMs: 1000,
  inputsPerOccurrence: 10_000,
  waitingRuns: 10_000,
  pageSize: 1000,
  appliedActivities: 1000,
  appliedEntries: 1000,
  previewedOccurrences: 1000,
  queuedOccurrences: 1000,
  markedOccurrences: 1000,
  claimedRuns: 1000,
  bulkItems: 1000,
  tokensPerMember: 1000,
  agentsPerMember: 100,
  pendingConfirmationsPerAgent: 100,
  listItems: 100,
  nameLength: 256,
  textLength: 4096,
} as const
