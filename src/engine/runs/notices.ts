import { principalOf } from '../../access/caller.js'
import type { RunEventType } from '../../model/enums.js'
import { instant } from '../../model/text.js'
import { noticeTarget } from '../../targets/index.js'
import { tellOfLostNotice } from '../alerts/undelivered.js'
import { judgeTarget } from '../admission/admit-target.js'
import type { Notice, UnitOfWork } from '../unit-of-work/unit-of-work.js'
import { admitChild, loadWallets, openChild } from '../workflows/child-run.js'
import { labelOf, linkTo, phraseOf } from './wording.js'

const TROUBLE: RunEventType[] = ['FAILED', 'TIMED_OUT', 'REJECTED']

/** A notice tells a notify rule's endpoint of a run. It is a child run, so that it is signed, retried and recorded like any other request. */
export async function sendNotices(uow: UnitOfWork, notices: Notice[]): Promise<void> {
  const work = notices.map(({ run, type, endpoint }) => {
    const event = `run.${type.toLowerCase()}`
    return { run, type, event, target: noticeTarget(endpoint, event) }
  })
  await uow.credentials.loadOwners(work.map(({ run }) => run.definition))
  await loadWallets(uow, work)
  for (const { run, type, event, target: bare } of work) {
    const principal = principalOf(uow.credentials, run.definition)
    if (!principal) continue
    const { id: runId, activityId, status, reason, message, attempt, scheduledAt, nodePath } = run.row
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
    const child = openChild(uow, run, { cause: 'NOTICE' })
    const { id } = child.row
    const target: typeof bare = {
      ...bare,
      message: {
        id,
        topic: id,
        type: event,
        at: uow.now,
        tone: TROUBLE.includes(type) ? 'trouble' : 'news',
        title: `${labelOf(run.definition, activityId)} ${phraseOf(run.row, type)}`,
        text: message ?? '',
        link: linkTo(uow.runtime.settings.publicUrl, activityId, runId),
        nodePath,
        data,
      },
    }
    child.row.given = { target }
    admitChild(
      uow,
      child,
      judgeTarget(uow, child, target, { principal, input: { type: event, timestamp: instant(uow.now), data } }),
    )
    if (child.row.status === 'REJECTED') tellOfLostNotice(uow, child)
  }
}
