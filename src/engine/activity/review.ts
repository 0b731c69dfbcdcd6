import { fromMillis } from '../../db/bulk/table.js'
import { settleDue } from '../firing/due-occurrences.js'
import type { Step } from '../loop.js'
import type { Runtime } from '../runtime.js'
import { Batches, idsOf } from '../unit-of-work/batches.js'

const BATCH = 2000

/** The service that ends pauses and event triggers whose time has come. */
export function reviewActivities(runtime: Runtime): Step {
  const batches = new Batches(runtime, BATCH, 'An activity could not be resumed or ended')
  return async () => {
    await batches.transact(async (uow, { limit, except, pick }) => {
      const due = await uow.tx.query<{ id: string }>(
        `select id from activity_state where review_at <= ${fromMillis('$1')} and id <> all($3::uuid[]) order by review_at limit $2`,
        [uow.now, limit, except],
      )
      pick(idsOf(due))
      await settleDue(uow, await uow.lockActivities(idsOf(due)))
    })
    const [next] = await runtime.db.query<{ at: number | null }>(
      'select min(review_at) as at from activity_state where id <> all($1::uuid[])',
      [batches.except],
    )
    return next!.at
  }
}
