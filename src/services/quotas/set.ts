import type { Caller } from '../../access/caller.js'
import { quotaSubject } from '../../access/envelopes.js'
import { Quota } from '../../db/entities/config.js'
import type { User } from '../../db/entities/credentials.js'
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

export type SetQuotaInput = { kind: QuotaKind } & Optional<{ username: string; agentId: string; limit: number }>

export function setQuota(
  app: App,
  caller: Caller,
  { input }: { input: SetQuotaInput },
): Promise<{ user: User | null }> {
  return mutate(app, caller, { operation: 'setQuota', changesConfig: true }, async (uow, audit) => {
    const { kind } = input
    const agent =
      input.agentId == null ? null : await findAgent(uow.credentials, caller, input.agentId, ['input', 'agentId'])
    const named = input.username ?? agent?.username
    const user = named === undefined ? null : await findUser(uow.credentials, named, ['input', 'username'])
    if (agent && agent.username !== user?.username) {
      throw invalid(['input', 'agentId'], `The agent acts for ${quoted(agent.username)}. Leave \`username\` out.`)
    }
    const agentId = agent?.id ?? null
    if (user && !kindsOf({ agentId }).includes(kind)) {
      const cure = agent ? "a user's envelope. Leave `agentId` out" : "an agent's envelope. Give `agentId`"
      throw invalid(['input', 'kind'], `${kind} belongs to ${cure}.`)
    }
    // A forgotten field must not lift a limit.
    if (input.limit === undefined)
      throw invalid(['input', 'limit'], 'It is missing. Give a number, or null for no limit.')
    const maximum = readAtLeast(input.limit, 0, ['input', 'limit']) ?? null
    uow.saveConfig(Quota, { subject: quotaSubject(user?.username, agent?.id), kind, maximum })
    audit.changes = { username: user?.username ?? null, agentId, kind, limit: maximum }
    return { user }
  })
}
