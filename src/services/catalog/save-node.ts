import type { Caller } from '../../access/caller.js'
import { type GitRemote, readGitRemotes } from '../../catalog/git-remotes.js'
import { readNames, savedField } from '../../catalog/saved-fields.js'
import type { ConfigFields } from '../../db/config-cache.js'
import { ProjectNode } from '../../db/entities/config.js'
import type { UnitOfWork } from '../../engine/index.js'
import type { NodeState } from '../../model/enums.js'
import { readAtLeast } from '../../model/execution.js'
import type { Optional } from '../../model/inputs.js'
import { DEFAULT_NODE_PATH, lineageOf, readNodePath } from '../../model/node-path.js'
import { invalid, within } from '../../model/refusal.js'
import { readName } from '../../model/text.js'
import type { App } from '../app.js'
import { existsAlready, type SaveArgs } from '../create-only.js'
import { mutate } from '../mutate.js'
import { checkAlertTo } from './alert-to.js'
import { nodeAsInput } from './as-input.js'

export type SaveNodeInput = { path: string } & Optional<{
  name: string
  state: NodeState
  maxRunning: number
  maxQueued: number
  groups: string[]
  alertTo: string[]
  gitRemotes: GitRemote[]
}>

function fieldsOf(path: string, input: Partial<SaveNodeInput>, stored?: ProjectNode): ConfigFields<ProjectNode> {
  const [project] = lineageOf(path)
  if (input.gitRemotes?.length && path !== project) {
    throw invalid(['gitRemotes'], `Only a project has git remotes. Save them on ${project}.`)
  }
  const bound = (field: 'maxRunning' | 'maxQueued', least: number) =>
    savedField(input[field], stored?.[field], null, (count) => readAtLeast(count, least, [field])!)
  return {
    path,
    name: savedField(input.name, stored?.name, path.split('/').at(-1)!, (name) => readName(name, ['name'])),
    state: savedField<NodeState, NodeState>(input.state, stored?.state, 'READY', (state) => state),
    maxRunning: bound('maxRunning', 1),
    maxQueued: bound('maxQueued', 0),
    groups: savedField(input.groups, stored?.groups, path === DEFAULT_NODE_PATH ? ['*'] : [], (groups) =>
      readNames(groups, ['groups']),
    ),
    alertTo: savedField(input.alertTo, stored?.alertTo, [], (codes) => readNames(codes, ['alertTo'])),
    gitRemotes: savedField(input.gitRemotes, stored?.gitRemotes, [], (remotes) =>
      readGitRemotes(remotes, stored?.gitRemotes ?? [], ['gitRemotes']),
    ),
  }
}

export function readNode({ configCache }: UnitOfWork, caller: Caller, path: string, input: SaveNodeInput) {
  const fields = fieldsOf(path, input, configCache.nodes.get(path))
  if (input.alertTo) checkAlertTo(configCache, caller, fields.alertTo)
  return fields
}

/** With its missing ancestors. */
export function saveNode(uow: UnitOfWork, fields: ConfigFields<ProjectNode>): ProjectNode {
  for (const ancestor of lineageOf(fields.path).slice(0, -1)) {
    if (!uow.configCache.nodes.has(ancestor)) uow.saveConfig(ProjectNode, fieldsOf(ancestor, {}))
  }
  return uow.saveConfig(ProjectNode, fields)
}

export function saveProjectNode(app: App, caller: Caller, { input, createOnly }: SaveArgs<SaveNodeInput>) {
  const mutation = { operation: 'saveProjectNode', subject: input.path, changesConfig: true }
  return mutate(app, caller, mutation, async (uow, audit) => {
    const { nodes } = uow.configCache
    const path = readNodePath(input.path, ['input', 'path'])
    if (createOnly && nodes.has(path)) throw existsAlready('node', path, 'path')
    audit.subject = path
    const projectNode = saveNode(
      uow,
      within(['input'], () => readNode(uow, caller, path, input)),
    )
    audit.changes = nodeAsInput(projectNode)
    return { projectNode }
  })
}
