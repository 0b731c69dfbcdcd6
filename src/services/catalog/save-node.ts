import type { Caller } from '../../access/caller.js'
import { type GitRemote, readGitRemotes } from '../../catalog/git-remotes.js'
import { readNames, savedField } from '../../catalog/saved-fields.js'
import { ProjectNode } from '../../db/entities/config.js'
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

function readNode(path: string, input: Partial<SaveNodeInput>, stored?: ProjectNode): Omit<ProjectNode, 'changedIn'> {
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

export function saveProjectNode(app: App, caller: Caller, { input, createOnly }: SaveArgs<SaveNodeInput>) {
  const mutation = { operation: 'saveProjectNode', subject: input.path, changesConfig: true }
  return mutate(app, caller, mutation, async (uow, audit) => {
    const { nodes } = uow.configCache
    const path = readNodePath(input.path, ['input', 'path'])
    if (createOnly && nodes.has(path)) throw existsAlready('node', path, 'path')
    audit.subject = path
    const fields = within(['input'], () => readNode(path, input, nodes.get(path)))
    if (input.alertTo) within(['input'], () => checkAlertTo(uow.configCache, caller, fields.alertTo))
    for (const ancestor of lineageOf(path).slice(0, -1)) {
      if (!nodes.has(ancestor)) uow.saveConfig(ProjectNode, readNode(ancestor, {}))
    }
    const projectNode = uow.saveConfig(ProjectNode, fields)
    audit.changes = nodeAsInput(projectNode)
    return { projectNode }
  })
}
