import type { Caller } from '../../access/caller.js'
import { validAt } from '../../access/token-caller.js'
import { readCode } from '../../catalog/code.js'
import { Token } from '../../db/entities/credentials.js'
import type { UnitOfWork } from '../../engine/index.js'
import type { Optional } from '../../model/inputs.js'
import { type JsonObject, withoutBlanks } from '../../model/json.js'
import { LIMITS } from '../../model/limits.js'
import { projectPathOf, readNodePath } from '../../model/node-path.js'
import { forbidden, invalid, tooLarge } from '../../model/refusal.js'
import { instant, quoted, readList, readName } from '../../model/text.js'
import { findAgent } from '../agents/find.js'
import type { App } from '../app.js'
import { earlierCall } from '../audit/idempotency.js'
import { mutateInBatch } from '../shared-commit.js'
import { CREDENTIALS } from '../users/credentials-batch.js'
import { findUser } from '../users/find.js'
import { checkAdminRemains } from '../users/lockout.js'
import { readTokenName } from './first-admin.js'
import { issueToken, revokeTokens } from './issue.js'

export type CreateTokenInput = Optional<{
  username: string
  name: string
  expiresAt: number
  agentId: string
  conversationId: string
  public: boolean
  readOnly: boolean
  workerActions: string[]
  producerProjects: string[]
}>

const at = (name: keyof CreateTokenInput) => ['input', name]

async function readHolder({ credentials }: UnitOfWork, caller: Caller, input: CreateTokenInput) {
  const named = input.username?.trim()
  if (named != null && named !== caller.username && !caller.isAdmin) {
    throw forbidden(at('username'), 'Only an admin makes a token for another user. Leave `username` out.')
  }
  const agent = input.agentId == null ? null : await findAgent(credentials, caller, input.agentId, at('agentId'))
  const { username, disabled } = await findUser(
    credentials,
    named ?? agent?.username ?? caller.username,
    at('username'),
  )
  if (disabled)
    throw invalid(at('username'), `The user ${quoted(username)} is disabled. Enable it with saveUser first.`)
  if (agent && agent.username !== username) {
    throw invalid(at('agentId'), `The agent acts for ${quoted(agent.username)}. Leave \`username\` out.`)
  }
  if (input.conversationId != null && !agent) {
    throw invalid(at('conversationId'), 'A conversation belongs to an agent. Give `agentId` too.')
  }
  const conversationId = input.conversationId == null ? null : readName(input.conversationId, at('conversationId'))
  return { username, agentId: agent?.id ?? null, conversationId }
}

function readExpiry(wanted: number | null | undefined, caller: Caller, now: number): number | null {
  if (wanted == null) return caller.expiresAt
  if (wanted <= now) throw invalid(at('expiresAt'), `${instant(wanted)} has passed. Give an instant in the future.`)
  if (caller.expiresAt !== null && wanted > caller.expiresAt) {
    throw forbidden(
      at('expiresAt'),
      `A token cannot outlive the one that makes it, which expires at ${instant(caller.expiresAt)}. Give that instant or an earlier one.`,
    )
  }
  return wanted
}

function readProjectCode(text: string, field: string[]): string {
  const code = text.trim()
  if (code.includes('/')) throw invalid(field, `${quoted(text)} is a path. Give the project's code alone, like "web".`)
  readNodePath(projectPathOf(code), field)
  return code
}

/** The one job of a worker's or a producer's token. */
function readJob(
  caller: Caller,
  input: CreateTokenInput,
  job: 'workerActions' | 'producerProjects',
  readItem: (text: string, field: string[]) => string,
): string[] | null {
  const items = input[job]
  if (items == null) return null
  if (!caller.isAdmin) throw forbidden(at(job), 'Only an admin makes worker and producer tokens. Ask one.')
  if (items.length === 0) throw invalid(at(job), 'With an empty list the token could do nothing. Name one at least.')
  const others = ['agentId', 'public', 'readOnly', 'workerActions', 'producerProjects'] as const
  const clash = others.find((other) => other !== job && input[other])
  if (clash)
    throw invalid(at(job), `A token with \`${job}\` has that one job. Leave \`${clash}\` out, or make two tokens.`)
  return [...new Set(readList(items, at(job), readItem))]
}

export function createToken(
  app: App,
  caller: Caller,
  { input, idempotencyKey }: { input: CreateTokenInput; idempotencyKey?: string | null },
): Promise<{ token: Token; secret: string }> {
  const mutation = { operation: 'createToken', subject: input.username ?? caller.username }
  return mutateInBatch(app, caller, mutation, CREDENTIALS, mutation.subject, async (uow, audit) => {
    const fields = {
      ...(await readHolder(uow, caller, input)),
      name: readTokenName(input.name, at('name')),
      expiresAt: readExpiry(input.expiresAt, caller, uow.now),
      public: input.public ?? false,
      readOnly: input.readOnly ?? false,
      workerActions: readJob(caller, input, 'workerActions', readCode),
      producerProjects: readJob(caller, input, 'producerProjects', readProjectCode),
    }
    // A secret cannot be shown again, so the token whose answer was lost gives way to the new one.
    const earlier = await earlierCall(uow, audit, idempotencyKey)
    const replaced = (earlier?.changes as { tokenId: string } | undefined)?.tokenId
    const theirs = { username: fields.username, ...validAt(uow.now), ...(replaced && { id: { $ne: replaced } }) }
    if (!caller.isAdmin && (await uow.tx.em.count(Token, theirs)) >= LIMITS.tokensPerMember) {
      throw tooLarge([], `You have ${LIMITS.tokensPerMember} tokens, which is the limit. Revoke one first.`)
    }
    if (replaced) {
      await checkAdminRemains(uow, { id: replaced }, ['idempotencyKey'])
      await revokeTokens(uow, { id: replaced })
    }
    const issued = issueToken(uow, fields)
    const expiresAt = fields.expiresAt === null ? null : instant(fields.expiresAt)
    audit.subject = fields.username
    audit.changes = withoutBlanks<JsonObject>({ ...fields, expiresAt, tokenId: issued.token.id })
    return issued
  })
}
