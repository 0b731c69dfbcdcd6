import { limitOf, type QuotaSource } from '../../access/envelopes.js'
import type { QuotaKind } from '../../model/enums.js'

/** A user's own envelope, or that of one of its agents. */
export interface Envelope {
  username: string
  agentId: string | null
}

const SHARED: QuotaKind[] = ['ACTIVE', 'RECURRING', 'DAILY_FIRES']

export const kindsOf = ({ agentId }: Pick<Envelope, 'agentId'>): QuotaKind[] =>
  agentId === null ? [...SHARED, 'DAILY_NOTIFY_FIRES', 'DAILY_BYTES'] : [...SHARED, 'DAILY_CONVERSATION_FIRES']

export const limitsOf = (source: QuotaSource, envelope: Envelope) =>
  kindsOf(envelope).map((kind) => ({ kind, limit: limitOf(source, envelope.username, envelope.agentId, kind) }))

export const limitsActivities = (source: QuotaSource, envelope: Envelope) =>
  limitsOf(source, envelope).some(({ kind, limit }) => limit !== null && kind !== 'DAILY_BYTES')

/** `holdsAPlace`, on `activity_state s`. A pause keeps its place, since nobody can be refused when it ends. */
export const HOLDS_A_PLACE = '(s.disabled_reason is null or s.disabled_until is not null)'

/** On `activity a`, spelled so that the indexes on `created_by` and on a differing `owner` serve it. */
export function ownedBySql(usernames: string): string {
  const listed = `any(${usernames}::text[])`
  return `a.owner = ${listed} and (a.created_by = ${listed} or (a.owner = ${listed} and a.owner <> a.created_by))`
}
