import { limitOf, type QuotaSource, walletOf } from '../../access/envelopes.js'
import { fromMillis } from '../../db/bulk/table.js'
import type { Sql } from '../../db/database.js'
import { Reservation } from '../../db/entities/accounts.js'
import { selectList } from '../../db/entities/column.js'
import type { Meters } from '../../db/meters.js'
import { type Definition, ownerOf } from '../../model/definition.js'
import type { QuotaKind } from '../../model/enums.js'
import { countsAsNotifying, countsForAgent } from '../../targets/index.js'
import { DAY } from '../../time/civil.js'
import type { Runtime } from '../runtime.js'
import { type DayCount, dayCountsOf, RecountNeeded } from './day-counts.js'

type Fire = Omit<Reservation, 'runId' | 'at'>

const FIRE = selectList(Reservation, 'username', 'agentId', 'conversationId', 'notifies')

interface DailyEnvelope {
  key: string
  kind: QuotaKind
  agentId: string | null
}

const fireOf = (definition: Definition): Fire => ({
  username: ownerOf(definition),
  agentId: countsForAgent(definition) ? definition.agentId! : null,
  conversationId: countsForAgent(definition) ? (definition.conversationId ?? null) : null,
  notifies: countsAsNotifying(definition),
})

const meterOf = (username: string) => `fires:${username}`

function envelopesOf({ username, agentId, conversationId, notifies }: Fire): DailyEnvelope[] {
  const envelopes: DailyEnvelope[] = [{ key: `all ${username}`, kind: 'DAILY_FIRES', agentId: null }]
  if (notifies) envelopes.push({ key: `notify ${username}`, kind: 'DAILY_NOTIFY_FIRES', agentId: null })
  if (agentId) envelopes.push({ key: `agent ${agentId}`, kind: 'DAILY_FIRES', agentId })
  if (agentId && conversationId) {
    envelopes.push({ key: `conversation ${agentId} ${conversationId}`, kind: 'DAILY_CONVERSATION_FIRES', agentId })
  }
  return envelopes
}

function raise(used: Map<string, number>, fire: Fire, count: number): void {
  for (const { key } of envelopesOf(fire)) used.set(key, (used.get(key) ?? 0) + count)
}

/** The daily envelopes and the wallets that one transaction draws on. */
export class FireQuotas {
  readonly reservations: Reservation[] = []
  /** It counts each user's day anew, and so never throws `RecountNeeded`. */
  isExact = false
  /** By envelope, the fires that this transaction has added. */
  private readonly added = new Map<string, number>()
  /** By user. `since` is how many fires may have come after the count, and null if this transaction counted. */
  private readonly days = new Map<string, { count: DayCount; since: number | null }>()

  constructor(
    private readonly source: QuotaSource & { runtime: Runtime },
    private readonly meters: Meters,
  ) {}

  /** Loads the owners too. */
  async load(sql: Sql, definitions: Definition[], now: number): Promise<void> {
    await this.source.credentials.loadOwners(definitions)
    const fires = definitions.filter((each) => this.counts(each) && !this.days.has(ownerOf(each))).map(fireOf)
    if (fires.length === 0) return
    const wanted = new Map<string, number>()
    for (const { username } of fires) wanted.set(username, (wanted.get(username) ?? 0) + 1)
    await this.meters.load(sql, [...wanted.keys()].map(meterOf))
    for (const username of wanted.keys()) {
      const count = this.isExact ? undefined : dayCountsOf(this.source.runtime).get(username)
      const since = this.meters.value(meterOf(username)) - (count?.meter ?? 0)
      // The clock or the database may have gone back.
      if (count && count.at <= now && since >= 0) this.days.set(username, { count, since })
    }
    const fits = (fire: Fire) => this.days.has(fire.username) && this.leastRoom(fire) >= wanted.get(fire.username)!
    const unsure = new Set(fires.filter((fire) => !fits(fire)).map(({ username }) => username))
    if (unsure.size > 0) await this.count(sql, [...unsure], now)
  }

  private async count(sql: Sql, usernames: string[], now: number): Promise<void> {
    const groups = await sql.query<Fire & { count: number }>(
      `select ${FIRE}, count(*)
       from reservation where username = any($1::text[]) and at > ${fromMillis('$2')} group by 1, 2, 3, 4`,
      [usernames, now - DAY],
    )
    for (const username of usernames) {
      const count = { at: now, meter: this.meters.value(meterOf(username)), used: new Map<string, number>() }
      this.days.set(username, { count, since: null })
    }
    for (const group of groups) raise(this.days.get(group.username)!.count.used, group, group.count)
    for (const username of usernames) dayCountsOf(this.source.runtime).set(username, this.days.get(username)!.count)
  }

  async loadWallets(sql: Sql, usernames: string[]): Promise<void> {
    const keys = [...new Set(usernames)]
      .flatMap((username) => Object.values(walletOf(username)))
      .filter((key) => !this.meters.has(key))
    if (keys.length > 0) await this.meters.load(sql, keys)
  }

  /** Why one more firing does not fit, if it does not. */
  shortfall(definition: Definition): string | null {
    if (!this.counts(definition)) return null
    const fire = fireOf(definition)
    for (const envelope of envelopesOf(fire)) {
      if (this.room(fire, envelope) > 0) continue
      if (this.days.get(fire.username)!.since !== null) throw new RecountNeeded()
      const whose = envelope.agentId ? `an agent of ${fire.username}` : fire.username
      const limit = limitOf(this.source, fire.username, envelope.agentId, envelope.kind)
      return `The ${envelope.kind} quota of ${whose} is used up: ${this.used(fire, envelope)} of ${limit} in the last 24 hours. Fire less often, or ask an admin to raise it.`
    }
    return null
  }

  reserve(definition: Definition, runId: string, at: number): void {
    if (!this.counts(definition)) return
    const fire = fireOf(definition)
    raise(this.added, fire, 1)
    this.meters.add(meterOf(fire.username), 1, this.leastRoom(fire))
    this.reservations.push({ ...fire, runId, at })
  }

  balance(username: string): number {
    const { credited, spent } = walletOf(username)
    return this.meters.value(credited) - this.meters.value(spent)
  }

  charge(username: string, price: number): void {
    this.meters.add(walletOf(username).spent, price, this.balance(username) - price)
  }

  refund(username: string, price: number): void {
    this.meters.add(walletOf(username).spent, -price)
  }

  /** An admin with no limit is not counted, which spares a row for each firing. */
  private counts(definition: Definition): boolean {
    const username = ownerOf(definition)
    if (definition.agentId !== undefined || this.source.credentials.user(username)?.role !== 'ADMIN') return true
    if (this.source.configCache.quotas.size === 0) return false
    return (['DAILY_FIRES', 'DAILY_NOTIFY_FIRES'] as const).some(
      (kind) => limitOf(this.source, username, null, kind) !== null,
    )
  }

  private used({ username }: Fire, { key }: DailyEnvelope): number {
    const { count, since } = this.days.get(username)!
    return (count.used.get(key) ?? 0) + (since ?? 0) + (this.added.get(key) ?? 0)
  }

  private room(fire: Fire, envelope: DailyEnvelope): number {
    const limit = limitOf(this.source, fire.username, envelope.agentId, envelope.kind)
    return (limit ?? Infinity) - this.used(fire, envelope)
  }

  private leastRoom(fire: Fire): number {
    return Math.min(...envelopesOf(fire).map((envelope) => this.room(fire, envelope)))
  }
}
