// The consequences of a change that reach other runs: parents, children, and those that wait for their turn.
import { enqueue } from '../queue/enqueue.js'
import { cancel } from '../runs/cancel.js'
import { sendNotices } from '../runs/notify-endpoints.js'
import { NOTICE } from '../runs/run-target.js'
import { countChild } from '../workflows/child-run.js'
import { startInputs } from '../workflows/fan-out.js'
import { advance } from '../workflows/steps.js'
import type { LockedActivity } from './locked-activity.js'
import type { OpenRun } from './open-run.js'
import type { Ledger } from './unit-of-work.js'

function drain<Item>(set: Set<Item>): Item[] {
  const items = [...set]
  set.clear()
  return items
}

export async function followUp(ledger: Ledger): Promise<void> {
  const { pending } = ledger
  for (;;) {
    if (pending.endedChildren.length > 0) await countChildren(ledger, pending.endedChildren.splice(0))
    else if (pending.stopping.length > 0) await stopChildren(ledger, pending.stopping.splice(0))
    else if (pending.fanningOut.length > 0)
      for (const { run, inputs } of pending.fanningOut.splice(0)) startInputs(ledger, run, inputs)
    else if (pending.advancing.size > 0) await advance(ledger, drain(pending.advancing))
    else if (pending.turns.size > 0) for (const activity of drain(pending.turns)) await giveTurn(ledger, activity)
    else if (pending.notices.length > 0) await sendNotices(ledger, pending.notices.splice(0))
    else break
  }
  if (pending.unreserved.length > 0) {
    await ledger.tx.query('delete from reservation where run_id = any($1::uuid[])', [pending.unreserved.splice(0)])
  }
}

async function countChildren(ledger: Ledger, children: OpenRun[]): Promise<void> {
  const missing = [...new Set(children.map(({ row }) => row.parentId!))].filter((id) => !ledger.runs.has(id))
  if (missing.length > 0) await ledger.lockRunsWhere('id = any($1::uuid[])', [missing])
  for (const child of children) countChild(ledger, ledger.runs.get(child.row.parentId!)!, child)
}

async function stopChildren(ledger: Ledger, parents: OpenRun[]): Promise<void> {
  const ids = new Set(parents.map(({ row }) => row.id))
  await ledger.lockRunsWhere('parent_id = any($1::uuid[]) and finished_at is null', [[...ids]])
  for (const run of ledger.runs.values()) {
    const { parentId, stepId } = run.row
    if (parentId !== null && ids.has(parentId) && stepId !== NOTICE)
      cancel(ledger, run, { message: 'Its parent run stopped.' })
  }
}

/** Starts the oldest waiting run once no other is active, and all of them if the policy has become ALLOW. */
async function giveTurn(ledger: Ledger, activity: LockedActivity): Promise<void> {
  const { id, state, definition } = activity
  const all = definition.overlapPolicy === 'ALLOW'
  if (state.waitingRuns === 0 || (!all && state.activeRuns > state.waitingRuns)) return
  const stored: OpenRun[] = []
  // The database still shows as waiting those that this transaction has started or ended.
  for (
    let after = '00000000-0000-0000-0000-000000000000', limit = 1;
    all || !stored.some((run) => run.waitsForTurn);
    limit *= 10
  ) {
    const waiting = "activity_id = $1 and id > $2 and finished_at is null and status = 'QUEUED' and reason = 'OVERLAP'"
    const more = await ledger.lockRunsWhere(waiting, [id, after], limit)
    stored.push(...more)
    if (more.length < limit) break
    after = more.at(-1)!.row.id
  }
  const waiting = [...new Set([...stored, ...activity.active])].filter((run) => run.waitsForTurn)
  for (const run of all ? waiting : waiting.slice(0, 1)) {
    state.waitingRuns -= 1
    run.row.reason = null
    enqueue(ledger, run)
  }
}
