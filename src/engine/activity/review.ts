import { ActivityState } from '../../db/entities/activity.js'
import { settleDue } from '../firing/due-occurrences.js'
import type { Step } from '../loop.js'
import type { Runtime } from '../runtime.js'
import { Batches, idsOf } from '../unit-of-work/batches.js'

const BATCH = 2000
const SOONEST = { fields: ['reviewAt'], orderBy: { reviewAt: 'asc' } } as const

/** The service that ends pauses and event triggers whose time has come. */
export function reviewActivities(runtime: Runtime): Step {
  const batches = new Batches(runtime, BATCH, 'An activity could not be resumed or ended')
  return async () => {
    await batches.transact(async (uow, { limit, except, pick }) => {
      const due = await uow.tx.em.find(
        ActivityState,
        { reviewAt: { $lte: uow.now }, id: { $nin: except } },
        { ...SOONEST, limit },
      )
      pick(idsOf(due))
      await settleDue(uow, await uow.lockActivities(idsOf(due)))
    })
    const [next] = await runtime.db.em.find(
      ActivityState,
      { reviewAt: { $ne: null }, id: { $nin: batches.except } },
      { ...SOONEST, limit: 1 },
    )
    return next?.reviewAt ?? null
  }
}
