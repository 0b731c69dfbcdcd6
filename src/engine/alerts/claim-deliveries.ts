// Which deliveries may be sent now. One waits while its activity has an earlier one for the same endpoint.
import { fromMillis } from '../../db/bulk/table.js'
import { SKEW } from '../../db/clock/clock.js'
import { Activity } from '../../db/entities/activity.js'
import { Alert, AlertDelivery } from '../../db/entities/alerts.js'
import { selectList } from '../../db/entities/column.js'
import type { Transaction } from '../../db/sql.js'
import type { Alerted } from './alert-message.js'

export interface Claimant {
  serverId: string
  now: number
  /** The positions of those that it is sending. Any other that bears its id is from a claim whose reply was lost. */
  holds: number[]
}

export type Claimed = Pick<AlertDelivery, 'position' | 'endpoint' | 'type' | 'attempt'> & Alert & Alerted

const NOW = fromMillis('$2')

// One that was tried in the future was tried before the clock was set back.
const IS_CLAIMABLE = `(ready_at is null or ready_at <= ${NOW} or tried_at > ${NOW} + interval '${SKEW} ms')
  and (server_id is null or server_id = $1 or (select id from server where id = server_id) is null)
  and position <> all($3::bigint[])
  and position = (select min(position) from alert_delivery where activity_id = d.activity_id and endpoint = d.endpoint)`

const ENDPOINTS = `with recursive endpoints(code) as (
    select min(endpoint) from alert_delivery
    union all
    select (select min(endpoint) from alert_delivery where endpoint > code) from endpoints where code is not null
  )
  select code, coalesce(
    (select ${NOW} from alert_delivery d where endpoint = code and ${IS_CLAIMABLE} order by position limit 1),
    (select min(ready_at) from alert_delivery where endpoint = code and ready_at > ${NOW})
  ) as "readyAt" from endpoints where code is not null`

const CLAIM = `with claimed as (
    update alert_delivery set server_id = $1, attempt = attempt + 1 where position = any(array(
      select position from alert_delivery d where endpoint = $4 and ${IS_CLAIMABLE} order by position limit $5 for update
    )) returning *
  )
  select ${selectList(AlertDelivery, 'position', 'endpoint', 'type', 'attempt')}, alert.*, activity.* from claimed,
    lateral (
      select ${selectList(Alert, 'id', 'activityId', 'kind', 'runId', 'message', 'openedAt', 'resolvedAt')}
      from alert where id = claimed.alert_id
    ) alert,
    lateral (
      select ${selectList(Activity, 'name', 'key', 'nodePath', 'deletedAt')} from activity where id = claimed.activity_id
    ) activity
  order by position`

// The table is empty until a flood comes, so the planner would judge every row and sort them, to take the first few.
const IN_INDEX_ORDER = {
  name: 'in-index-order',
  text: "select set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true)",
}

const valuesOf = ({ serverId, now, holds }: Claimant) => [serverId, now, holds]

/** Each endpoint that has deliveries, and when the next can be claimed. Null while that depends on others that are being sent. */
export function waitingEndpoints(tx: Transaction, claimant: Claimant) {
  tx.defer(IN_INDEX_ORDER)
  return tx.query<{ code: string; readyAt: number | null }>(ENDPOINTS, valuesOf(claimant))
}

export function claimDeliveries(tx: Transaction, claimant: Claimant, endpoint: string, limit: number) {
  tx.defer(IN_INDEX_ORDER)
  return tx.query<Claimed>(CLAIM, [...valuesOf(claimant), endpoint, limit])
}
