// The nodes, calendars, endpoints and workflows of an apply, in the transaction that has its activities.
import { isDeepStrictEqual } from 'node:util'
import type { Caller } from '../../access/caller.js'
import { compilationOf } from '../../catalog/calendars.js'
import { readCode } from '../../catalog/code.js'
import { latestWorkflow } from '../../catalog/workflows.js'
import { Calendar, Endpoint, Workflow } from '../../db/entities/config.js'
import { flush, type UnitOfWork } from '../../engine/index.js'
import type { AppliedChangeKind, CatalogList } from '../../model/enums.js'
import type { Optional } from '../../model/inputs.js'
import { LIMITS } from '../../model/limits.js'
import { readNodePath } from '../../model/node-path.js'
import { forbidden, invalid, within, withinAsync } from '../../model/refusal.js'
import { quoted, readList } from '../../model/text.js'
import { saveInlineSchedule } from '../activities/inline-schedule.js'
import type { App } from '../app.js'
import { inTurn } from '../in-turn.js'
import { endpointAsInput, nodeAsInput, workflowAsInput } from './as-input.js'
import { type PublishWorkflowInput, readWorkflow } from './publish-workflow.js'
import { type CalendarFields, readCalendarAhead, reconsiderCalendars, type SaveCalendarInput } from './save-calendar.js'
import { readEndpoint, type SaveEndpointInput } from './save-endpoint.js'
import { readNode, saveNode, type SaveNodeInput } from './save-node.js'

export type CatalogInput = Optional<{
  nodes: SaveNodeInput[]
  calendars: SaveCalendarInput[]
  endpoints: SaveEndpointInput[]
  workflows: PublishWorkflowInput[]
}>

export type CatalogChange = {
  list: CatalogList
  code: string
  kind: AppliedChangeKind
  fields: string[]
  warnings: string[]
}

const LISTS = ['nodes', 'calendars', 'endpoints', 'workflows'] as const

export const hasCatalog = (input: CatalogInput) => LISTS.some((list) => input[list]?.length)

export const changesACalendar = (changes: CatalogChange[]) =>
  changes.some(({ list, kind }) => list === 'CALENDARS' && kind === 'UPDATED')

/** The items of one list, in the order of their codes, which puts a node after those above it. */
function readItems<Name extends string, Item extends Record<Name, string>>(
  items: Item[] | null | undefined,
  list: (typeof LISTS)[number],
  name: Name,
  read: (text: string, field: string[]) => string,
) {
  const seen = new Set<string>()
  const readItem = (item: Item, field: string[]) => {
    const code = read(item[name], [...field, name])
    if (seen.has(code)) throw invalid([...field, name], `${quoted(code)} is in the list twice. Keep one.`)
    seen.add(code)
    return { item, field, code }
  }
  return readList(items ?? [], ['input', list], readItem, LIMITS.appliedEntries).sort((a, b) =>
    a.code < b.code ? -1 : 1,
  )
}

/** The input with which an item replaces what is stored: it resets each field that it lacks, but for the `kept` ones. */
function replacing<Item extends object>(item: Item, stored: object | undefined, ...kept: string[]): Item {
  const given = Object.entries(item).filter(([, value]) => value !== undefined)
  const resets = Object.keys(stored ?? {}).flatMap((field) => (kept.includes(field) ? [] : [[field, null]]))
  return Object.fromEntries([...resets, ...given]) as Item
}

function changeOf<Fields extends object>(
  list: CatalogList,
  code: string,
  stored: NoInfer<Fields> | undefined,
  next: Fields,
): CatalogChange {
  if (!stored) return { list, code, kind: 'CREATED', fields: [], warnings: [] }
  const fields = Object.keys(next).filter(
    (field) => !isDeepStrictEqual(stored[field as keyof Fields], next[field as keyof Fields]),
  )
  return { list, code, kind: fields.length > 0 ? 'UPDATED' : 'UNCHANGED', fields, warnings: [] }
}

/** Does before the transaction what can be done there, since it may take seconds to compile a calendar. */
export async function prepareCatalog(app: App, caller: Caller, input: CatalogInput): Promise<CalendarFields[]> {
  const list = LISTS.find((each) => input[each]?.length)
  if (list && !caller.isAdmin) {
    throw forbidden(
      ['input', list, '0'],
      `Only an admin saves ${list}. Apply with an admin's token, or leave them out.`,
    )
  }
  const calendars = []
  for (const { item, field, code } of readItems(input.calendars, 'calendars', 'code', readCode))
    calendars.push(await readCalendarAhead(app, code, item, undefined, field))
  return calendars
}

