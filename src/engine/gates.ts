// The duty that lets parked runs in, oldest first, as nodes and endpoints have room.
import { EndpointRate } from '../db/entities/accounts.js'
import type { Run } from '../db/entities/run.js'
import { lowestIdAt } from '../db/ids.js'
import { type Batch, Batches, idsOf } from './batches.js'
import type { Ledger } from './ledger.js'
import type { Step } from './loop.js'
import { constraintsOf } from './node-load.js'
import { readPlaces, savePlaces } from './node-places.js'
import { ENDPOINT_GATE, enqueue, makeReady, NODE_GATE, parkAtNode } from './queueing.js'
import type { Runtime } from './runtime.js'

const BATCH = 1000
const MINUTE = 60_000

type Parked = Pick<Run, 'id' | 'activityId' | 'gate' | 'reason' | 'nodePath' | 'parentId' | 'released'>

/** What is left of a batch. */
type Room = Pick<Batch, 'limit' | 'except'>

const less = ({ limit, except }: Room, taken: Parked[]): Room => ({ limit: limit - taken.length, except })
const atMost = ({ limit, except }: Room, most: number): Room => ({ limit: Math.min(limit, most), except })

const GATES = `with recursive gates(gate) as (
    select min(gate) from run
    union all select (select min(gate) from run where gate > gates.gate) from gates where gate is not null
  ) select gate from gates where gate is not null`

// With `gate = $1` the planner may walk the primary key, through all the runs that have been let in.
const parkedAt = ({ tx }: Ledger, gate: string, { limit, except }: Room, condition = 'true', after = lowestIdAt(0)) =>
  tx.query<Parked>(
    `select id, activity_id as "activityId", gate, reason, node_path as "nodePath", parent_id as "parentId", released
     from run where (gate, id) > ($1, $3) and gate <= $1 and id <> all($4::uuid[]) and ${condition} order by gate, id limit $2`,
    [gate, limit, after, except],
  )

/** How far a server has gone through each node's parked runs since the rules changed: an id, or null for all the way. */
interface Review {
  version: number
  through: Map<string, string | null>
}

const reviews = new WeakMap<Runtime, Review>()

export function openGates(runtime: Runtime): Step {
  const batches = new Batches(runtime, BATCH, 'A waiting run could not be let in')
  return () => letIn(runtime, batches)
}

async function letIn(runtime: Runtime, batches: Batches): Promise<number | null> {
  const gates = (await runtime.db.query<{ gate: string }>(GATES)).map(({ gate }) => gate)
  if (gates.length === 0) return null
  return batches.transact(async (ledger, batch) => {
    // One server at a time, so that what is counted here stays true until the commit.
    await ledger.tx.query("select pg_advisory_xact_lock(hashtext('punctual gates'))")
    const paths = gates.filter((gate) => gate.startsWith(NODE_GATE)).map((gate) => gate.slice(NODE_GATE.length))
    const relabelled = await outdatedAtNodes(ledger, paths, batch)
    const entering = await enteringNodes(ledger, paths, less(batch, relabelled))
    const codes = gates.filter((gate) => gate.startsWith(ENDPOINT_GATE)).map((gate) => gate.slice(ENDPOINT_GATE.length))
    const rated = await enteringEndpoints(ledger, codes, less(less(batch, relabelled), entering))
    const admitted = new Set(entering.map(({ id }) => id))
    const chosen = [...relabelled, ...entering, ...rated.entering]
    batch.pick(idsOf(chosen))
    for (const run of await ledger.lockRuns(chosen)) {
      const { row } = run
      if (row.gate?.startsWith(ENDPOINT_GATE)) makeReady(ledger, run)
      else if (row.gate === null) continue
      else if (admitted.has(row.id) || !parkAtNode(ledger, run)) {
        if (row.parentId === null) row.released = true
        enqueue(ledger, run)
      }
    }
    return chosen.length >= batch.limit ? ledger.now : rated.nextAt
  })
}

/** Parked runs whose reason no longer holds, because their node was paused or resumed. */
async function outdatedAtNodes(ledger: Ledger, paths: string[], batch: Room): Promise<Parked[]> {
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

async function enteringNodes(ledger: Ledger, paths: string[], batch: Room): Promise<Parked[]> {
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

/** Each endpoint takes `ratePerMinute` attempts in any minute. */
async function enteringEndpoints(
  ledger: Ledger,
  codes: string[],
  batch: Room,
): Promise<{ entering: Parked[]; nextAt: number | null }> {
  const { tx, rules, now } = ledger
  const entering: Parked[] = []
  let nextAt = Infinity
  for (const code of codes) {
    const stored = await tx.em.findOne(EndpointRate, { code }, { disableIdentityMap: true })
    const sent = (stored?.sent ?? []).filter(([at]) => Math.abs(at - now) < MINUTE)
    const room =
      (rules.endpoints.get(code)?.ratePerMinute ?? Infinity) - sent.reduce((sum, [, count]) => sum + count, 0)
    const runs = room > 0 ? await parkedAt(ledger, ENDPOINT_GATE + code, atMost(less(batch, entering), room)) : []
    if (runs.length > 0) {
      // Attempts within one second share a pair, dated by the latest, which keeps the list short and errs on the safe side.
      const shared = Math.floor((sent.at(-1)?.[0] ?? 0) / 1000) === Math.floor(now / 1000) ? sent.pop()![1] : 0
      sent.push([now, shared + runs.length])
      await tx.em.upsert(EndpointRate, { code, sent }, { disableIdentityMap: true })
      entering.push(...runs)
    }
    if (runs.length >= room && sent[0]) nextAt = Math.min(nextAt, sent[0][0] + MINUTE)
  }
  return { entering, nextAt: nextAt === Infinity ? null : nextAt }
}
