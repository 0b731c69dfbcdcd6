// The catalog is in memory. Each read catches up first, so that it shows what another server has just saved.
import { admits, type Caller } from '../../access/caller.js'
import { permit } from '../../access/permissions.js'
import { nodeAdmits } from '../../catalog/nodes.js'
import type { ConfigCache } from '../../db/config-cache.js'
import type { Action, Calendar, Endpoint, ProjectNode, Workflow } from '../../db/entities/config.js'
import { withOriginOnly } from '../../targets/http-url.js'
import { redactedTarget } from '../../targets/index.js'
import type { App } from '../app.js'

async function rulesFor(app: App, caller: Caller, field: string): Promise<ConfigCache> {
  permit(caller, field)
  await app.configCache.refresh(app.db)
  return app.configCache
}

const inKeyOrder = <Row>(rows: Map<string, Row>) => [...rows.keys()].sort().map((key) => rows.get(key)!)

const shownWorkflow = (caller: Caller, workflow: Workflow): Workflow =>
  caller.isAdmin
    ? workflow
    : { ...workflow, steps: workflow.steps.map((step) => ({ ...step, target: redactedTarget(step.target) })) }

export async function listNodes(app: App, caller: Caller): Promise<ProjectNode[]> {
  const configCache = await rulesFor(app, caller, 'projectNodes')
  return inKeyOrder(configCache.nodes).filter((node) => nodeAdmits(configCache, caller, node.path))
}

export async function listCalendars(app: App, caller: Caller): Promise<Calendar[]> {
  return inKeyOrder((await rulesFor(app, caller, 'calendars')).calendars)
}

export async function listActions(app: App, caller: Caller): Promise<Action[]> {
  const { actions } = await rulesFor(app, caller, 'actions')
  return inKeyOrder(actions).filter((action) => admits(action.groups, caller))
}

export async function listEndpoints(app: App, caller: Caller): Promise<Endpoint[]> {
  const { endpoints } = await rulesFor(app, caller, 'endpoints')
  return inKeyOrder(endpoints)
    .filter((endpoint) => admits(endpoint.groups, caller))
    .map((endpoint) => (caller.isAdmin ? endpoint : withOriginOnly(endpoint)))
}

/** The latest version of each. */
export async function listWorkflows(app: App, caller: Caller): Promise<Workflow[]> {
  const { workflows } = await rulesFor(app, caller, 'workflows')
  return inKeyOrder(workflows)
    .map((versions) => versions.at(-1)!)
    .filter((workflow) => !workflow.deleted && admits(workflow.groups, caller))
    .map((workflow) => shownWorkflow(caller, workflow))
}

export async function findWorkflow(
  app: App,
  caller: Caller,
  { code, version }: { code: string; version?: number | null },
): Promise<Workflow | null> {
  const versions = (await rulesFor(app, caller, 'workflow')).workflows.get(code.trim())
  if (!versions || !admits(versions.at(-1)!.groups, caller)) return null
  const found = versions[(version ?? versions.length) - 1]
  return found?.deleted === false ? shownWorkflow(caller, found) : null
}