async function applyCalendars(uow: UnitOfWork, calendars: CalendarFields[]): Promise<CatalogChange[]> {
  const flat = ({ name, spec }: CalendarFields) => ({ name, ...spec })
  const changes = calendars.map((fields) => {
    const stored = uow.configCache.calendars.get(fields.code)
    const change = changeOf('CALENDARS', fields.code, stored && flat(stored), flat(fields))
    if (change.kind === 'UNCHANGED') return change
    uow.saveConfig(Calendar, fields)
    return { ...change, warnings: compilationOf(fields.spec).now().warnings }
  })
  if (changesACalendar(changes)) await reconsiderCalendars(uow)
  return changes
}

function applyEndpoint(uow: UnitOfWork, code: string, item: SaveEndpointInput): CatalogChange {
  if (item.rotateSecret)
    throw invalid(['rotateSecret'], 'Every apply would make a new secret. Use saveEndpoint for that.')
  const stored = uow.configCache.endpoints.get(code)
  const input = replacing(item, stored && endpointAsInput(stored), 'enabled', 'routingKey')
  const fields = readEndpoint(code, input, stored, uow.now)
  const change = changeOf('ENDPOINTS', code, stored, fields)
  if (change.kind !== 'UNCHANGED') uow.saveConfig(Endpoint, fields)
  return change
}

function applyNode(uow: UnitOfWork, caller: Caller, path: string, item: SaveNodeInput): CatalogChange {
  const stored = uow.configCache.nodes.get(path)
  const fields = readNode(uow, caller, path, replacing(item, stored && nodeAsInput(stored), 'state'))
  const change = changeOf('NODES', path, stored, fields)
  if (change.kind !== 'UNCHANGED') saveNode(uow, fields)
  return change
}

async function applyWorkflow(
  uow: UnitOfWork,
  caller: Caller,
  code: string,
  item: PublishWorkflowInput,
): Promise<CatalogChange> {
  const stored = latestWorkflow(uow.configCache, code)
  const input = replacing(item, stored && workflowAsInput(stored))
  const { version, publishedAt, ...contents } = await inTurn(() => readWorkflow(uow, caller, code, input))
  const change = changeOf('WORKFLOWS', code, stored, contents)
  if (change.kind !== 'UNCHANGED') uow.saveConfig(Workflow, { ...contents, version, publishedAt })
  return change
}

/** Each list may name the entries of those before it. `calendars` come from `prepareCatalog`. */
export async function applyCatalog(
  uow: UnitOfWork,
  caller: Caller,
  input: CatalogInput,
  calendars: CalendarFields[],
): Promise<CatalogChange[]> {
  const changes = await applyCalendars(uow, calendars)
  for (const { item, field, code } of readItems(input.endpoints, 'endpoints', 'code', readCode))
    changes.push(within(field, () => applyEndpoint(uow, code, item)))
  for (const { item, field, code } of readItems(input.nodes, 'nodes', 'path', readNodePath))
    changes.push(within(field, () => applyNode(uow, caller, code, item)))
  for (const { item, field, code } of readItems(input.workflows, 'workflows', 'code', readCode))
    changes.push(await withinAsync(field, () => applyWorkflow(uow, caller, code, item)))
  return changes
}

/** Comes after the activities, since a workflow's own schedule may follow one. It adds to the workflows' `changes`. */
export async function applyOwnSchedules(
  uow: UnitOfWork,
  caller: Caller,
  input: CatalogInput,
  changes: CatalogChange[],
) {
  for (const { item, field, code } of readItems(input.workflows, 'workflows', 'code', readCode)) {
    if (item.schedule === undefined) continue
    const schedule = item.schedule && replacing(item.schedule, { timeZone: null, nodePath: null, input: null })
    const workflow = latestWorkflow(uow.configCache, code)!
    // Its source is looked up in the tables.
    if (schedule?.schedule.after) await flush(uow)
    const isChanged = await withinAsync(field, () => saveInlineSchedule(uow, caller, workflow, schedule))
    const change = changes.find((each) => each.list === 'WORKFLOWS' && each.code === code)!
    if (!isChanged || change.kind === 'CREATED') continue
    change.kind = 'UPDATED'
    change.fields.push('schedule')
  }
}
