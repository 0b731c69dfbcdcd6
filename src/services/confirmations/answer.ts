import type { Caller } from '../../access/caller.js'
import { UNRESTRICTED } from '../../access/token-caller.js'
import { Confirmation } from '../../db/entities/accounts.js'
import type { UnitOfWork } from '../../engine/index.js'
import { conflict, forbidden, notFound, Refusal } from '../../model/refusal.js'
import { retire } from '../activities/delete.js'
import { checkUnfollowed } from '../activities/followers.js'
import { openActivity } from '../activities/open.js'
import type { App } from '../app.js'
import { readId } from '../ids.js'
import { mutate } from '../mutate.js'
import { retryNow } from '../runs/retry.js'
import { fireNow } from '../runs/run-now.js'
import type { RunSummary } from '../runs/summary.js'
import { confirmationById } from './read.js'

const SETTLED = {
  APPROVED: 'It was already approved, and has taken effect.',
  DENIED: 'It was already denied. The agent can ask again.',
  EXPIRED: 'It has expired: 15 minutes have passed, or its activity or agent has changed. The agent can ask again.',
}

/** Does what the agent asked, with the rights that the agent has now. */
async function carryOut(uow: UnitOfWork, confirmation: Confirmation): Promise<RunSummary | null> {
  const { username, agentId, conversationId, input, idempotencyKey } = confirmation
  const { groups, disabled } = (await uow.credentials.findUser(username))!
  const agent: Caller = { ...UNRESTRICTED, username, groups, agentId, conversationId, isAdmin: false, tokenId: null }
  const lostRights = () => forbidden(['id'], 'The agent may no longer change the activity. Deny the request.')
  if (disabled) throw lostRights()
  const activity = await openActivity(uow, agent, confirmation.activityId, ['id']).catch((error: unknown) => {
    throw error instanceof Refusal ? lostRights() : error
  })
  if (confirmation.operation === 'RUN_NOW') return (await fireNow(uow, agent, activity, { input, idempotencyKey })).run
  if (confirmation.operation === 'RETRY') return retryNow(uow, agent, confirmation.retryOf!)
  await checkUnfollowed(uow, agent, [activity], ['id'])
  await retire(uow, activity, username)
  return null
}

/** The answer and its effect are one commit, so neither a race nor a crash can part them or repeat one. */
export function answerConfirmation(
  app: App,
  caller: Caller,
  args: { id: string; approve: boolean },
): Promise<{ confirmation: Confirmation; run: RunSummary | null }> {
  return mutate(app, caller, { operation: 'answerConfirmation' }, async (uow, audit) => {
    const id = readId(args.id, ['id'])
    const read = async () => {
      const found = await confirmationById({ sql: uow.tx, now: uow.now }, caller, id)
      if (!found) throw notFound(['id'], `confirmation ${id}`)
      return found
    }
    const { activityId } = await read()
    audit.activityId = activityId
    // Every answer and every revision takes this lock, so what is read after it stays true.
    await uow.lockActivities([activityId])
    const confirmation = await read()
    if (confirmation.status !== 'PENDING') throw conflict(['id'], SETTLED[confirmation.status])

    const run = args.approve ? await carryOut(uow, confirmation) : null
    const answer = { status: args.approve ? 'APPROVED' : 'DENIED', runId: run?.id ?? null } as const
    await uow.tx.em.nativeUpdate(Confirmation, { id }, answer)
    const { operation, agentId } = confirmation
    audit.changes = { confirmationId: id, operation, agentId, ...answer, runStatus: run?.status ?? null }
    return { confirmation: { ...confirmation, ...answer }, run }
  })
}
