import type { JsonObject } from '../../model/json.js'
import { exportedCatalog } from '../apply/exported-catalog.js'
import { toYaml } from '../apply/to-yaml.js'
import { connect } from '../connect.js'
import type { ActivityOptions } from '../find-activity.js'
import { DefinitionsDocument } from '../generated/operations.js'
import { readPages } from '../pages.js'
import { counted, note, printResult } from '../terminal.js'

/** A set that all of them belong to is written once, at the top. */
function fileOf(catalog: Record<string, unknown[] | undefined>, activities: JsonObject[]): object {
  const lists = Object.fromEntries(Object.entries(catalog).filter(([, list]) => list?.length))
  const set = activities[0]?.set
  if (set === undefined || activities.some((each) => each.set !== set)) return { ...lists, activities }
  return { set, ...lists, activities: activities.map(({ set, ...rest }) => rest) }
}

export async function exportAll(options: ActivityOptions & { set?: string }): Promise<void> {
  const client = await connect()
  const filter = { underNodePath: options.node, set: options.set }
  // Printed only once all is read: a file that was cut short would prune the rest.
  const { nodes } = await readPages(
    async ({ after }) => (await client.request(DefinitionsDocument, { filter, after })).scheduledActivities,
  )
  const activities = nodes
    .filter(({ foundByApply }) => foundByApply)
    .map(({ nodePath, key, definition }) => ({ place: `${nodePath} ${key}`, definition }))
    .sort((a, b) => (a.place < b.place ? -1 : 1))
    .map(({ definition }) => definition as JsonObject)
  const schedules = new Map(
    nodes.flatMap((each) => (each.scheduleOf ? [[each.scheduleOf, each.definition as JsonObject]] : [])),
  )
  const catalog = options.set === undefined ? await exportedCatalog(client, schedules, options.node) : {}
  const file = fileOf(catalog, activities)
  printResult(options, file, () => toYaml(file))

  const keyless = nodes.filter(({ key }) => key === null).length
  const others = nodes.length - activities.length - keyless
  const unwritten = keyless - ('workflows' in file ? schedules.size : 0)
  if (unwritten > 0)
    note(`Left out: ${counted(unwritten, 'activity', 'activities')} with no key, by which apply could find one again.`)
  if (others > 0)
    note(`Left out: ${counted(others, 'activity', 'activities')} of members, which an admin's apply does not reach.`)
}
