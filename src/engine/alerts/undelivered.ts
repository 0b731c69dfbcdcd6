import { quoted, storable } from '../../model/text.js'
import { subjectOfNotice } from '../../targets/index.js'
import { addNotification } from '../runs/notifications.js'
import type { Host } from '../runtime.js'
import type { OpenRun } from '../unit-of-work/open-run.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'

const HOUR = 3_600_000
/** A receiver that refuses a flood of alerts must not cause a flood of notifications. */
const MOST_AN_HOUR = 10

/** For each server and endpoint, when the admins were told in the last hour. */
const toldAt = new WeakMap<Host, Map<string, number[]>>()

/** An alert's or a notify rule's message will not reach its endpoint: a log line, a metric, and a word to the admins. */
export function tellOfUndelivered(
  uow: UnitOfWork,
  endpoint: string,
  title: string,
  reason: string,
  runId: string | null,
): void {
  const { engine, log } = uow.runtime
  uow.afterCommit(() => {
    log.warn({ endpoint, title, reason, runId }, 'A message could not be delivered to its endpoint')
    engine.undelivered(endpoint)
  })
  const byEndpoint = toldAt.get(engine) ?? new Map<string, number[]>()
  const times = (byEndpoint.get(endpoint) ?? []).filter((at) => Math.abs(uow.now - at) < HOUR)
  if (times.length >= MOST_AN_HOUR) return
  toldAt.set(engine, byEndpoint.set(endpoint, [...times, uow.now]))
  const last = times.length === MOST_AN_HOUR - 1 ? ' Further ones in this hour are only logged.' : ''
  const message = storable(`It said: ${title}. Mend the endpoint, and try it with testEndpoint.${last}\n${reason}`)
  const headline = `A message could not be delivered to the endpoint ${quoted(endpoint)}`
  addNotification(uow, { admins: true }, { title: headline, message }, runId)
}

/** A notify rule's request was rejected, has failed or has timed out. */
export function tellOfLostNotice(uow: UnitOfWork, { row, target }: OpenRun): void {
  const { endpoint, title } = subjectOfNotice(target)
  tellOfUndelivered(uow, endpoint, title, row.message ?? '', row.id)
}
