import type { Sql } from '../../db/database.js'
import type { Json } from '../../model/json.js'
import { type EventFacts, eventKeysOf } from '../event-keys.js'

export interface Matchable extends EventFacts {
  payload: Json
  publisher: string
  reachesAll: boolean
}

/** The undeleted activities that each event reaches and matches. `index` is the event's place in the list. */
export function matchTriggers(sql: Sql, events: Matchable[]) {
  const rows = events.map((event, index) => ({
    index,
    keys: eventKeysOf(event, event.payload),
    payload: event.payload,
    owner: event.reachesAll ? null : event.publisher,
  }))
  return sql.query<{ index: number; id: string }>(
    `select e.index, a.id from jsonb_to_recordset($1::jsonb) e(index int, keys text[], payload jsonb, owner text)
     cross join lateral (
       select id from activity where event_key = any(e.keys) and deleted_at is null
         and (event_match is null or e.payload @> event_match) and (e.owner is null or owner = e.owner) offset 0
     ) a order by e.index, a.id`,
    [JSON.stringify(rows)],
  )
}
