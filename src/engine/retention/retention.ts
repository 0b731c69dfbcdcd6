// The service that removes old history, in small batches that lock no activity. Every commit needs the log's counter, so
// no statement that changes its row also deletes much.
import { STORAGE_METERS, storageMeterOf } from '../../access/storage-quota.js'
import { Meter, WalletCredit } from '../../db/entities/accounts.js'
import { Offer } from '../../db/entities/alerts.js'
import { selectList } from '../../db/entities/column.js'
import { RunHistory } from '../../db/entities/run.js'
import { isDatabaseAway } from '../../db/errors.js'
import { lowestIdAt } from '../../db/ids.js'
import { SKIP_LOCKED } from '../../db/orm/skip-locked.js'
import { historyOf } from '../../db/run-tables.js'
import { DAY } from '../../time/civil.js'
import type { Runtime } from '../runtime.js'
import { Batches, idsOf } from '../unit-of-work/batches.js'
import { BATCH, fitting, REMOVED_BYTES, type Sized, type Trim } from './batch.js'
import { agedTrimmers } from './remove-aged.js'
import { removeCredentials } from './remove-credentials.js'
import { removeDeleted } from './remove-deleted.js'
import { expiredRuns, raiseHistoryStart, removeRuns } from './remove-runs.js'
import { changedActivities, removeSuperseded } from './remove-superseded.js'
import { trimLog } from './trim-log.js'

const PASS_GAP = 60_000
/** The runs that a pass had to keep are looked at again only this often, since there may be millions. */
const FULL_PASS_GAP = 6 * 3_600_000
/** No index serves the search for what is over among tokens, agents and credits. */
const ACCOUNTS_GAP = 3_600_000

export class Retention {
  /** The oldest id that the walk over runs has yet to look at. */
  private from = lowestIdAt(0)
  private fullPassAt = 0
  /** The same two for the walk over activities. */
  private fromActivity = lowestIdAt(0)
  private activityPassAt = 0
  private accountsPassAt = 0
  private nextPassAt = 0
  private readonly runBatches: Batches
  /** Activities come after their runs and confirmations, which point to them, and only agents come later. */
  private readonly stages: Trim[][]
  /** What the pass that is under way has yet to do. */
  private left: Trim[][] = []
  private passStartedAt = 0

  constructor(private readonly runtime: Runtime) {
    const { keepEvents } = runtime.settings
    this.runBatches = new Batches(runtime, BATCH, 'An old run could not be removed')
    this.stages = [
      [(now) => trimLog(runtime.db, now - keepEvents), (now) => this.trimRuns(now), ...agedTrimmers(runtime)],
      [(now) => this.trimActivities(now)],
      [(now) => this.trimAccounts(now)],
    ]
  }

  async step(): Promise<number> {
    const { clock, settings } = this.runtime
    const now = clock.now()
    const shortest = Math.min(settings.keepEvents, settings.keepRuns, settings.keepAudit)
    const gap = Math.min(PASS_GAP, Math.max(1000, shortest / 10))
    // The clock has gone back.
    if (this.nextPassAt > now + gap) this.nextPassAt = this.fullPassAt = this.activityPassAt = this.accountsPassAt = now
    if (now < this.nextPassAt) return this.nextPassAt
    // A long pass starts over now and then, so that what it has finished does not pile up meanwhile.
    if (this.left.length === 0 || Math.abs(now - this.passStartedAt) >= gap) {
      this.left = [...this.stages]
      this.passStartedAt = now
    }
    for (; this.left.length > 0; this.left.shift()) {
      const unfinished: Trim[] = []
      for (const trim of this.left[0]!) if (await trim(now).catch(this.passOver)) unfinished.push(trim)
      this.left[0] = unfinished
      if (unfinished.length > 0) return (this.nextPassAt = now)
    }
    return (this.nextPassAt = now + gap)
  }

  private readonly passOver = (error: unknown): false => {
    if (isDatabaseAway(error)) throw error
    this.runtime.log.error(
      { err: error },
      'A part of the old history could not be removed, and waits for the next pass',
    )
    return false
  }

  private async trimRuns(now: number): Promise<boolean> {
    const { db, settings, configCache } = this.runtime
    const before = now - settings.keepRuns
    const more = await this.runBatches.run(async ({ limit, except, pick }) => {
      const seen = await db.query<Sized & { activityId: string }>(
        `select ${selectList(RunHistory, 'id', 'activityId')}, coalesce(pg_column_size(given), 0) + coalesce(pg_column_size(output), 0) + coalesce(child_count, 0) * 1024 as bytes
         from ${historyOf(configCache).from} r where id > $1 and id < $2 and parent_id is null and id <> all($4::uuid[]) order by id limit $3`,
        [this.from, lowestIdAt(before), limit, except],
      )
      const ids = idsOf(fitting(seen))
      if (ids.length === 0) return false
      pick(ids)
      const expired = await expiredRuns(db, seen.slice(0, ids.length), before)
      if (expired.length > 0) {
        await raiseHistoryStart(db, before)
        await removeRuns(db, expired, REMOVED_BYTES)
      }
      this.from = ids.at(-1)!
      return ids.length < seen.length || seen.length === limit
    })
    if (more || now < this.fullPassAt) return more
    const again = this.fullPassAt > 0
    this.fullPassAt = now + Math.min(FULL_PASS_GAP, settings.keepRuns)
    if (again) this.from = lowestIdAt(0)
    return again
  }

  private async trimActivities(now: number): Promise<boolean> {
    const { db, settings } = this.runtime
    // Events name activities and revisions too.
    const before = now - Math.max(settings.keepRuns, settings.keepEvents)
    const more = (await removeDeleted(this.runtime, before, BATCH)) === BATCH
    if (now < this.activityPassAt) return more
    const { ids, next } = await changedActivities(db, this.fromActivity, lowestIdAt(before))
    if (ids.length > 0 && (await removeSuperseded(this.runtime, ids, before))) await raiseHistoryStart(db, before)
    this.fromActivity = next ?? lowestIdAt(0)
    if (next === null) this.activityPassAt = now + Math.min(FULL_PASS_GAP, settings.keepRuns)
    return more || next !== null
  }

  private async trimAccounts(now: number): Promise<boolean> {
    const { db, configCache, settings } = this.runtime
    if (now < this.accountsPassAt) return false
    await db.em.nativeDelete(Meter, { key: { $gt: STORAGE_METERS, $lt: storageMeterOf('', now - DAY) } })
    await db.em.nativeDelete(Offer, { seenAt: { $lt: now - DAY - settings.lease } })
    // However short the audit log is, a credit that is retried on the same day must not count twice.
    const old = { at: { $lt: now - Math.max(settings.keepAudit, DAY) } }
    const credits = await db.transaction(async ({ em }) => {
      const found = await em.find(WalletCredit, old, { ...SKIP_LOCKED, limit: BATCH })
      const keys = found.map(({ username, idempotencyKey }) => ({ username, idempotencyKey }))
      return keys.length > 0 ? em.nativeDelete(WalletCredit, { $or: keys }) : 0
    })
    if (Math.max(credits, await removeCredentials(db, now - settings.keepEvents, BATCH)) >= BATCH) return true
    await configCache.forgetRemoved(db)
    this.accountsPassAt = now + ACCOUNTS_GAP
    return false
  }
}
