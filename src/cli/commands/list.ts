import type { ActivitySummary } from '../../client/index.js'
import { DEFAULT_NODE_PATH } from '../../model/node-path.js'
import { connect } from '../connect.js'
import type { ActivityOptions } from '../find-activity.js'
import { readPages } from '../pages.js'
import { note, printResult, table } from '../terminal.js'
import { showTime } from '../times.js'

function nextOf({ enabled, nextRunAt, disabledReason, disabledUntil, timeZone }: ActivitySummary) {
  if (enabled) return showTime(nextRunAt, timeZone)
  if (disabledUntil) return `paused until ${showTime(disabledUntil, timeZone)}`
  return disabledReason === 'BY_USER' ? 'paused' : `disabled: ${disabledReason}`
}

export async function list(options: ActivityOptions & { search?: string; limit: number }): Promise<void> {
  const client = await connect()
  const filter = { underNodePath: options.node, search: options.search }
  const { nodes, hasMore } = await readPages(
    (place) => client.activities({ filter, orderBy: 'NAME', ...place }),
    options.limit,
  )
  const hasOtherNodes = nodes.some(({ nodePath }) => nodePath !== DEFAULT_NODE_PATH)
  printResult(
    options,
    nodes,
    () =>
      table(nodes, {
        ACTIVITY: ({ key, id }) => key ?? id,
        NAME: ({ name }) => name,
        NODE: ({ nodePath }) => (hasOtherNodes ? nodePath : null),
        SCHEDULE: ({ scheduleDescription }) => scheduleDescription,
        NEXT: nextOf,
        LAST: ({ lastRun }) => lastRun?.status,
      }) ||
      (filter.underNodePath || filter.search
        ? 'No activity matches.'
        : 'There are no activities. "punctual apply FILE" creates some.'),
  )
  if (hasMore) note(`These are the first ${nodes.length}. Raise --limit, or add --search or --node.`)
}
