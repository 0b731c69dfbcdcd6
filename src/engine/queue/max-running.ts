// A node's `maxRunning`.
import { constraintsOf } from '../admission/node-constraints.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'
import { NODE_LIMITER } from './enqueue.js'
import { readPlaces, savePlaces } from './node-places.js'
import { atMost, type Parked, parkedAt, type Room } from './parked-runs.js'

export async function enteringNodes(uow: UnitOfWork, paths: string[], batch: Room): Promise<Parked[]> {
  const { configCache } = uow
  const open = paths.filter((path) => !constraintsOf(configCache, path).paused)
  const limitsOf = (path: string) => constraintsOf(configCache, path).limited.map((node) => node.path)
  const places = new Map<string, string[]>()
  for (const limit of new Set(open.flatMap(limitsOf))) places.set(limit, await readPlaces(uow, limit))
  const roomUnder = (limit: string) => configCache.nodes.get(limit)!.maxRunning! - places.get(limit)!.length
  const roomAt = (path: string) => Math.min(batch.limit, ...limitsOf(path).map(roomUnder))
  const candidates: Parked[] = []
  for (const path of open)
    if (roomAt(path) > 0) candidates.push(...(await parkedAt(uow, NODE_LIMITER + path, atMost(batch, roomAt(path)))))
  const entered = new Set<string>()
  let left = batch.limit
  const entering = candidates
    .sort((a, b) => (a.id < b.id ? -1 : 1))
    .filter(({ id, nodePath, parentId, released }) => {
      const needsPlace = parentId === null && !released
      if (left === 0 || (needsPlace && roomAt(nodePath) <= 0)) return false
      left -= 1
      for (const limit of needsPlace ? limitsOf(nodePath) : []) {
        places.get(limit)!.push(id)
        entered.add(limit)
      }
      return true
    })
  for (const limit of entered) await savePlaces(uow, limit, places.get(limit)!)
  return entering
}
