// The filter of activities, in its two forms: for a list, and for the events that keep that list live.
import { allOf, type Bind, underSql } from '../../db/select.js'
import type { Definition } from '../../model/definition.js'
import type { ScheduleKind } from '../../model/enums.js'
import type { Optional } from '../../model/inputs.js'
import { LIMITS } from '../../model/limits.js'
import type { Standing } from '../../model/log-event.js'
import { isUnder, readNodePath } from '../../model/node-path.js'
import { normalKey, readText } from '../../model/text.js'
import { facetsOfTarget } from '../../targets/index.js'
import { readSearch } from '../search.js'

interface Fields {
  action: string
  nodePath: string
  workflowCode: string
  underNodePath: string
  activityType: string
  scheduleKind: ScheduleKind
  enabled: boolean
  key: string
  set: string
  name: string
  ownedBy: string
  createdBy: string
  includeDeleted: boolean
}

export type ActivityFilterInput = Optional<Fields & { search: string }>

/** Only the fields that restrict. */
export type ActivityFilter = Partial<Fields & { search: RegExp; partOfId: string }>

/** No index finds a part of an id, so only what is long enough to be meant as one is looked for there. */
const PART_OF_AN_ID = /^(?=.{8,36}$)[\da-f]*(-[\da-f]{4})*(-[\da-f]*)?$/

export function readActivityFilter(input: ActivityFilterInput | null | undefined): ActivityFilter {
  const filter: ActivityFilter = {
    activityType: input?.activityType ?? undefined,
    scheduleKind: input?.scheduleKind ?? undefined,
    enabled: input?.enabled ?? undefined,
    includeDeleted: input?.includeDeleted ?? undefined,
  }
  for (const name of ['action', 'workflowCode', 'key', 'set', 'name', 'ownedBy', 'createdBy'] as const) {
    if (input?.[name]?.trim()) filter[name] = readText(input[name], ['filter', name], LIMITS.nameLength)
  }
  filter.key &&= normalKey(filter.key)
  filter.set &&= normalKey(filter.set)
  for (const name of ['nodePath', 'underNodePath'] as const) {
    if (input?.[name]?.trim()) filter[name] = readNodePath(input[name], ['filter', name])
  }
  filter.search = readSearch(input?.search, ['filter', 'search'])
  filter.partOfId = PART_OF_AN_ID.exec(input?.search?.trim().toLowerCase() ?? '')?.[0]
  return filter
}

export function matchesFilter(
  filter: ActivityFilter,
  definition: Definition,
  { activityId, standing }: { activityId: string; standing: Standing },
): boolean {
  const { target, name, key, nodePath } = definition
  const { action, workflowCode } = facetsOfTarget(target)
  const is = <Value>(wanted: Value | undefined, value: Value | undefined) => wanted === undefined || wanted === value
  return (
    (filter.includeDeleted === true || standing !== 'deleted') &&
    is(filter.enabled, standing === 'enabled') &&
    is(filter.action, action) &&
    is(filter.workflowCode, workflowCode) &&
    is(filter.activityType, target.type) &&
    is(filter.scheduleKind, definition.schedule.kind) &&
    is(filter.nodePath, nodePath) &&
    is(filter.key, key) &&
    is(filter.set, definition.set) &&
    is(filter.name?.toLowerCase(), (name ?? key ?? '').toLowerCase()) &&
    is(filter.ownedBy, definition.ownedBy) &&
    is(filter.createdBy, definition.createdBy) &&
    (filter.underNodePath === undefined || isUnder(nodePath, filter.underNodePath)) &&
    (filter.search === undefined ||
      filter.search.test(name ?? '') ||
      filter.search.test(key ?? '') ||
      (filter.partOfId !== undefined && activityId.includes(filter.partOfId)))
  )
}

/** As its index has it. */
export const SORTED_NAME = "lower(coalesce(a.name, a.key, ''))"

/** It asks one table only, so that a count has no need of the other. */
function standingSql({ enabled, includeDeleted }: ActivityFilter): string | false {
  if (enabled === undefined) return !includeDeleted && 'a.deleted_at is null'
  return `s.disabled_reason ${enabled ? 'is null' : includeDeleted ? 'is not null' : "<> 'DELETED'"}`
}

/** A condition on `activity a`, and with `enabled` also on `activity_state s`. */
export function filterSql(filter: ActivityFilter, bind: Bind): string {
  const is = (column: string, wanted: string | undefined) => wanted && `a.${column} = ${bind(wanted)}`
  const pattern = filter.search && bind(filter.search.source)
  const orId = filter.partOfId ? ` or strpos(a.id::text, ${bind(filter.partOfId)}) > 0` : ''
  return allOf(
    standingSql(filter),
    is('action', filter.action),
    is('workflow_code', filter.workflowCode),
    is('activity_type', filter.activityType),
    is('schedule_kind', filter.scheduleKind),
    is('node_path', filter.nodePath),
    is('key', filter.key),
    is('set_name', filter.set),
    filter.name && `${SORTED_NAME} = lower(${bind(filter.name)} collate "C")`,
    is('owned_by', filter.ownedBy),
    is('created_by', filter.createdBy),
    filter.underNodePath && underSql('a.node_path', filter.underNodePath, bind),
    pattern && `(a.name ~ ${pattern} or a.key ~ ${pattern}${orId})`,
  )
}
