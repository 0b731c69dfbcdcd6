import type { Run } from '../db/entities/run.js'
import { tables } from '../db/tables.js'
import { LIMITS } from '../model/limits.js'
import { alarmOf } from './deadline.js'
import { followUp } from './follow-up.js'
import type { Ledger } from './ledger.js'
import { take } from './queueing.js'

/** A holder wrote from its own copy of a run, and somebody else had changed the row. */
export const wasStaleCopy = (error: unknown) => (error as { column?: string }).column === 'version'

/** Sees to the consequences of all that is in the ledger, defers its writes, and empties it. The locks stay. */
export async function write(ledger: Ledger): Promise<void> {
  await followUp(ledger)
  const { tx, added } = ledger
  writeRuns(ledger)
  writeStates(ledger)
  tables.activity.insert(tx, added.activities.splice(0))
  tables.revision.insert(tx, added.revisions.splice(0))
  tables.enabling.insert(tx, added.enablings.splice(0))
  tables.grant.insert(tx, added.grants.splice(0))
  ledger.written.attempts.push(...added.attempts)
  tables.pastAttempt.insert(tx, added.attempts.splice(0))
  tables.reservation.insert(tx, ledger.budget.reservations.splice(0))
  tables.audit.insert(tx, added.audit.splice(0))
  writeLogChunks(ledger)
  const notifications = added.notifications.splice(0)
  for (const { id } of notifications) ledger.written.notifications.push(id)
  tables.notification.insert(tx, notifications)
  ledger.append.stage(tx, ledger.events.splice(0), ledger.now)
}

function writeRuns(ledger: Ledger): void {
  const inserted: Run[] = []
  const updated: Run[] = []
  const before: Run[] = []
  for (const run of ledger.runs.values()) {
    const { row, saved } = run
    take(ledger, run)
    row.alarmAt = alarmOf(ledger, run)
    if (saved === null) {
      inserted.push(row)
    } else if (tables.run.differs(row, saved)) {
      row.version += 1
      updated.push(row)
      before.push(saved)
    } else continue
    ledger.written.runs.push(run)
  }
  ledger.runs.clear()
  tables.run.insert(ledger.tx, inserted)
  tables.run.update(ledger.tx, updated, before, 'version')
}

function writeStates(ledger: Ledger): void {
  const activities = [...ledger.activities.values()]
  ledger.activities.clear()
  for (const activity of activities) if (activity.ran) activity.announce('RAN')
  const inserted = activities.filter(({ saved }) => saved === null)
  const updated = activities.filter(({ state, saved }) => saved !== null && tables.state.differs(state, saved))
  for (const activity of [...inserted, ...updated]) ledger.written.activities.push(activity)
  tables.state.insert(
    ledger.tx,
    inserted.map(({ state }) => state),
  )
  tables.state.update(
    ledger.tx,
    updated.map(({ state }) => state),
    updated.map(({ saved }) => saved!),
  )
}

function writeLogChunks({ tx, added }: Ledger): void {
  const chunks = added.logChunks.splice(0)
  tables.logChunk.insert(tx, chunks)
  const full = chunks.filter(({ endOffset }) => endOffset > LIMITS.logBytes)
  if (full.length === 0) return
  tx.defer({
    text: 'delete from log_chunk c using unnest($1::uuid[], $2::bigint[]) v(run_id, until) where c.run_id = v.run_id and c.end_offset <= v.until',
    values: [full.map(({ runId }) => runId), full.map(({ endOffset }) => endOffset - LIMITS.logBytes)],
  })
}
