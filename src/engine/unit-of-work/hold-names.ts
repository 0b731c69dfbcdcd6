// Keeps a save that names an entry of the catalog apart from that entry's deletion. A save that came first has committed
// before the deletion looks for uses. One that comes later waits, and then finds that the config has changed.
import { codesIn, type EntryType, PLACES } from '../../catalog/names.js'
import { advisoryKey } from '../../db/advisory-lock.js'
import type { Revision } from '../../db/entities/activity.js'
import type { Transaction } from '../../db/sql.js'

const TYPES = Object.keys(PLACES) as EntryType[]

const locking = (name: string, lock: string) => ({
  name,
  text: `select ${lock}(${advisoryKey('entry')}) from unnest($1::text[]) entry`,
})
const HOLD = locking('hold-names', 'pg_advisory_xact_lock_shared')
const RESERVE = locking('reserve-names', 'pg_advisory_xact_lock')

const keysOf = (type: EntryType, codes: Iterable<string>) => [...codes].map((code) => `${type} ${code}`)

export function holdNames(tx: Transaction, revisions: Revision[]): void {
  if (revisions.length === 0) return
  const definitions = revisions.map(({ definition }) => definition)
  const keys = TYPES.flatMap((type) => keysOf(type, codesIn(definitions, type)))
  if (keys.length > 0) tx.defer({ ...HOLD, values: [keys] })
}

/** Waits for the saves that name these entries, and holds up further ones until the transaction ends. */
export const reserveNames = (tx: Transaction, type: EntryType, codes: string[]): void =>
  tx.defer({ ...RESERVE, values: [keysOf(type, codes)] })
