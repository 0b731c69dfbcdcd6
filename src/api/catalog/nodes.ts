import { Args, ArgsType, Ctx, InputType, Int, Mutation, ObjectType, Query, Resolver, Root } from 'type-graphql'
import type { ProjectNode as ProjectNodeRow } from '../../db/entities/config.js'
import { nodeAsInput } from '../../services/catalog/as-input.js'
import { listNodes } from '../../services/catalog/list.js'
import { saveProjectNode } from '../../services/catalog/save-node.js'
import type { Context } from '../context.js'
import { NodeState } from '../enums.js'
import { Nullable, Required } from '../fields.js'
import { Payload } from '../payload.js'
import { SaveArgs } from '../save-args.js'
import { JSONScalar } from '../scalars.js'

@ObjectType({
  description: 'A project, an environment or an asset: /projects/web/environments/dev/assets/api.',
  simpleResolvers: true,
})
export class ProjectNode {
  @Required(() => String, 'Its whole path.')
  path!: string

  @Required(() => String, 'The last part of its path.')
  code(@Root() node: ProjectNodeRow) {
    return node.path.split('/').at(-1)
  }

  @Required(() => String, 'What people call it. Its code by default.')
  name!: string

  @Required(() => NodeState, 'Whether it takes runs.')
  state!: NodeState

  @Nullable(() => Int, 'The most runs that may be under way here and below. Null is unlimited.')
  maxRunning!: number | null

  @Nullable(() => Int, 'The most runs that may wait here and below. Null is unlimited.')
  maxQueued!: number | null

  @Required(() => [String], 'Whose members may schedule here and below; * is everyone.')
  groups!: string[]

  @Required(() => [String], 'Codes of the endpoints that hear of alerts here and below.')
  alertTo!: string[]

  @Required(() => JSONScalar, 'The input that would save it as it is, without its secrets.')
  definition(@Root() node: ProjectNodeRow) {
    return nodeAsInput(node)
  }
}

@InputType({ description: "A repository that a project's changes can name." })
export class GitRemoteInput {
  @Required(() => String, 'What `gitRemote` calls it.')
  name!: string

  @Required(() => String, 'An https, ssh or file URL. Credentials in it are never read back.')
  url!: string
}

@InputType({ description: 'A node. An absent field keeps the stored value, and null resets it to its default.' })
export class SaveProjectNodeInput {
  @Required(() => String, '/projects/CODE, then /environments/CODE and /assets/CODE as needed.')
  path!: string

  @Nullable(() => String, 'Its code by default.')
  name?: string | null

  @Nullable(() => NodeState, 'READY by default.')
  state?: NodeState | null

  @Nullable(() => Int, 'The most runs that may be under way here and below. Further ones wait.')
  maxRunning?: number | null

  @Nullable(() => Int, 'The most runs that may wait here and below. Further ones are rejected.')
  maxQueued?: number | null

  @Nullable(() => [String], 'Whose members may schedule here and below; * is everyone.')
  groups?: string[] | null

  @Nullable(() => [String], 'Codes of the endpoints that hear of alerts here and below.')
  alertTo?: string[] | null

  @Nullable(() => [GitRemoteInput], 'On projects only.')
  gitRemotes?: GitRemoteInput[] | null
}

@ObjectType({ description: 'The answer to `saveProjectNode`.', simpleResolvers: true })
export class ProjectNodePayload extends Payload {
  @Nullable(() => ProjectNode, 'The node as it now is.')
  projectNode!: ProjectNode | null
}

@ArgsType()
class SaveProjectNodeArgs extends SaveArgs {
  @Required(() => SaveProjectNodeInput, 'The node.')
  input!: SaveProjectNodeInput
}

@Resolver()
export class NodeResolver {
  @Query(() => [ProjectNode], { description: 'The nodes that the caller may use.' })
  projectNodes(@Ctx() { app, caller }: Context) {
    return listNodes(app, caller)
  }

  @Mutation(() => ProjectNodePayload, { description: 'Creates or changes a node, and creates its missing ancestors.' })
  saveProjectNode(@Args(() => SaveProjectNodeArgs) args: SaveProjectNodeArgs, @Ctx() { app, caller }: Context) {
    return saveProjectNode(app, caller, args)
  }
}
