// An endpoint's `ratePerMinute`.
import { EndpointRate } from '../../db/entities/accounts.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'
import { ENDPOINT_LIMITER } from './enqueue.js'
import { atMost, less, type Parked, parkedAt, type Room } from './parked-runs.js'

const MINUTE = 60_000

/** Each endpoint takes `ratePerMinute` attempts in any minute. */
export async function enteringEndpoints(
  uow: UnitOfWork,
  codes: string[],
  batch: Room,
): Promise<{ entering: Parked[]; nextAt: number | null }> {
  const { tx, configCache, now } = uow
  const entering: Parked[] = []
  let nextAt = Infinity
  for (const code of codes) {
    const stored = await tx.em.findOne(EndpointRate, { code }, { disableIdentityMap: true })
    const sent = (stored?.sent ?? []).filter(([at]) => Math.abs(at - now) < MINUTE)
    const room =
      (configCache.endpoints.get(code)?.ratePerMinute ?? Infinity) - sent.reduce((sum, [, count]) => sum + count, 0)
    const runs = room > 0 ? await parkedAt(uow, ENDPOINT_LIMITER + code, atMost(less(batch, entering), room)) : []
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
