// A node's `maxRunning`.
import { constraintsOf } from '../admission/node-constraints.js'
import type { Ledger } from '../unit-of-work/unit-of-work.js'
import { NODE_GATE } from './enqueue.js'
import { readPlaces, savePlaces } from './node-places.js'
import { atMost, type Parked, parkedAt, type Room } from './parked-runs.js'

export async function enteringNodes(ledger: Ledger, paths: string[], batch: Room): Promise<Parked[]> {
  const { rules } = ledger
  const open = paths.filter((path) => !constraintsOf(rules, path).paused)
  const limitsOf = (path: string) => constraintsOf(rules, path).limited.map((node) => node.path)
  const places = new Map<string, string[]>()
  for (const limit of new Set(open.flatMap(limitsOf))) places.set(limit, await readPlaces(ledger, limit))
  const roomUnder = (limit: string) => rules.nodes.get(limit)!.maxRunning! - places.get(limit)!.length
  const roomAt = (path: string) => Math.min(batch.limit, ...limitsOf(path).map(roomUnder))
  const candidates: Parked[] = []
  for (const path of open)
    if (roomAt(path) > 0) candidates.push(...(await parkedAt(ledger, NODE_GATE + path, atMost(batch, roomAt(path)))))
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
  for (const limit of entered) await savePlaces(ledger, limit, places.get(limit)!)
  return entering
}
