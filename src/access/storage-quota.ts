// The DAILY_BYTES quota: what a user's own calls may add to the database in one day, in UTC.
import type { Meters } from '../db/meters.js'
import type { Sql } from '../db/sql.js'
import { Refusal } from '../model/refusal.js'
import { instant, quoted } from '../model/text.js'
import { DAY } from '../time/civil.js'
import { limitOf, type QuotaSource } from './envelopes.js'

/** What a call or a run is taken to store, besides its documents. */
export const ROW_BYTES = 512

/** Whoever has used up the quota must still be able to stop things, so these have a reserve. */
const STOPPING = [
  'deleteScheduledActivity',
  'setEnabled',
  'setEnabledMany',
  'cancelRun',
  'cancelRuns',
  'revokeToken',
  'deleteAgent',
  'setGrant',
]
const RESERVE = 10_000_000

export const STORAGE_METERS = 'stored:'

/** The day comes first, so that past days are one range of keys. */
export const storageMeterOf = (username: string, now: number) =>
  `${STORAGE_METERS}${instant(now).slice(0, 10)}:${username}`

type Drawing = QuotaSource & { meters: Meters; now: number }

/** One user's quota, as one transaction draws on it. Calls that are under way together may all pass its end. */
export class StorageQuota {
  private readonly key: string

  private constructor(
    private readonly meters: Meters,
    private readonly username: string,
    private readonly now: number,
    private readonly limit: number,
  ) {
    this.key = storageMeterOf(username, now)
  }

  /** Null for a user with no limit, who is not counted. */
  static of(source: Drawing, username: string) {
    const limit = limitOf(source, username, null, 'DAILY_BYTES')
    return limit === null ? null : new StorageQuota(source.meters, username, source.now, limit)
  }

  /** One read for all of these users, who are loaded. */
  static async readAhead(source: Drawing, sql: Sql, usernames: string[]): Promise<void> {
    const keys = usernames.flatMap((username) => StorageQuota.of(source, username)?.key ?? [])
    if (keys.length > 0) await source.meters.load(sql, keys)
  }

  async refusalOf(sql: Sql, operation: string): Promise<Refusal | null> {
    if (!this.meters.has(this.key)) await this.meters.load(sql, [this.key])
    const used = this.meters.value(this.key)
    if (used < (STOPPING.includes(operation) ? this.limit + RESERVE : this.limit)) return null
    const renewal = instant(this.now - (this.now % DAY) + DAY)
    return new Refusal(
      'QUOTA_EXCEEDED',
      [],
      `Over the DAILY_BYTES quota of the user ${quoted(this.username)}: its calls have stored ${used} bytes today, and the limit is ${this.limit}. Wait until ${renewal}, or ask an admin to raise it with setQuota.`,
    )
  }

  charge(bytes: number): void {
    this.meters.add(this.key, bytes)
  }
}
