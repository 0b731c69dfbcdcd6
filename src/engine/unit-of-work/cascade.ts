// The consequences of a change that reach other runs: parents, children, and those that wait for their turn.
import { addressAlerts } from '../alerts/write-alerts.js'
import { giveTurns } from '../queue/turns.js'
import { cancel } from '../runs/cancel.js'
import { sendNotices } from '../runs/notices.js'
import { addressNotifications } from '../runs/notifications.js'
import { isNotice } from '../runs/run-target.js'
import { reportWaits } from '../runs/waits.js'
import { triggerFollowers } from '../triggers/trigger-followers.js'
import { countChild } from '../workflows/child-run.js'
import { startInputs } from '../workflows/fan-out.js'
import { advance } from '../workflows/steps.js'
import type { OpenRun } from './open-run.js'
import type { UnitOfWork } from './unit-of-work.js'

function drain<Item>(set: Set<Item>): Item[] {
  const items = [...set]
  set.clear()
  return items
}

export async function cascade(uow: UnitOfWork): Promise<void> {
  const { pending } = uow
  for (;;) {
    if (pending.endedChildren.length > 0) await countChildren(uow, pending.endedChildren.splice(0))
    else if (pending.stopping.length > 0) await stopChildren(uow, pending.stopping.splice(0))
    else if (pending.fanningOut.length > 0)
      for (const { run, inputs } of pending.fanningOut.splice(0)) await startInputs(uow, run, inputs)
    else if (pending.advancing.size > 0) await advance(uow, drain(pending.advancing))
    else if (pending.waits.size > 0) await reportWaits(uow, drain(pending.waits))
    else if (pending.turns.size > 0) await giveTurns(uow, drain(pending.turns))
    else if (pending.notices.length > 0) await sendNotices(uow, pending.notices.splice(0))
    else if (pending.followed.length > 0) await triggerFollowers(uow, pending.followed.splice(0))
    else break
  }
  if (pending.alerts.length > 0) await addressAlerts(uow)
  await addressNotifications(uow)
  if (pending.unreserved.length > 0) {
    await uow.tx.query('delete from reservation where run_id = any($1::uuid[])', [pending.unreserved.splice(0)])
  }
}

async function countChildren(uow: UnitOfWork, children: OpenRun[]): Promise<void> {
  const missing = [...new Set(children.map(({ row }) => row.parentId!))].filter((id) => !uow.runs.has(id))
  if (missing.length > 0) await uow.lockRunsById(missing)
  for (const child of children) {
    const parent = uow.runs.get(child.row.parentId!)
    if (parent?.isActive) countChild(uow, parent, child)
  }
}

async function stopChildren(uow: UnitOfWork, parents: OpenRun[]): Promise<void> {
  const ids = new Set(parents.map(({ row }) => row.id))
  await uow.lockRunsWhere('parent_id = any($1::uuid[]) and finished_at is null', [[...ids]])
  for (const run of uow.runs.values()) {
    const { parentId } = run.row
    if (parentId !== null && ids.has(parentId) && !isNotice(run.row))
      cancel(uow, run, { message: 'Its parent run stopped.' })
  }
}
