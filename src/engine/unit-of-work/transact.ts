import { CommitUnknownError, isDatabaseAway } from '../../db/errors.js'
import { untilInstant } from '../alarm.js'
import type { Runtime } from '../runtime.js'
import { flush } from './flush.js'
import { UnitOfWork } from './unit-of-work.js'

export interface TransactOptions {
  /** It calls `saveConfig`. Such transactions run one at a time, on the latest config. */
  changesConfig?: boolean
  /** Do the work now, as of this instant, and commit when it comes. It is not tried again. */
  commitAt?: number
}

const CONFIG_LOCK = "hashtext('punctual config')"
const TRIES_WITHOUT_LOCK = 2

// A unit of work reaches its rows by key. Left to choose, the planner reads whole tables for a batch while they are small,
// and a prepared statement goes on doing so when they have grown.
const BY_INDEX = {
  name: 'by-index',
  text: "select set_config('enable_seqscan', 'off', true), set_config('enable_mergejoin', 'off', true)",
}

/** A commit found that the config had changed, or that others had used up a shared limit. */
export function isVersionConflict(error: unknown): boolean {
  const { constraint, column } = error as { constraint?: string; column?: string }
  return constraint === 'meter_ceiling' || column === 'config_version'
}

/** Runs `work` on a unit of work and commits it. `work` runs again if it decided on config or limits that no longer hold. */
export async function transact<T>(
  runtime: Runtime,
  options: TransactOptions,
  work: (uow: UnitOfWork) => Promise<T> | T,
): Promise<T> {
  const { db, configCache, engine } = runtime
  for (let tries = 0; ; tries++) {
    let uow: UnitOfWork | undefined
    try {
      const { result, position } = await db.transaction(async (tx) => {
        if (uow) engine.abandoned(uow, false)
        uow = undefined
        tx.defer(BY_INDEX)
        // The shared lock keeps a stream of config changes from overtaking one transaction for ever.
        if (options.changesConfig || tries >= TRIES_WITHOUT_LOCK) {
          await tx.query(`select pg_advisory_xact_lock${options.changesConfig ? '' : '_shared'}(${CONFIG_LOCK})`)
          await configCache.refresh(tx)
        }
        uow = new UnitOfWork(runtime, tx, options.commitAt)
        const result = await work(uow)
        return { result, position: await commit(uow) }
      })
      publish(uow!, position)
      return result
    } catch (error) {
      if (!uow) throw error
      engine.abandoned(uow, error instanceof CommitUnknownError)
      if (error instanceof CommitUnknownError || isDatabaseAway(error)) throw error
      // A refusal, too, may come from config that another server has just changed.
      await configCache.refresh(db)
      const stale = isVersionConflict(error) || configCache.version > uow.configVersion
      if (!stale || options.commitAt !== undefined || tries > 100) throw error
    }
  }
}

/** Returns the log's new position, or null if nothing needed the counter. */
async function commit(uow: UnitOfWork): Promise<number | null> {
  const { tx, runtime, savedConfig, written, append } = uow
  const audited = uow.added.audit.length > 0
  await flush(uow)
  for (const row of savedConfig)
    await tx.em.upsert(row.constructor as new () => object, { ...row }, { disableIdentityMap: true })
  if (!audited && append.size + savedConfig.length + written.runs.length + written.activities.length === 0) return null
  const versions = { seen: uow.configVersion, next: uow.configVersion + (savedConfig.length > 0 ? 1 : 0) }
  const meters = uow.meters.statement()
  if (uow.commitAt !== undefined) {
    await tx.flush()
    await runtime.engine.presign(uow, uow.commitAt)
    await untilInstant(
      runtime.clock,
      uow.commitAt,
      Math.max(2 * runtime.settings.lead, uow.commitAt - runtime.clock.now()),
    )
  }
  if (meters) tx.defer(meters)
  return append.commit(tx, versions, { signals: uow.signals, notifications: written.notifications, at: uow.now })
}

function publish(uow: UnitOfWork, position: number | null): void {
  const { configCache, engine, notifier } = uow.runtime
  if (uow.savedConfig.length > 0) configCache.apply(uow.configVersion + 1, uow.savedConfig)
  engine.committed(uow)
  if (position !== null) notifier.committed(position - uow.append.size, position, uow.configVersion)
  for (const action of uow.afterwards) action()
}
