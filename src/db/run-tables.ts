// A run is in one of two tables, and a statement that may meet either reads both, in one snapshot.
//
// On Citus the history is distributed, and no snapshot spans nodes. There a run that ends stays among the active ones
// until the archiver has copied it, in a numbered batch. The commit that then removes it raises `archived_through`, and
// readers take no later batch, so they still see each run once.
import pg from 'pg'
import type { ConfigCache } from './config-cache.js'
import type { Bind } from './select.js'

/** The columns of a list of rows that a statement is run for: each one's SQL type, and its values. */
type Owners<Name extends string> = Record<Name, readonly [type: string, values: readonly (string | number | null)[]]>

export interface RunTable {
  /** For `from`, with an alias behind it. */
  from: string
  /** Citus refuses to correlate it with rows that it does not hold. */
  isDistributed: boolean
}

/** So that one statement serves both tables. */
const AS_IF_ACTIVE = 'select *, null::timestamptz as ready_at, null::text as worker from run_history'
const IS_ARCHIVED = 'coalesce(archived_in, 0) <= (select archived_through from archive_head)'

/** The predicate of `active_run_awake`. With `is true`, no other condition implies it, so no other statement is planned on that index. */
export const IS_AWAKE = "(server_id is not null or status = 'QUEUED' or ready_at is not null) is true"

export const ACTIVE: RunTable = { from: 'active_run', isDistributed: false }
const HISTORY: RunTable = { from: `(${AS_IF_ACTIVE})`, isDistributed: false }
const DISTRIBUTED_HISTORY: RunTable = { from: `(${AS_IF_ACTIVE} where ${IS_ARCHIVED})`, isDistributed: true }

type Layout = Pick<ConfigCache, 'isDistributed'>

export const historyOf = ({ isDistributed }: Layout) => (isDistributed ? DISTRIBUTED_HISTORY : HISTORY)

/** A subquery with the rows of the statement from both tables. Its conditions and its limit must be inside it. */
export const inBoth = (layout: Layout, statement: (table: RunTable) => string) =>
  `((${statement(ACTIVE)}) union all (${statement(historyOf(layout))}))`

// Not parameters, since a statement need not name every column, and PostgreSQL refuses one that is unused.
const literalOf = (value: string | number | null) => (value === null ? 'null' : pg.escapeLiteral(String(value)))

/** The statement's rows for each of the owners, with `place` for the owner's index. */
export function forEachOwner<Name extends string>(
  { isDistributed }: Layout,
  bind: Bind,
  owners: Owners<Name>,
  statement: (owner: Record<Name, string>) => string,
): string {
  const names = Object.keys(owners) as Name[]
  const ownerOf = (sql: (name: Name) => string) =>
    Object.fromEntries(names.map((name) => [name, sql(name)])) as Record<Name, string>
  if (isDistributed) {
    const each = owners[names[0]!][1].map((_, place) => {
      const owner = ownerOf((name) => `${literalOf(owners[name][1][place]!)}::${owners[name][0]}`)
      return `select ${place} as place, own.* from (${statement(owner)}) own`
    })
    return each.join(' union all ')
  }
  const lists = names.map((name) => `${bind(owners[name][1])}::${owners[name][0]}[]`)
  return `select owner.place::int - 1 as place, own.*
    from unnest(${lists.join(', ')}) with ordinality owner(${names.map((name) => `"${name}"`).join(', ')}, place),
    lateral (${statement(ownerOf((name) => `owner."${name}"`))}) own`
}
