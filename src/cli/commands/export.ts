import { toYaml } from '../apply/to-yaml.js'
import { connect } from '../connect.js'
import type { ActivityOptions } from '../find-activity.js'
import { DefinitionsDocument } from '../generated/operations.js'
import { readPages } from '../pages.js'
import { counted, note, printResult } from '../terminal.js'

export async function exportActivities(options: ActivityOptions): Promise<void> {
  const client = await connect()
  // Printed only once all is read: a file that was cut short would prune the rest.
  const { nodes } = await readPages(
    async ({ after }) =>
      (await client.request(DefinitionsDocument, { underNodePath: options.node, after })).scheduledActivities,
  )
  const activities = nodes
    .filter(({ foundByApply }) => foundByApply)
    .map(({ nodePath, key, definition }) => ({ place: `${nodePath} ${key}`, definition }))
    .sort((a, b) => (a.place < b.place ? -1 : 1))
    .map(({ definition }) => definition)
  printResult(options, { activities }, () => toYaml(activities))
  const keyless = nodes.filter(({ key }) => key === null).length
  const others = nodes.length - activities.length - keyless
  if (keyless > 0)
    note(`Left out: ${counted(keyless, 'activity', 'activities')} with no key, by which apply could find one again.`)
  if (others > 0)
    note(`Left out: ${counted(others, 'activity', 'activities')} of members, which an admin's apply does not reach.`)
}
