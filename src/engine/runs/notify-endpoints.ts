import { principalOf } from '../../access/caller.js'
import type { Target } from '../../model/target.js'
import { instant } from '../../model/text.js'
import { judgeTarget } from '../admission/admit-target.js'
import type { Notice, UnitOfWork } from '../unit-of-work/unit-of-work.js'
import { admitChild, loadWallets, openChild } from '../workflows/child-run.js'
import { NOTICE } from './run-target.js'

/** Each notice is a child run, so that it is signed, retried and recorded like any other request. */
export async function sendNotices(uow: UnitOfWork, notices: Notice[]): Promise<void> {
  const work = notices.map(({ run, type, endpoint }) => {
    const event = `run.${type.toLowerCase()}`
    return { run, event, target: { type: 'OUTBOUND', endpoint, event, body: '{{ input }}' } satisfies Target }
  })
  await loadWallets(uow, work)
  for (const { run, event, target } of work) {
    const principal = principalOf(uow.configCache, run.definition)
    if (!principal) continue
    const { id: runId, activityId, status, reason, message, attempt, scheduledAt } = run.row
    const data = {
      activityId,
      key: run.definition.key ?? null,
      runId,
      scheduledAt: instant(scheduledAt),
      status,
      reason,
      message,
      attempt,
    }
    const child = openChild(uow, run, NOTICE)
    child.row.given = { target }
    admitChild(
      uow,
      child,
      judgeTarget(uow, child, target, { principal, input: { type: event, timestamp: instant(uow.now), data } }),
    )
  }
}
