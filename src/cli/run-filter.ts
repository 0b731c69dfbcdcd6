import type { Client, RunStatus } from '../client/index.js'
import { type ActivityOptions, findActivity } from './find-activity.js'
import { readTimeAt, showTime } from './times.js'

export interface RunOptions extends ActivityOptions {
  activity?: string
  status?: RunStatus[]
  since?: string
  until?: string
}

export const CHOOSING_RUNS = ['since', 'until', 'status', 'node', 'activity']

/** The runs that the options choose, and their span of time in words. */
export async function chooseRuns(client: Client, options: RunOptions) {
  const activity = options.activity === undefined ? undefined : await findActivity(client, options.activity, options)
  const timeZone = activity?.timeZone ?? 'UTC'
  const read = async (time?: string) =>
    time === undefined ? time : readTimeAt(client, time, { timeZone, toward: 'past' })
  const [scheduledFrom, scheduledTo] = [await read(options.since), await read(options.until)]
  const bound = (word: string, at?: string) => (at ? ` ${word} ${showTime(at, timeZone)}` : '')
  return {
    activity,
    filter: {
      scheduledActivityId: activity?.id,
      underNodePath: options.node,
      statuses: options.status,
      scheduledFrom,
      scheduledTo,
    },
    which: bound('since', scheduledFrom) + bound('up to', scheduledTo),
  }
}
