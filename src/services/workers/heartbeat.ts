import type { Caller } from '../../access/caller.js'
import type { ActiveRun } from '../../db/entities/run.js'
import { isOverdue, LogBuffer, recordLog, recordProgress, renewOffer, STREAM_GAP } from '../../engine/index.js'
import type { Optional } from '../../model/inputs.js'
import { readResult } from '../../model/json.js'
import type { App } from '../app.js'
import { mutateLeased } from './lease.js'

export function heartbeatRun(
  app: App,
  caller: Caller,
  args: { lease: string } & Optional<{ progress: unknown; log: string[] }>,
): Promise<{ run: ActiveRun; deduplicated: boolean }> {
  return mutateLeased(app, caller, { operation: 'heartbeatRun', lease: args.lease }, (uow, run, audit) => {
    const progress = readResult(args.progress, ['progress'])
    const { row } = run
    const { lease } = app.settings
    // Of the beats within one tenth of a second, only the first makes a PROGRESS event.
    const slotOf = (expiry: number) => Math.floor(expiry / STREAM_GAP)
    const isFirst = row.progress === null || slotOf(row.leaseExpiresAt!) !== slotOf(uow.now + lease)
    row.leaseExpiresAt = uow.now + lease
    renewOffer(uow, row.worker!, run.route.action!)
    if (progress !== null && isFirst) recordProgress(uow, run, progress)
    else row.progress = progress ?? row.progress
    if (args.log?.length) {
      const log = new LogBuffer()
      for (const text of args.log) log.add(uow.now, text)
      recordLog(uow, run, log)
    }
    audit.changes = { runId: row.id }
    // That is how a worker is told to stop after a timeout.
    return { run: isOverdue(run, uow.now) ? { ...row, status: 'CANCELLING' } : row, deduplicated: false }
  })
}
