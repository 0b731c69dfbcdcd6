// The tables whose rows simply grow old. Their keys are ids, which tell the time.
import { type ObjectQuery, raw } from '@mikro-orm/core'
import { AuditEntry, Confirmation, Reservation } from '../../db/entities/accounts.js'
import { Alert } from '../../db/entities/alerts.js'
import { StoredCall } from '../../db/entities/calls.js'
import { snakeCase } from '../../db/entities/column.js'
import { Notification, TriggerEvent } from '../../db/entities/messages.js'
import { Approval } from '../../db/entities/waits.js'
import { lowestIdAt } from '../../db/ids.js'
import { SKIP_LOCKED } from '../../db/orm/skip-locked.js'
import { DAY } from '../../time/civil.js'
import type { Runtime } from '../runtime.js'
import { Batches, idsOf } from '../unit-of-work/batches.js'
import { BATCH, fitting, type Sized, type Trim } from './batch.js'
import { withoutRuns } from './oldest-runs.js'

/** A step may yet wait for an event that came since its workflow's run began. */
const NO_WORKFLOW_MAY_WANT_IT = `(t.is_awaited is null or t.received_at < (select coalesce(min(least(fired_at,
  case when trigger_event_id is not null then scheduled_at end)), 'infinity') from active_run where workflow_version is not null))`

interface Aging<Row> {
  keep: number
  key: keyof Row & string
  /** `before` is the instant before which rows go. The table's alias is `t`. */
  condition?: (before: number) => ObjectQuery<Row>
  /** Its column that may be large. */
  document?: keyof Row & string
  /** Picks the rows that nothing needs any more. */
  unused?: (ids: string[]) => Promise<string[]>
}

function trimmerOf<Row extends object>(runtime: Runtime, table: new () => Row, aging: Aging<Row>): Trim {
  const { db } = runtime
  const { keep, key, condition, document, unused } = aging
  const entity: new () => object = table
  const batches = new Batches(runtime, BATCH, `An old row of ${snakeCase(entity.name)} could not be removed`)
  const bytes = document ? `pg_column_size(${snakeCase(document)})` : '0'
  const remove = (ids: string[]) =>
    db.transaction(async ({ em }) => {
      const free = em
        .createQueryBuilder(entity)
        .select(key)
        .where({ [key]: ids })
        .setLockMode(SKIP_LOCKED.lockMode)
      const rows = await free.execute<Record<string, string>[]>()
      await em.nativeDelete(entity, { [key]: rows.map((row) => row[key]) })
    })
  let after = lowestIdAt(0)
  return (now) =>
    batches.run(async ({ limit, except, pick }) => {
      const rows = await db.em
        .createQueryBuilder(entity, 't')
        .select([raw(`${snakeCase(key)} as id`), raw(`${bytes} as bytes`)])
        .where({ [key]: { $gt: after, $lt: lowestIdAt(now - keep), $nin: except }, ...condition?.(now - keep) })
        .orderBy({ [key]: 'asc' })
        .limit(limit)
        .execute<Sized[]>()
      const ids = idsOf(fitting(rows))
      pick(ids)
      if (ids.length > 0) await remove(unused ? await unused(ids) : ids)
      const more = ids.length < rows.length || rows.length === limit
      after = more ? ids.at(-1)! : lowestIdAt(0)
      return more
    })
}

/** Their ids tell no time. */
async function trimRefusedCalls({ db }: Runtime, before: number): Promise<boolean> {
  const old = { refusal: { $ne: null }, madeAt: { $lt: before } }
  const ids = (await db.em.find(StoredCall, old, { fields: ['id'], limit: BATCH })).map(({ id }) => id)
  return ids.length > 0 && (await db.em.nativeDelete(StoredCall, { id: ids, ...old })) === BATCH
}

export function agedTrimmers(runtime: Runtime): Trim[] {
  const { keepRuns, keepAudit } = runtime.settings
  return [
    (now) => trimRefusedCalls(runtime, now - keepAudit),
    trimmerOf(runtime, Notification, { key: 'id', keep: keepRuns, document: 'message' }),
    trimmerOf(runtime, Confirmation, { key: 'id', keep: Math.max(keepRuns, DAY), document: 'input' }),
    trimmerOf(runtime, Approval, {
      key: 'id',
      keep: keepRuns,
      condition: (before) => ({ closedAt: { $lte: before } }),
    }),
    trimmerOf(runtime, Alert, {
      key: 'id',
      keep: keepRuns,
      condition: (before) => ({
        resolvedAt: { $lte: before },
        [raw('not exists (select from alert_delivery where activity_id = t.activity_id and alert_id = t.id)')]: [],
      }),
    }),
    trimmerOf(runtime, AuditEntry, { key: 'id', keep: keepAudit, document: 'changes' }),
    trimmerOf(runtime, Reservation, { key: 'runId', keep: DAY, condition: (before) => ({ at: { $lte: before } }) }),
    trimmerOf(runtime, TriggerEvent, {
      key: 'id',
      keep: keepRuns,
      document: 'payload',
      condition: () => ({
        matched: true,
        [raw('not exists (select from trigger_match where arrival = t.arrival)')]: [],
        [raw(NO_WORKFLOW_MAY_WANT_IT)]: [],
      }),
      unused: (ids) => withoutRuns(runtime, 'trigger_event_id', ids),
    }),
  ]
}
