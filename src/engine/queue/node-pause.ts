import { constraintsOf } from '../admission/node-constraints.js'
import type { Runtime } from '../runtime.js'
import type { Ledger } from '../unit-of-work/unit-of-work.js'
import { NODE_GATE } from './enqueue.js'
import { less, type Parked, parkedAt, type Room } from './parked-runs.js'

/** How far a server has gone through each node's parked runs since the rules changed: an id, or null for all the way. */
interface Review {
  version: number
  through: Map<string, string | null>
}

const reviews = new WeakMap<Runtime, Review>()

/** Parked runs whose reason no longer holds, because their node was paused or resumed. */
export async function outdatedAtNodes(ledger: Ledger, paths: string[], batch: Room): Promise<Parked[]> {
  const { runtime, rules, rulesVersion: version } = ledger
  const last = reviews.get(runtime)
  const through = new Map(last?.version === version ? last.through : [])
  const outdated: Parked[] = []
  for (const path of paths) {
    const after = through.get(path)
    const room = less(batch, outdated)
    if (after === null || room.limit === 0) continue
    const condition = `reason ${constraintsOf(rules, path).paused ? '<>' : '='} 'NODE_PAUSED'`
    const runs = await parkedAt(ledger, NODE_GATE + path, room, condition, after)
    through.set(path, runs[room.limit - 1]?.id ?? null)
    outdated.push(...runs)
  }
  ledger.afterCommit(() => reviews.set(runtime, { version, through }))
  return outdated
}
