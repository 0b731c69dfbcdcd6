import type { Table } from '../../db/bulk/table.js'
import { tables } from '../../db/bulk/tables.js'
import type { Transaction } from '../../db/sql.js'
import { LIMITS } from '../../model/limits.js'
import { claimReady } from '../queue/enqueue.js'
import { alarmOf } from '../runs/deadlines.js'
import { cascade } from './cascade.js'
import { isLean } from './documents.js'
import type { UnitOfWork } from './unit-of-work.js'

/** A holder wrote from its own copy of a run or of its activity's state, and somebody else had changed the row. */
export const wasStaleCopy = (error: unknown) => (error as { column?: string }).column === 'version'

/** Sees to the consequences of all that is in the unit of work, defers its writes, and empties it. The locks stay. */
export async function flush(uow: UnitOfWork): Promise<void> {
  await cascade(uow)
  const { tx, added } = uow
  await claimReady(uow)
  for (const run of uow.runs.values()) run.row.alarmAt = alarmOf(uow, run)
  // In the order of the locks, which these writes take where a holder has not read the rows.
  writeStates(uow)
  writeRuns(uow)
  tables.activity.insert(tx, added.activities.splice(0))
  tables.revision.insert(tx, added.revisions.splice(0))
  tables.enabling.insert(tx, added.enablings.splice(0))
  tables.grant.insert(tx, added.grants.splice(0))
  uow.written.attempts.push(...added.attempts)
  tables.pastAttempt.insert(tx, added.attempts.splice(0))
  tables.reservation.insert(tx, uow.budget.reservations.splice(0))
  tables.audit.insert(tx, added.audit.splice(0))
  writeLogChunks(uow)
  const notifications = added.notifications.splice(0)
  for (const { id } of notifications) uow.written.notifications.push(id)
  tables.notification.insert(tx, notifications)
  uow.append.stage(tx, uow.events.splice(0), uow.now)
}

function writeRuns(uow: UnitOfWork): void {
  // Apart, since a column that changes in one row of a statement is written in all.
  const [whole, lean] = [new RowWriter(tables.run), new RowWriter(tables.run)]
  for (const run of uow.runs.values())
    if ((isLean(run.row) ? lean : whole).add(run.row, run.saved)) uow.written.runs.push(run)
  uow.runs.clear()
  whole.write(uow.tx)
  lean.write(uow.tx)
}

function writeStates(uow: UnitOfWork): void {
  const writer = new RowWriter(tables.state)
  for (const activity of uow.activities.values()) {
    if (activity.ran) activity.announce('RAN')
    if (writer.add(activity.state, activity.saved)) uow.written.activities.push(activity)
  }
  uow.activities.clear()
  writer.write(uow.tx)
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

function writeLogChunks({ tx, added }: UnitOfWork): void {
  const chunks = added.logChunks.splice(0)
  tables.logChunk.insert(tx, chunks)
  const full = chunks.filter(({ endOffset }) => endOffset > LIMITS.logBytes)
  if (full.length === 0) return
  tx.defer({
    text: 'delete from log_chunk c using unnest($1::uuid[], $2::bigint[]) v(run_id, until) where c.run_id = v.run_id and c.end_offset <= v.until',
    values: [full.map(({ runId }) => runId), full.map(({ endOffset }) => endOffset - LIMITS.logBytes)],
  })
}
