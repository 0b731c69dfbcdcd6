import { advisoryKey } from '../../db/advisory-lock.js'
import { CommitUnknownError, isDatabaseAway } from '../../db/errors.js'
import type { Head } from '../../events/append.js'
import { RecountNeeded } from '../admission/day-counts.js'
import { untilInstant } from '../alarm.js'
import type { Runtime } from '../runtime.js'
import { flush } from './flush.js'
import { UnitOfWork } from './unit-of-work.js'

export interface TransactOptions {
  /** It calls `saveConfig`, or writes credentials. Such transactions run one at a time, on the latest config. */
  changesConfig?: boolean
  /** Do the work now, as of this instant, and commit when it comes. It is not tried again. */
  commitAt?: number
}

const CONFIG_LOCK = advisoryKey("'config'")
const TRIES_WITHOUT_LOCK = 2

// A unit of work reaches its rows by key. Left to choose, the planner reads whole tables for a batch while they are small,
// and a prepared statement goes on doing so when they have grown.
const BY_INDEX = {
  name: 'by-index',
  text: "select set_config('enable_seqscan', 'off', true), set_config('enable_mergejoin', 'off', true)",
}

/** A commit found that the config or a user had changed, or that others had used up a shared limit, or may have. */
export function isVersionConflict(error: unknown): boolean {
  const { constraint, column } = error as { constraint?: string; column?: string }
  return error instanceof RecountNeeded || constraint === 'meter_ceiling' || column === 'config_version'
}

/** Runs `work` on a unit of work and commits it. `work` runs again if it decided on config or limits that no longer hold. */
export async function transact<T>(
  runtime: Runtime,
  options: TransactOptions,
  work: (uow: UnitOfWork) => Promise<T> | T,
): Promise<T> {
  const { db, configCache, credentialCache, engine } = runtime
  for (let tries = 0; ; tries++) {
    let uow: UnitOfWork | undefined
    try {
      const { result, head } = await db.transaction(async (tx) => {
        if (uow) engine.abandoned(uow, false)
        uow = undefined
        tx.defer(BY_INDEX)
        // The shared lock keeps a stream of config changes from overtaking one transaction for ever.
        if (options.changesConfig || tries >= TRIES_WITHOUT_LOCK) {
          tx.defer({
            text: `select pg_advisory_xact_lock${options.changesConfig ? '' : '_shared'}(${CONFIG_LOCK})`,
            values: [],
          })
          await configCache.refresh(tx)
          await credentialCache.refresh(tx)
        }
        uow = new UnitOfWork(runtime, tx, options.commitAt)
        uow.quotas.isExact = tries > 0
        const result = await work(uow)
        return { result, head: await commit(uow) }
      })
      publish(uow!, head)
      return result
    } catch (error) {
      if (!uow) throw error
      engine.abandoned(uow, error instanceof CommitUnknownError)
      if (error instanceof CommitUnknownError || isDatabaseAway(error)) throw error
      // A refusal, too, may come from config that another server has just changed.
      await configCache.refresh(db)
      await credentialCache.refresh(db)
      const stale =
        isVersionConflict(error) ||
        configCache.version > uow.configVersion ||
        credentialCache.usersVersion !== uow.credentials.usersVersion
      if (!stale || options.commitAt !== undefined || tries > 100) throw error
    }
  }
}

/** Returns the log's new head, or null if nothing needed the counter. */
async function commit(uow: UnitOfWork): Promise<Head | null> {
  const { tx, runtime, savedConfig, credentials, written, append } = uow
  const isChecked = uow.added.audit.length > 0 || credentials.hasWritten
  await flush(uow)
  for (const row of savedConfig) await tx.em.upsert(row.constructor as new () => object, { ...row })
  if (!isChecked && append.size + savedConfig.length + written.runs.length + written.states.length === 0) return null
  const versions = {
    seen: uow.configVersion,
    next: uow.configVersion + (savedConfig.length > 0 ? 1 : 0),
    usersSeen: credentials.usersVersion,
    raise: credentials.changed,
  }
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

function publish(uow: UnitOfWork, head: Head | null): void {
  const { configCache, credentialCache, engine, notifier } = uow.runtime
  if (uow.savedConfig.length > 0) configCache.apply(uow.configVersion + 1, uow.savedConfig)
  if (uow.credentials.changed.users) credentialCache.apply({ usersVersion: head!.usersVersion })
  if (uow.credentials.changed.tokens) credentialCache.apply({ tokensVersion: head!.tokensVersion })
  engine.committed(uow)
  if (head) notifier.committed(head.position - uow.append.size, head.position, uow.configVersion)
  for (const action of uow.afterwards) action()
}
