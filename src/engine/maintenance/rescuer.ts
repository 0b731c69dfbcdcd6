import { ActiveRun } from '../../db/entities/run.js'
import { IS_AWAKE } from '../../db/run-tables.js'
import type { Dispatcher } from '../dispatch/dispatcher.js'
import type { Step } from '../loop.js'
import { recover } from '../runs/attempts.js'
import type { Runtime } from '../runtime.js'
import { Batches, idsOf } from '../unit-of-work/batches.js'

const BATCH = 2000

/** The service that recovers runs whose holder is gone, and compares this server's runs in memory with those in the database. */
export function rescueRuns(runtime: Runtime, dispatcher: Dispatcher): Step {
  const batches = new Batches(runtime, BATCH, 'A run could not be recovered')
  return () => rescue(runtime, dispatcher, batches)
}

export async function rescue(runtime: Runtime, dispatcher: Dispatcher, batches: Batches): Promise<null> {
  const { db, serverId } = runtime
  const inMemory = dispatcher.claimedIds()
  const rows = await db.em
    .createQueryBuilder(ActiveRun)
    .select(['id', 'activityId', 'serverId', 'fencingToken', 'status'])
    .where({ finishedAt: null, serverId: { $ne: null } })
    .andWhere(IS_AWAKE)
    .andWhere('(server_id = ? or server_id not in (select id from server))', [serverId])
    .execute()
  const inOrder = new Set(
    rows.filter((row) => row.serverId === serverId && row.status !== 'CANCELLING').map(({ id }) => id),
  )
  dispatcher.verify(inMemory.filter((id) => !inOrder.has(id)))
  const isOrphan = (row: Pick<ActiveRun, 'id' | 'serverId'>) => row.serverId !== serverId || !dispatcher.holds(row.id)
  for (let orphans = rows.filter(isOrphan); orphans.length > 0;) {
    orphans = await batches.transact(async (uow, { limit, except, pick }) => {
      const left = orphans.filter(({ id }) => !except.includes(id))
      const batch = left.splice(0, limit)
      pick(idsOf(batch))
      const tokens = new Map(batch.map(({ id, fencingToken }) => [id, fencingToken]))
      for (const run of await uow.lockRuns(batch)) {
        if (run.row.serverId !== null && run.row.fencingToken === tokens.get(run.row.id) && isOrphan(run.row))
          recover(uow, run)
      }
      return left
    })
  }
  return null
}
