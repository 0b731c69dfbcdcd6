import { connect } from '../connect.js'
import { labelOf } from '../find-activity.js'
import { RunLinesDocument } from '../generated/operations.js'
import { readPages } from '../pages.js'
import { chooseRuns, type RunOptions } from '../run-filter.js'
import { durationOf, whyOf } from '../run-words.js'
import { printResult, table } from '../terminal.js'
import { showTime } from '../times.js'

export async function runs(given: string | undefined, options: RunOptions & { limit: number }) {
  const client = await connect()
  const { activity, filter } = await chooseRuns(client, { ...options, activity: given })
  const { nodes } = await readPages(
    async (place) => (await client.request(RunLinesDocument, { filter, ...place })).runs,
    options.limit,
  )
  printResult(
    options,
    nodes,
    () =>
      table(nodes, {
        RUN: ({ id }) => id,
        ACTIVITY: (run) => (activity ? null : labelOf(run.activity)),
        SCHEDULED: (run) => showTime(run.scheduledAt, run.activity.timeZone),
        CAUSE: ({ cause }) => cause,
        STATUS: ({ status }) => status,
        ATTEMPTS: ({ attempt }) => (attempt > 1 ? attempt : null),
        TOOK: durationOf,
        WHY: whyOf,
      }) || 'There are no such runs.',
  )
}
