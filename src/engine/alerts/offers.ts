// Who offers an action: a live server whose config module has it, or a remote worker that has lately asked for it.
import { createHash } from 'node:crypto'
import { LRUCache } from 'lru-cache'
import { fromMillis } from '../../db/bulk/table.js'
import type { Sql } from '../../db/sql.js'
import { quoted } from '../../model/text.js'
import { queuesOfAction } from '../../targets/index.js'
import type { Runtime } from '../runtime.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'

/** An offer lasts this and a lease: longer than a worker's long poll, and than the gap between its heartbeats. */
const OFFER_LASTS = 60_000
/** So that a busy worker's claims and heartbeats seldom write. */
const WRITE_GAP = 4000

// Neither waits for a lock: whoever holds it is renewing the offer too, and may be a frozen server.
const seen = (condition: string, at: string) =>
  `update offer set seen_at = ${fromMillis(at)} where id in (select id from offer where ${condition} for update skip locked)`
const MAKE = `with renewed as (${seen('id = $1', '$4')})
  insert into offer (id, worker, actions, seen_at) select $1, $2, $3, ${fromMillis('$4')}
  where not exists (select from offer where id = $1) on conflict do nothing`
const RENEW = seen('worker = $1 and actions @> $2', '$3')
const OFFERED = `select json_array_elements_text(actions) as action from server where lease_expires_at > now()
  union select jsonb_array_elements_text(actions) from offer
  where seen_at between ${fromMillis('$1')} and ${fromMillis('$2')}`

const writtenAt = new WeakMap<Runtime, LRUCache<string, number>>()

function writeSeldom(uow: UnitOfWork, key: string, text: string, values: unknown[]): void {
  const { runtime, now } = uow
  const written = writtenAt.get(runtime) ?? new LRUCache<string, number>({ max: 1000 })
  writtenAt.set(runtime, written)
  if (Math.abs(now - (written.get(key) ?? -Infinity)) < WRITE_GAP) return
  // At once, for the others that share this commit or wait behind it.
  written.set(key, now)
  uow.tx.defer({ text, values: [...values, now] })
  uow.afterCommit(() => runtime.engine.offered())
}

/** A worker asks for runs of these actions. */
export function makeOffer(uow: UnitOfWork, worker: string, actions: string[]): void {
  const list = JSON.stringify(actions.toSorted())
  const id = createHash('sha256').update(`${worker} ${list}`).digest('base64url')
  writeSeldom(uow, id, MAKE, [id, worker, list])
}

/** A worker that is too busy to ask for more still offers all that it asked for together with this action. */
export const renewOffer = (uow: UnitOfWork, worker: string, action: string): void =>
  writeSeldom(uow, `${worker} ${action}`, RENEW, [worker, JSON.stringify([action])])

/** The queues that nobody serves, each with its action. */
export async function unofferedQueues(runtime: Runtime, sql: Sql = runtime.db): Promise<Map<string, string>> {
  const { clock, configCache, executor, settings } = runtime
  const elsewhere = new Set([...configCache.actions.keys(), ...configCache.retiredActions.keys()])
  for (const code of executor.actions) elsewhere.delete(code)
  if (elsewhere.size === 0) return new Map()
  const lasts = OFFER_LASTS + settings.lease
  const offered = await sql.query<{ action: string }>(OFFERED, [clock.now() - lasts, clock.now() + lasts])
  for (const { action } of offered) elsewhere.delete(action)
  return new Map([...elsewhere].flatMap((code) => queuesOfAction(code).map((queue) => [queue, code])))
}

export const noWorkerMessage = ({ configCache }: Runtime, action: string): string =>
  configCache.actions.get(action)?.kind === 'REMOTE'
    ? `No worker offers the action ${quoted(action)}. Start one, or change the target.`
    : `No server or worker offers the action ${quoted(action)}. Start a server whose config module has it, or change the target.`
