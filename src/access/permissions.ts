// Which kind of caller may use which root field. What it sees through that field is visibility.ts's rule.
import { forbidden } from '../model/refusal.js'
import type { Caller } from './caller.js'

export type CallerKind = 'admin' | 'member' | 'agent' | 'worker' | 'producer' | 'public'

const ADMINS: CallerKind[] = ['admin']
const USERS: CallerKind[] = [...ADMINS, 'member']
const SCHEDULERS: CallerKind[] = [...USERS, 'agent']
const WORKERS: CallerKind[] = [...ADMINS, 'worker']
const EVERYONE: CallerKind[] = [...SCHEDULERS, 'worker', 'producer', 'public']

/** Queries and subscriptions. */
const READS = new Map<string, CallerKind[]>(
  Object.entries({
    me: EVERYONE,
    serverTime: EVERYONE,
    scheduledActivity: SCHEDULERS,
    scheduledActivities: SCHEDULERS,
    run: [...SCHEDULERS, 'worker'],
    runs: SCHEDULERS,
    runStatistics: SCHEDULERS,
    upcomingOccurrences: SCHEDULERS,
    previewSchedule: SCHEDULERS,
    explain: SCHEDULERS,
    alerts: SCHEDULERS,
    eventCursor: SCHEDULERS,
    runEvents: SCHEDULERS,
    activityEvents: SCHEDULERS,
    projectNodes: SCHEDULERS,
    calendars: SCHEDULERS,
    actions: SCHEDULERS,
    workflows: SCHEDULERS,
    workflow: SCHEDULERS,
    endpoints: SCHEDULERS,
    matchEvent: SCHEDULERS,
    confirmations: SCHEDULERS,
    confirmation: SCHEDULERS,
    auditLog: SCHEDULERS,
    // These belong to a user, not to an activity, so no grant could open them to an agent.
    triggerEvent: USERS,
    approvals: USERS,
    notifications: USERS,
    notificationReceived: USERS,
    users: ADMINS,
    defaultQuotas: ADMINS,
    calendarDays: ADMINS,
  }),
)

const MUTATIONS = new Map<string, CallerKind[]>(
  Object.entries({
    createScheduledActivity: SCHEDULERS,
    updateScheduledActivity: SCHEDULERS,
    deleteScheduledActivity: SCHEDULERS,
    applyScheduledActivities: SCHEDULERS,
    setEnabled: SCHEDULERS,
    skipOccurrence: SCHEDULERS,
    runNow: SCHEDULERS,
    cancelRun: SCHEDULERS,
    retryRun: SCHEDULERS,
    retryRuns: USERS,
    cancelRuns: USERS,
    setEnabledMany: USERS,
    backfill: USERS,
    publishEvent: [...USERS, 'producer'],
    claimRuns: WORKERS,
    heartbeatRun: WORKERS,
    finishRun: WORKERS,
    finishRuns: WORKERS,
    createAgent: USERS,
    deleteAgent: USERS,
    createToken: USERS,
    revokeToken: USERS,
    rotateWebhookSecret: USERS,
    setGrant: USERS,
    answerConfirmation: USERS,
    answerApproval: USERS,
    saveProjectNode: ADMINS,
    saveCalendar: ADMINS,
    saveEndpoint: ADMINS,
    testEndpoint: ADMINS,
    publishWorkflow: ADMINS,
    deleteCalendar: ADMINS,
    deleteEndpoint: ADMINS,
    deleteWorkflow: ADMINS,
    registerAction: ADMINS,
    saveUser: ADMINS,
    setQuota: ADMINS,
    setQuotas: ADMINS,
    creditWallet: ADMINS,
  }),
)

const WORDS: Record<CallerKind, string> = {
  admin: 'an admin',
  member: 'a member',
  agent: 'an agent',
  worker: 'a worker',
  producer: 'a producer',
  public: 'a public surface',
}

/** The narrowest kind that the caller's token makes it. */
export function kindOf(caller: Caller): CallerKind {
  if (caller.public) return 'public'
  if (caller.workerActions !== null) return 'worker'
  if (caller.producerProjects !== null) return 'producer'
  if (caller.agentId !== null) return 'agent'
  return caller.isAdmin ? 'admin' : 'member'
}

/** Whether the caller is the user in person, rather than a program with a token that the user made for it. */
export const isUser = (caller: Caller) => USERS.includes(kindOf(caller))

/** The root fields that `permit` lets the caller use. */
export const operationsOf = (caller: Caller): string[] =>
  [...READS, ...(caller.readOnly ? [] : MUTATIONS)].flatMap(([field, kinds]) =>
    kinds.includes(kindOf(caller)) ? field : [],
  )

const either = new Intl.ListFormat('en', { type: 'disjunction' })

/** Refuses a caller that may not use this root field. A field with no row is open to nobody. */
export function permit(caller: Caller, field: string): void {
  const allowed = READS.get(field) ?? MUTATIONS.get(field)
  if (!allowed) throw forbidden([], `Nobody may call ${field}: it has no row in the table of permissions.`)
  const kind = kindOf(caller)
  if (!allowed.includes(kind)) {
    const cure = either.format(allowed.map((each) => WORDS[each]))
    throw forbidden([], `The token of ${WORDS[kind]} may not call ${field}. It takes the token of ${cure}.`)
  }
  if (caller.readOnly && MUTATIONS.has(field)) {
    throw forbidden([], `A read-only token may not call ${field}. Use a token that was made without readOnly.`)
  }
}
