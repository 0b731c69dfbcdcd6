import { CommitUnknownError, isDatabaseAway } from '../../db/errors.js'
import { untilInstant } from '../alarm.js'
import type { Runtime } from '../runtime.js'
import { write } from './flush.js'
import { Ledger } from './unit-of-work.js'

export interface TransactOptions {
  /** It calls `saveRule`. Such transactions run one at a time, on the latest rules. */
  changesRules?: boolean
  /** Do the work now, as of this instant, and commit when it comes. It is not tried again. */
  commitAt?: number
}

const RULES_LOCK = "hashtext('punctual rules')"
const TRIES_WITHOUT_LOCK = 2

// A ledger reaches its rows by key. Left to choose, the planner reads whole tables for a batch while they are small,
// and a prepared statement goes on doing so when they have grown.
const BY_INDEX = {
  name: 'by-index',
  text: "select set_config('enable_seqscan', 'off', true), set_config('enable_mergejoin', 'off', true)",
}

/** A commit found that the rules had changed, or that others had used up a shared limit. */
export function wasOvertaken(error: unknown): boolean {
  const { constraint, column } = error as { constraint?: string; column?: string }
  return constraint === 'meter_ceiling' || column === 'rules_version'
}

/** Runs `work` on a ledger and commits it. `work` runs again if it decided on rules or limits that no longer hold. */
export async function transact<T>(
  runtime: Runtime,
  options: TransactOptions,
  work: (ledger: Ledger) => Promise<T> | T,
): Promise<T> {
  const { db, rules, engine } = runtime
  for (let tries = 0; ; tries++) {
    let ledger: Ledger | undefined
    try {
      const { result, position } = await db.transaction(async (tx) => {
        if (ledger) engine.abandoned(ledger, false)
        ledger = undefined
        tx.defer(BY_INDEX)
        // The shared lock keeps a stream of rule changes from overtaking one transaction for ever.
        if (options.changesRules || tries >= TRIES_WITHOUT_LOCK) {
          await tx.query(`select pg_advisory_xact_lock${options.changesRules ? '' : '_shared'}(${RULES_LOCK})`)
          await rules.refresh(tx)
        }
        ledger = new Ledger(runtime, tx, options.commitAt)
        const result = await work(ledger)
        return { result, position: await commit(ledger) }
      })
      publish(ledger!, position)
      return result
    } catch (error) {
      if (!ledger) throw error
      engine.abandoned(ledger, error instanceof CommitUnknownError)
      if (error instanceof CommitUnknownError || isDatabaseAway(error)) throw error
      // A refusal, too, may come from rules that another server has just changed.
      await rules.refresh(db)
      const stale = wasOvertaken(error) || rules.version > ledger.rulesVersion
      if (!stale || options.commitAt !== undefined || tries > 100) throw error
    }
  }
}

/** Returns the log's new position, or null if nothing needed the counter. */
async function commit(ledger: Ledger): Promise<number | null> {
  const { tx, runtime, savedRules, written, append } = ledger
  const audited = ledger.added.audit.length > 0
  await write(ledger)
  for (const row of savedRules)
    await tx.em.upsert(row.constructor as new () => object, { ...row }, { disableIdentityMap: true })
  if (!audited && append.size + savedRules.length + written.runs.length + written.activities.length === 0) return null
  const versions = { seen: ledger.rulesVersion, next: ledger.rulesVersion + (savedRules.length > 0 ? 1 : 0) }
  const meters = ledger.meters.statement()
  if (ledger.commitAt !== undefined) {
    await tx.flush()
    await runtime.engine.rehearse(ledger, ledger.commitAt)
    await untilInstant(runtime.clock, ledger.commitAt, 2 * runtime.settings.lead)
  }
  if (meters) tx.defer(meters)
  return append.commit(tx, versions, { signals: ledger.signals, notifications: written.notifications, at: ledger.now })
}

function publish(ledger: Ledger, position: number | null): void {
  const { rules, engine, pulse } = ledger.runtime
  if (ledger.savedRules.length > 0) rules.apply(ledger.rulesVersion + 1, ledger.savedRules)
  engine.committed(ledger)
  if (position !== null) pulse.committed(position - ledger.append.size, position, ledger.rulesVersion)
  for (const action of ledger.afterwards) action()
}
