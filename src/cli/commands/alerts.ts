import { connect } from '../connect.js'
import { type ActivityOptions, findActivity, labelOf } from '../find-activity.js'
import { readPages } from '../pages.js'
import { note, printResult, table } from '../terminal.js'
import { showTime } from '../times.js'

export async function alerts(given: string | undefined, options: ActivityOptions & { all?: boolean; limit: number }) {
  const client = await connect()
  const activity = given === undefined ? undefined : await findActivity(client, given, options)
  const filter = { scheduledActivityId: activity?.id, underNodePath: options.node, open: options.all ? null : true }
  const { nodes, hasMore } = await readPages((place) => client.alerts({ ...filter, ...place }), options.limit)
  printResult(
    options,
    nodes,
    () =>
      table(nodes, {
        ACTIVITY: (alert) => labelOf(alert.activity),
        KIND: ({ kind }) => kind,
        OPENED: (alert) => showTime(alert.openedAt, alert.activity.timeZone),
        RESOLVED: (alert) => showTime(alert.resolvedAt, alert.activity.timeZone),
        RUN: ({ run }) => run?.id,
        WHY: ({ message }) => message,
      }) || (options.all ? 'There are no alerts.' : 'No alert is open.'),
  )
  if (hasMore) note('There are more. Raise --limit to see them.')
}
