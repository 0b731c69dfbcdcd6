import type { Run } from '../db/entities/run.js'
import { tables } from '../db/tables.js'
import { LIMITS } from '../model/limits.js'
import { followUp } from './follow-up.js'
import type { Ledger } from './ledger.js'
import { take } from './queueing.js'
import { alarmOf } from './timeouts.js'

/** A holder wrote from its own copy of a run, and somebody else had changed the row. */
export class StaleCopyError extends Error {}

function differs<Row extends object>(row: Row, saved: Row): boolean {
  for (const key in row) if (row[key] !== saved[key]) return true
  return false
}

/** Sees to the consequences of all that is in the ledger, writes it, and empties the ledger. The locks stay. */
export async function write(ledger: Ledger): Promise<void> {
  await followUp(ledger)
  const { tx, added } = ledger
  await writeRuns(ledger)
  await writeStates(ledger)
  await tables.activity.insert(tx, added.activities.splice(0))
  await tables.revision.insert(tx, added.revisions.splice(0))
  await tables.enabling.insert(tx, added.enablings.splice(0))
  await tables.grant.insert(tx, added.grants.splice(0))
  ledger.written.attempts.push(...added.attempts)
  await tables.pastAttempt.insert(tx, added.attempts.splice(0))
  await tables.reservation.insert(tx, ledger.budget.reservations.splice(0))
  await tables.audit.insert(tx, added.audit.splice(0))
  await writeLogChunks(ledger)
  const notifications = added.notifications.splice(0)
  for (const { id } of notifications) ledger.written.notifications.push(id)
  await tables.notification.insert(tx, notifications)
  await ledger.append.stage(tx, ledger.events.splice(0), ledger.now)
}

async function writeRuns(ledger: Ledger): Promise<void> {
  const inserted: Run[] = []
  const updated: Run[] = []
  const before: Run[] = []
  for (const run of ledger.runs.values()) {
    const { row, saved } = run
    take(ledger, run)
    row.alarmAt = alarmOf(ledger, run)
    if (saved === null) {
      inserted.push(row)
    } else if (differs(row, saved)) {
      row.version += 1
      updated.push(row)
      before.push(saved)
    } else continue
    ledger.written.runs.push(run)
  }
  ledger.runs.clear()
  await tables.run.insert(ledger.tx, inserted)
  if ((await tables.run.update(ledger.tx, updated, before, 'version')) < updated.length) throw new StaleCopyError()
}

async function writeStates(ledger: Ledger): Promise<void> {
  const activities = [...ledger.activities.values()]
  ledger.activities.clear()
  for (const activity of activities) if (activity.ran) activity.announce('RAN')
  const inserted = activities.filter(({ saved }) => saved === null)
  const updated = activities.filter(({ state, saved }) => saved !== null && differs(state, saved))
  for (const activity of [...inserted, ...updated]) ledger.written.activities.push(activity)
  await tables.state.insert(
    ledger.tx,
    inserted.map(({ state }) => state),
  )
  await tables.state.update(
    ledger.tx,
    updated.map(({ state }) => state),
    updated.map(({ saved }) => saved!),
  )
}

async function writeLogChunks({ tx, added }: Ledger): Promise<void> {
  const chunks = added.logChunks.splice(0)
  await tables.logChunk.insert(tx, chunks)
  const full = chunks.filter(({ endOffset }) => endOffset > LIMITS.logBytes)
  if (full.length === 0) return
  await tx.query(
    'delete from log_chunk c using unnest($1::uuid[], $2::bigint[]) v(run_id, until) where c.run_id = v.run_id and c.end_offset <= v.until',
    [full.map(({ runId }) => runId), full.map(({ endOffset }) => endOffset - LIMITS.logBytes)],
  )
}
