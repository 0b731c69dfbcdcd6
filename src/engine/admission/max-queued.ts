import type { ConfigCache } from '../../db/config-cache.js'
import type { Sql } from '../../db/database.js'
import type { ProjectNode } from '../../db/entities/config.js'
import type { Meters } from '../../db/meters.js'
import { countNodeRuns } from './count-node-runs.js'
import { constraintsOf } from './node-constraints.js'

/** Holds one transaction's firings to their nodes' `maxQueued`. Only a run that would have to wait counts. */
export class MaxQueued {
  private readonly loads = new Map<string, { occupying: number; waiting: number }>()

  constructor(
    private readonly configCache: ConfigCache,
    private readonly meters: Meters,
  ) {}

  async load(sql: Sql, nodePaths: Iterable<string>): Promise<void> {
    const paths = new Set<string>()
    for (const nodePath of nodePaths) {
      const { capped, limited } = constraintsOf(this.configCache, nodePath)
      if (capped.length > 0) for (const { path } of [...capped, ...limited]) if (!this.loads.has(path)) paths.add(path)
    }
    if (paths.size === 0) return
    await this.meters.load(
      sql,
      [...paths].map((path) => `queued:${path}`),
    )
    const nodes = [...paths].map((path) => ({
      path,
      maxRunning: this.placesAt(path),
      isCapped: this.configCache.nodes.get(path)?.maxQueued != null,
    }))
    for (const { path, running, parked, queued } of await countNodeRuns(sql, nodes, this.configCache.version)) {
      const free = Math.max(0, (this.placesAt(path) ?? 0) - running)
      this.loads.set(path, { occupying: running + parked, waiting: queued - Math.min(parked, free) })
    }
  }

  /** The node that has no room for one more run at this path. `waits` says that it would wait even with free nodes. */
  full(nodePath: string, waits: boolean): ProjectNode | undefined {
    const { capped } = constraintsOf(this.configCache, nodePath)
    if (capped.length === 0 || !(waits || this.isBusy(nodePath))) return undefined
    return capped.find((node) => this.room(node) <= 0)
  }

  add(nodePath: string, waits: boolean): void {
    const { capped, limited } = constraintsOf(this.configCache, nodePath)
    if (capped.length === 0) return
    const willWait = waits || this.isBusy(nodePath)
    for (const { path } of limited) this.loads.get(path)!.occupying += 1
    for (const node of capped) {
      if (willWait) this.loads.get(node.path)!.waiting += 1
      this.meters.add(`queued:${node.path}`, 1, Math.max(0, this.room(node)))
    }
  }

  /** Null at a node that is paused, or has no `maxRunning`. */
  private placesAt(path: string): number | null {
    return constraintsOf(this.configCache, path).paused ? null : (this.configCache.nodes.get(path)?.maxRunning ?? null)
  }

  private isBusy(nodePath: string): boolean {
    const { paused, limited } = constraintsOf(this.configCache, nodePath)
    return paused !== undefined || limited.some((node) => this.loads.get(node.path)!.occupying >= node.maxRunning!)
  }

  private room(node: ProjectNode): number {
    return node.maxQueued! - this.loads.get(node.path)!.waiting
  }
}
