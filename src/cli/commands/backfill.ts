import { actOnMany, type ManyOptions } from '../act-on-many.js'
import { connect } from '../connect.js'
import { type ActivityOptions, findActivity, labelOf } from '../find-activity.js'
import { readTimeAt, showTime } from '../times.js'

export async function backfill(
  given: string,
  options: ActivityOptions & ManyOptions & { since: string; until: string },
) {
  const client = await connect()
  const activity = await findActivity(client, given, options)
  const { id, timeZone } = activity
  const read = (time: string) => readTimeAt(client, time, { timeZone, toward: 'past' })
  const [from, to] = [await read(options.since), await read(options.until)]
  const which = ` of ${labelOf(activity)} from ${showTime(from, timeZone)} to ${showTime(to, timeZone)}`
  await actOnMany(options, { one: 'occurrence', which, done: 'backfilled' }, async ({ dryRun }) => {
    const { queued, rejected, message } = await client.backfill(id, { from, to, dryRun })
    return { count: queued, refused: rejected, message }
  })
}
