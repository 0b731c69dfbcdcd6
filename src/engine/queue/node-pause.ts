import { constraintsOf } from '../admission/node-constraints.js'
import type { Runtime } from '../runtime.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'
import { NODE_LIMITER } from './enqueue.js'
import { less, type Parked, parkedAt, type Room } from './parked-runs.js'

/** How far a server has gone through each node's parked runs since the config changed: an id, or null for all the way. */
interface Review {
  version: number
  through: Map<string, string | null>
}

const reviews = new WeakMap<Runtime, Review>()

/** Parked runs whose reason no longer holds, because their node was paused or resumed. */
export async function outdatedAtNodes(uow: UnitOfWork, paths: string[], batch: Room): Promise<Parked[]> {
  const { runtime, configCache, configVersion: version } = uow
  const last = reviews.get(runtime)
  const through = new Map(last?.version === version ? last.through : [])
  const outdated: Parked[] = []
  for (const path of paths) {
    const after = through.get(path)
    const room = less(batch, outdated)
    if (after === null || room.limit === 0) continue
    const condition = `reason ${constraintsOf(configCache, path).paused ? '<>' : '='} 'NODE_PAUSED'`
    const runs = await parkedAt(uow, NODE_LIMITER + path, room, condition, after)
    through.set(path, runs[room.limit - 1]?.id ?? null)
    outdated.push(...runs)
  }
  uow.afterCommit(() => reviews.set(runtime, { version, through }))
  return outdated
}
