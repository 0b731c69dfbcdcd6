import type { Caller } from '../../access/caller.js'
import { quotaSubject } from '../../access/envelopes.js'
import { Quota } from '../../db/entities/config.js'
import type { User } from '../../db/entities/credentials.js'
import type { UnitOfWork } from '../../engine/index.js'
import type { QuotaKind } from '../../model/enums.js'
import { readAtLeast } from '../../model/execution.js'
import type { Optional } from '../../model/inputs.js'
import { invalid } from '../../model/refusal.js'
import { quoted } from '../../model/text.js'
import { findAgent } from '../agents/find.js'
import type { App } from '../app.js'
import { mutate } from '../mutate.js'
import { findUser } from '../users/find.js'
import { kindsOf } from './envelope.js'

type Whose = Optional<{ username: string; agentId: string }>
type Limit = { kind: QuotaKind } & Optional<{ limit: number }>

/** With no user, it is the default of every member. */
async function readEnvelope({ credentials }: UnitOfWork, caller: Caller, input: Whose) {
  const agent = input.agentId == null ? null : await findAgent(credentials, caller, input.agentId, ['input', 'agentId'])
  const named = input.username ?? agent?.username
  const user = named === undefined ? null : await findUser(credentials, named, ['input', 'username'])
  if (agent && agent.username !== user?.username) {
    throw invalid(['input', 'agentId'], `The agent acts for ${quoted(agent.username)}. Leave \`username\` out.`)
  }
  return { user, agentId: agent?.id ?? null }
}

function saveLimit(
  uow: UnitOfWork,
  { user, agentId }: { user: User | null; agentId: string | null },
  { kind, limit }: Limit,
  path: string[],
) {
  if (user && !kindsOf({ agentId }).includes(kind)) {
    const cure = agentId ? "a user's envelope. Leave `agentId` out" : "an agent's envelope. Give `agentId`"
    throw invalid([...path, 'kind'], `${kind} belongs to ${cure}.`)
  }
  // A forgotten field must not lift a limit.
  if (limit === undefined) throw invalid([...path, 'limit'], 'It is missing. Give a number, or null for no limit.')
  const maximum = readAtLeast(limit, 0, [...path, 'limit']) ?? null
  uow.saveConfig(Quota, { subject: quotaSubject(user?.username, agentId), kind, maximum })
  return { kind, limit: maximum }
}

export function setQuota(
  app: App,
  caller: Caller,
  { input }: { input: Whose & Limit },
): Promise<{ user: User | null }> {
  const mutation = { operation: 'setQuota', subject: input.username, changesConfig: true }
  return mutate(app, caller, mutation, async (uow, audit) => {
    const envelope = await readEnvelope(uow, caller, input)
    audit.subject = envelope.user?.username ?? null
    audit.changes = {
      username: audit.subject,
      agentId: envelope.agentId,
      ...saveLimit(uow, envelope, input, ['input']),
    }
    return { user: envelope.user }
  })
}

/** Several limits of one envelope, all or none. */
export function setQuotas(
  app: App,
  caller: Caller,
  { input: { username, agentId, limits } }: { input: Whose & { limits: Limit[] } },
): Promise<{ user: User | null }> {
  return mutate(app, caller, { operation: 'setQuotas', subject: username, changesConfig: true }, async (uow, audit) => {
    const envelope = await readEnvelope(uow, caller, { username, agentId })
    if (new Set(limits.map(({ kind }) => kind)).size < limits.length) {
      throw invalid(['input', 'limits'], 'A kind of quota is listed twice. Give each one limit.')
    }
    const saved = limits.map((limit, index) => saveLimit(uow, envelope, limit, ['input', 'limits', String(index)]))
    audit.subject = envelope.user?.username ?? null
    audit.changes = { username: audit.subject, agentId: envelope.agentId, limits: saved }
    return { user: envelope.user }
  })
}
