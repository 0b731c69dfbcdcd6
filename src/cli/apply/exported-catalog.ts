// The nodes, calendars, endpoints and workflows of an export.
import { isDeepStrictEqual } from 'node:util'
import type { Client } from '../../client/index.js'
import { type JsonObject, withoutBlanks } from '../../model/json.js'
import { DEFAULT_NODE_PATH, isUnder, readNodePath } from '../../model/node-path.js'
import { CatalogDocument } from '../generated/operations.js'

/** `state` and `enabled` are among them so that applying the file ends no pause that began later. */
const DEFAULTS: JsonObject = { state: 'READY', enabled: true, timeZone: 'UTC', price: 0, format: 'STANDARD' }
const UNTOUCHED_DEFAULT_NODE = { path: DEFAULT_NODE_PATH, groups: ['*'] }

/** Without the fields that apply gives the same value when they are absent. */
function brief(definition: JsonObject, defaults: JsonObject): JsonObject {
  const all: JsonObject = { ...DEFAULTS, ...defaults }
  const isDefault = ([field, value]: [string, unknown]) => isDeepStrictEqual(value, all[field] ?? [])
  return Object.fromEntries(Object.entries(definition).filter((entry) => !isDefault(entry)))
}

function scheduleOf({ schedule, timeZone, nodePath, target }: JsonObject): JsonObject {
  const { input } = (target as { workflow?: JsonObject }).workflow ?? {}
  return withoutBlanks<JsonObject>({
    ...brief({ schedule: schedule!, timeZone: timeZone!, nodePath: nodePath! }, { nodePath: DEFAULT_NODE_PATH }),
    input,
  })
}

/**
 * Nothing for a caller who could not apply it. With `underNodePath`, only the nodes: the rest is shared by all.
 * `schedules` has the definition of each workflow's own activity, by the workflow's code.
 */
export async function exportedCatalog(client: Client, schedules: Map<string, JsonObject>, underNodePath?: string) {
  const { me, ...lists } = await client.request(CatalogDocument)
  if (me.user.role !== 'ADMIN' || me.agent) return {}
  const definitionsOf = (entries: { definition: unknown }[]) =>
    entries.map(({ definition }) => definition as JsonObject)
  const nodes = lists.projectNodes
    .filter(({ path }) => underNodePath === undefined || isUnder(path, readNodePath(underNodePath, [])))
    .map(({ path, code, definition }) =>
      brief(definition as JsonObject, { name: code, groups: path === DEFAULT_NODE_PATH ? false : [] }),
    )
    .filter((node) => !isDeepStrictEqual(node, UNTOUCHED_DEFAULT_NODE))
  if (underNodePath !== undefined) return { nodes }
  return {
    nodes,
    calendars: definitionsOf(lists.calendars).map((calendar) => brief(calendar, { name: calendar.code! })),
    endpoints: definitionsOf(lists.endpoints).map((endpoint) => brief(endpoint, {})),
    workflows: definitionsOf(lists.workflows).map((workflow) => {
      const own = schedules.get(workflow.code as string)
      return { ...brief(workflow, {}), ...(own && { schedule: scheduleOf(own) }) }
    }),
  }
}
