import type { Table } from '../../db/bulk/table.js'
import { tables } from '../../db/bulk/tables.js'
import type { Transaction } from '../../db/sql.js'
import { LIMITS } from '../../model/limits.js'
import { deleteDone } from '../activity/delete-done.js'
import { writeAlerts } from '../alerts/write-alerts.js'
import { claimReady } from '../queue/enqueue.js'
import { alarmOf } from '../runs/deadlines.js'
import { cascade } from './cascade.js'
import { isLean } from './documents.js'
import { holdNames } from './hold-names.js'
import type { UnitOfWork } from './unit-of-work.js'

const TRIM_LOG = {
  name: 'trim-run-log',
  text: 'delete from run_log where activity_id = $1 and run_id = $2 and end_offset <= $3',
}

/** Sees to the consequences of all that is in the unit of work, defers its writes, and empties it. The locks stay. */
export async function flush(uow: UnitOfWork): Promise<void> {
  await cascade(uow)
  // After the cascade, which may end a workflow's run.
  if (await deleteDone(uow)) await cascade(uow)
  const { tx, added } = uow
  await claimReady(uow)
  for (const run of uow.runs.values()) run.row.alarmAt = alarmOf(uow, run)
  // In the order of the locks, which these writes take where a holder has not read the rows.
  writeStates(uow)
  writeRuns(uow)
  if (uow.pending.alerts.length > 0) writeAlerts(uow)
  tables.activity.insert(tx, added.activities.splice(0))
  holdNames(tx, added.revisions)
  tables.revision.insert(tx, added.revisions.splice(0))
  tables.enabling.insert(tx, added.enablings.splice(0))
  tables.grant.insert(tx, added.grants.splice(0))
  uow.written.attempts.push(...added.attempts)
  tables.pastAttempt.insert(tx, added.attempts.splice(0))
  tables.reservation.insert(tx, uow.quotas.reservations.splice(0))
  tables.audit.insert(tx, added.audit.splice(0))
  writeLogChunks(uow)
  const notifications = added.notifications.splice(0)
  for (const { id } of notifications) uow.written.notifications.push(id)
  tables.notification.insert(tx, notifications)
  uow.append.stage(tx, uow.events.splice(0), uow.now)
}

function writeRuns(uow: UnitOfWork): void {
  const runs = [...uow.runs.values()]
  uow.runs.clear()
  // Apart, since a column that changes in one row of a statement is written in all.
  for (const lean of [false, true]) {
    const [staying, ended] = [new ChangedRows(tables.run), new ChangedRows(tables.run)]
    for (const run of runs) {
      if (isLean(run.row) !== lean) continue
      const rows = run.isActive || uow.configCache.isDistributed ? staying : ended
      if (rows.add(run.row, run.saved)) uow.written.runs.push(run)
    }
    staying.write(uow.tx)
    tables.history.insert(
      uow.tx,
      ended.inserted.map((row) => ({ ...row, archivedIn: null })),
    )
    tables.run.move(uow.tx, ended.updated, ended.before, 'version', tables.history)
  }
}

function writeStates(uow: UnitOfWork): void {
  const writer = new ChangedRows(tables.state)
  for (const activity of uow.activities.values()) {
    if (activity.ran) activity.announce('RAN')
    if (writer.add(activity.state, activity.saved)) uow.written.states.push(activity.state)
  }
  uow.activities.clear()
  writer.write(uow.tx)
}

/** Gathers a table's new and changed rows. */
class ChangedRows<Row extends { version: number }> {
  readonly inserted: Row[] = []
  readonly updated: Row[] = []
  readonly before: Row[] = []

  constructor(private readonly table: Table<Row>) {}

  /** Returns whether the row needs writing. */
  add(row: Row, saved: Row | null): boolean {
    if (saved === null) {
      this.inserted.push(row)
    } else if (this.table.differs(row, saved)) {
      row.version = saved.version + 1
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
  tables.runLog.insert(tx, chunks)
  for (const { activityId, runId, endOffset } of chunks) {
    if (endOffset > LIMITS.logBytes) tx.defer({ ...TRIM_LOG, values: [activityId, runId, endOffset - LIMITS.logBytes] })
  }
}
