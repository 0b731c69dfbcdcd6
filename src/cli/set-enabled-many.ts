import { actOnMany, type ManyOptions } from './act-on-many.js'
import { connect } from './connect.js'
import type { ActivityOptions } from './find-activity.js'
import { readTimeAt, showTime } from './times.js'

export type EnablingOptions = ActivityOptions & ManyOptions & { search?: string; until?: string; note?: string }

export const CHOOSING_ACTIVITIES = ['node', 'search']

export async function setEnabledMany(enabled: boolean, options: EnablingOptions): Promise<void> {
  const client = await connect()
  const filter = { underNodePath: options.node, search: options.search }
  const until =
    options.until === undefined
      ? undefined
      : await readTimeAt(client, options.until, { timeZone: 'UTC', toward: 'future' })
  const done = enabled ? 'resumed' : `paused${until ? ` until ${showTime(until, 'UTC')}` : ''}`
  await actOnMany(options, { one: 'activity', many: 'activities', done }, (more) =>
    client.setEnabledMany(filter, enabled, { until, note: options.note, ...more }),
  )
}
