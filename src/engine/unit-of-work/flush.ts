import type { Table } from '../../db/bulk/table.js'
import { tables } from '../../db/bulk/tables.js'
import type { Transaction } from '../../db/sql.js'
import { LIMITS } from '../../model/limits.js'
import { takeReady } from '../queue/enqueue.js'
import { alarmOf } from '../runs/deadlines.js'
import { followUp } from './cascade.js'
import { isLean } from './documents.js'
import type { Ledger } from './unit-of-work.js'

/** A holder wrote from its own copy of a run or of its activity's state, and somebody else had changed the row. */
export const wasStaleCopy = (error: unknown) => (error as { column?: string }).column === 'version'

/** Sees to the consequences of all that is in the ledger, defers its writes, and empties it. The locks stay. */
export async function write(ledger: Ledger): Promise<void> {
  await followUp(ledger)
  const { tx, added } = ledger
  await takeReady(ledger)
  for (const run of ledger.runs.values()) run.row.alarmAt = alarmOf(ledger, run)
  // In the order of the locks, which these writes take where a holder has not read the rows.
  writeStates(ledger)
  writeRuns(ledger)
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
  // Apart, since a column that changes in one row of a statement is written in all.
  const [whole, lean] = [new RowWriter(tables.run), new RowWriter(tables.run)]
  for (const run of ledger.runs.values())
    if ((isLean(run.row) ? lean : whole).add(run.row, run.saved)) ledger.written.runs.push(run)
  ledger.runs.clear()
  whole.write(ledger.tx)
  lean.write(ledger.tx)
}

function writeStates(ledger: Ledger): void {
  const writer = new RowWriter(tables.state)
  for (const activity of ledger.activities.values()) {
    if (activity.ran) activity.announce('RAN')
    if (writer.add(activity.state, activity.saved)) ledger.written.activities.push(activity)
  }
  ledger.activities.clear()
  writer.write(ledger.tx)
}

/** Gathers a table's new and changed rows. */
class RowWriter<Row extends { version: number }> {
  private readonly inserted: Row[] = []
  private readonly updated: Row[] = []
  private readonly before: Row[] = []

  constructor(private readonly table: Table<Row>) {}

  /** Returns whether the row needs writing. */
  add(row: Row, saved: Row | null): boolean {
    if (saved === null) {
      this.inserted.push(row)
    } else if (this.table.differs(row, saved)) {
      row.version += 1
      this.updated.push(row)
      this.before.push(saved)
    } else return false
    return true
  }

  write(tx: Transaction): void {
    this.table.insert(tx, this.inserted)
    this.table.update(tx, this.updated, this.before, 'version')
  }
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
