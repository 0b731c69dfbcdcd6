import type { Sql } from '../db/database.js'
import type { Json } from '../model/json.js'
import { headsOf, shapeOf, STEM_LENGTH, valuesKeyOf } from './event-keys.js'
import type { Matchable } from './event-reach.js'

export type Match = { index: number; id: string }

interface Found {
  /** Each shape under the heads, with one trigger's document that has it. */
  stems: { head: string; stem: string; sample: Json }[] | null
  matches: Match[] | null
}

/** For `from`: rows with an `id`, an `owner`, an `event_match` and an indexed `event_key`. */
const ACTIVITIES = '(select * from activity where deleted_at is null)'

// '~' sorts after every character of a key.
const firstAfter = (table: string, start: string) => `lateral (
  select left(event_key, ${STEM_LENGTH}) as stem, event_match as sample from ${table} t
  where event_key > ${start} and event_key < head || '~' order by event_key limit 1
) next`

const findIn = (table: string) => `with recursive stems as (
    select head, next.* from unnest($1::text[]) head, ${firstAfter(table, 'head')}
    union all select head, next.* from stems, ${firstAfter(table, "stems.stem || '~'")}
  )
  select (select json_agg(stems) from stems) as stems, (
    select json_agg(json_build_object('index', e.index, 'id', a.id) order by e.index, a.id)
    from jsonb_to_recordset($2::jsonb) e(index int, keys text[], owner text), lateral (
      select id from ${table} t where event_key = any(e.keys) and (e.owner is null or owner = e.owner) offset 0
    ) a
  ) as matches`

/** The rows under each event's keys, which it may match: `isFiredBy` has the last word. `index` is its place in the list. */
export async function findTriggers(sql: Sql, events: Matchable[], table = ACTIVITIES): Promise<Match[]> {
  const heads = events.map((event) => headsOf(event, event.payload))
  const shapes = new Map<string, Map<string, string[][]>>()
  // Matches count only from a statement that met no new shape, so that an edit in between hides no trigger.
  for (;;) {
    const asked = events.flatMap(({ payload, reachesAll, publisher }, index) => {
      const keys = heads[index]!.flatMap((head) => [...(shapes.get(head) ?? [])]).flatMap(([stem, shape]) => {
        const values = valuesKeyOf(shape, payload)
        return values === null ? [] : stem + values
      })
      return keys.length === 0 ? [] : { index, keys, owner: reachesAll ? null : publisher }
    })
    const [found] = await sql.query<Found>(findIn(table), [[...new Set(heads.flat())], JSON.stringify(asked)])
    const unknown = found!.stems?.filter(({ head, stem }) => !shapes.get(head)?.has(stem)) ?? []
    if (unknown.length === 0) return found!.matches ?? []
    for (const { head, stem, sample } of unknown)
      shapes.set(head, (shapes.get(head) ?? new Map()).set(stem, shapeOf(sample)))
  }
}
