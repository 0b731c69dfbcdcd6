// An endpoint's `ratePerMinute`, which runs and alerts share.
import { rateOf } from '../../catalog/endpoints.js'
import { advisoryKey } from '../../db/advisory-lock.js'
import { EndpointRate } from '../../db/entities/accounts.js'
import type { Sql } from '../../db/sql.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'
import { ENDPOINT_LIMITER } from './enqueue.js'
import { atMost, less, type Parked, parkedAt, type Room } from './parked-runs.js'

/** One server at a time, so that what is counted stays true until the commit. */
export async function lockLimiters(tx: Sql): Promise<void> {
  await tx.query(`select pg_advisory_xact_lock(${advisoryKey("'limiters'")})`)
}

/** Has `take` take as many attempts as the endpoint has room for, and counts them. With no room left, `nextAt` is when there is more. */
export async function withinRate<Attempt>(
  { tx, configCache, now }: Pick<UnitOfWork, 'tx' | 'configCache' | 'now'>,
  code: string,
  take: (room: number) => Promise<Attempt[]>,
): Promise<{ taken: Attempt[]; nextAt: number | null }> {
  const rate = rateOf(configCache.endpoints.get(code))
  if (!rate) return { taken: await take(Infinity), nextAt: null }
  const stored = await tx.em.findOne(EndpointRate, { code }, { disableIdentityMap: true })
  const sent = (stored?.sent ?? []).filter(([at]) => Math.abs(at - now) < rate.period)
  const room = rate.count - sent.reduce((sum, [, count]) => sum + count, 0)
  const taken = room > 0 ? await take(room) : []
  if (taken.length > 0) {
    // Attempts within one second share a pair, dated by the latest, which keeps the list short and errs on the safe side.
    const shared = Math.floor((sent.at(-1)?.[0] ?? 0) / 1000) === Math.floor(now / 1000) ? sent.pop()![1] : 0
    sent.push([now, shared + taken.length])
    await tx.em.upsert(EndpointRate, { code, sent }, { disableIdentityMap: true })
  }
  return { taken, nextAt: taken.length >= room && sent[0] ? sent[0][0] + rate.period : null }
}

export async function enteringEndpoints(
  uow: UnitOfWork,
  codes: string[],
  batch: Room,
): Promise<{ entering: Parked[]; nextAt: number | null }> {
  const entering: Parked[] = []
  let soonest = Infinity
  for (const code of codes) {
    const { taken, nextAt } = await withinRate(uow, code, (room) =>
      parkedAt(uow, ENDPOINT_LIMITER + code, atMost(less(batch, entering), room)),
    )
    entering.push(...taken)
    soonest = Math.min(soonest, nextAt ?? Infinity)
  }
  return { entering, nextAt: soonest === Infinity ? null : soonest }
}
