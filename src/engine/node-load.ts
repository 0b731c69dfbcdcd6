import type { Sql } from '../db/database.js'
import type { ProjectNode } from '../db/entities/rules.js'
import type { Meters } from '../db/meters.js'
import type { Rules } from '../db/rules.js'
import { lineageOf } from '../model/node-path.js'

/** What a node and its ancestors impose on runs. */
export interface Constraints {
  archived?: ProjectNode
  paused?: ProjectNode
  /** Those with a `maxRunning`. */
  limited: ProjectNode[]
  /** Those with a `maxQueued`. */
  capped: ProjectNode[]
}

const cache = new WeakMap<Rules, { version: number; byPath: Map<string, Constraints> }>()

export function constraintsOf(rules: Rules, path: string): Constraints {
  let known = cache.get(rules)
  if (known?.version !== rules.version) cache.set(rules, (known = { version: rules.version, byPath: new Map() }))
  let constraints = known.byPath.get(path)
  if (!constraints) {
    const nodes = lineageOf(path).flatMap((each) => rules.nodes.get(each) ?? [])
    constraints = {
      archived: nodes.find((node) => node.state === 'ARCHIVED'),
      paused: nodes.find((node) => node.state === 'PAUSED'),
      limited: nodes.filter((node) => node.maxRunning !== null),
      capped: nodes.filter((node) => node.maxQueued !== null),
    }
    known.byPath.set(path, constraints)
  }
  return constraints
}

interface NodeCounts {
  path: string
  /** Past the gate, and so counted toward `maxRunning`. */
  running: number
  /** At the gate. */
  gated: number
  /** QUEUED, and held by no server. */
  queued: number
}

/** Counts the active top-level runs at and below each node. */
const countRuns = (sql: Sql, paths: string[]) =>
  sql.query<NodeCounts>(
    `select n.path, count(*) filter (where r.released) as running,
       count(*) filter (where r.gate is not null and r.released is null) as gated,
       count(*) filter (where r.status = 'QUEUED' and r.server_id is null) as queued
     from unnest($1::text[]) n(path) left join run r
       on r.finished_at is null and r.parent_id is null and starts_with(r.node_path || '/', n.path || '/')
     group by n.path`,
    [paths],
  )

/** Holds one transaction's firings to their nodes' `maxQueued`. Only a run that would have to wait counts. */
export class NodeLoad {
  private readonly loads = new Map<string, { occupying: number; waiting: number }>()

  constructor(
    private readonly rules: Rules,
    private readonly meters: Meters,
  ) {}

  async load(sql: Sql, nodePaths: Iterable<string>): Promise<void> {
    const paths = new Set<string>()
    for (const nodePath of nodePaths) {
      const { capped, limited } = constraintsOf(this.rules, nodePath)
      if (capped.length > 0) for (const { path } of [...capped, ...limited]) if (!this.loads.has(path)) paths.add(path)
    }
    if (paths.size === 0) return
    await this.meters.load(
      sql,
      [...paths].map((path) => `queued:${path}`),
    )
    for (const { path, running, gated, queued } of await countRuns(sql, [...paths])) {
      const { paused } = constraintsOf(this.rules, path)
      const free = paused ? 0 : Math.max(0, (this.rules.nodes.get(path)?.maxRunning ?? 0) - running)
      this.loads.set(path, { occupying: running + gated, waiting: queued - Math.min(gated, free) })
    }
  }

  /** The node that has no room for one more run at this path. `waits` says that it would wait even with free nodes. */
  full(nodePath: string, waits: boolean): ProjectNode | undefined {
    const { capped } = constraintsOf(this.rules, nodePath)
    if (capped.length === 0 || !(waits || this.isBusy(nodePath))) return undefined
    return capped.find((node) => this.room(node) <= 0)
  }

  add(nodePath: string, waits: boolean): void {
    const { capped, limited } = constraintsOf(this.rules, nodePath)
    if (capped.length === 0) return
    const willWait = waits || this.isBusy(nodePath)
    for (const { path } of limited) this.loads.get(path)!.occupying += 1
    for (const node of capped) {
      if (willWait) this.loads.get(node.path)!.waiting += 1
      this.meters.add(`queued:${node.path}`, 1, Math.max(0, this.room(node)))
    }
  }

  private isBusy(nodePath: string): boolean {
    const { paused, limited } = constraintsOf(this.rules, nodePath)
    return paused !== undefined || limited.some((node) => this.loads.get(node.path)!.occupying >= node.maxRunning!)
  }

  private room(node: ProjectNode): number {
    return node.maxQueued! - this.loads.get(node.path)!.waiting
  }
}
