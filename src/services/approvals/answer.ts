import type { Caller } from '../../access/caller.js'
import { Approval } from '../../db/entities/waits.js'
import { endWait, expiresAt } from '../../engine/index.js'
import type { WaitEnd } from '../../model/outcome.js'
import { conflict, notFound } from '../../model/refusal.js'
import { readText } from '../../model/text.js'
import type { App } from '../app.js'
import { readId } from '../ids.js'
import { mutate } from '../mutate.js'
import { askedOf } from './read.js'

const endOf = (approve: boolean, by: string, note: string | null): WaitEnd =>
  approve
    ? { status: 'SUCCEEDED', output: { by, note } }
    : { status: 'FAILED', error: { type: 'DENIED', message: `It was denied by ${by}${note ? `: ${note}` : '.'}` } }

/** The run's lock lets only one answer through, on any number of servers. */
export function answerApproval(
  app: App,
  caller: Caller,
  args: { id: string; approve: boolean; note?: string | null },
): Promise<{ approval: Approval }> {
  return mutate(app, caller, { operation: 'answerApproval' }, async (uow, audit) => {
    const { em } = uow.tx
    const id = readId(args.id, ['id'])
    const note = args.note == null ? null : readText(args.note, ['note'])
    const approval = await em.findOne(Approval, { ...askedOf(caller), id })
    if (!approval) throw notFound(['id'], `approval ${id} that you may answer`)
    const [run] = await uow.lockRuns([approval])
    if (!run?.isWaiting || uow.now >= expiresAt(run)) {
      const outcome = (await em.findOne(Approval, { id }, { refresh: true }))?.outcome
      throw conflict(['id'], outcome ? `It was already ${outcome}.` : 'It has timed out, or its run has stopped.')
    }
    endWait(uow, run, endOf(args.approve, caller.username, note))
    await em.nativeUpdate(
      Approval,
      { id },
      { outcome: `${args.approve ? 'approved' : 'denied'} by ${caller.username}` },
    )
    audit.activityId = approval.activityId
    audit.changes = { approvalId: id, approved: args.approve, note }
    return { approval }
  })
}
