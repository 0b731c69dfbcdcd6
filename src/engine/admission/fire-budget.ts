import { selectList } from '../../db/entities/column.js'
import { limitOf, type QuotaSource, walletOf } from '../../access/envelopes.js'
import { fromMillis } from '../../db/bulk/table.js'
import type { Sql } from '../../db/database.js'
import { Reservation } from '../../db/entities/accounts.js'
import type { Meters } from '../../db/meters.js'
import { type Definition, ownerOf } from '../../model/definition.js'
import type { QuotaKind } from '../../model/enums.js'
import { countsAsNotifying, countsForAgent } from '../../targets/index.js'
import { DAY } from '../../time/civil.js'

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

function envelopesOf({ username, agentId, conversationId, notifies }: Fire): DailyEnvelope[] {
  const envelopes: DailyEnvelope[] = [{ key: `all ${username}`, kind: 'DAILY_FIRES', agentId: null }]
  if (notifies) envelopes.push({ key: `notify ${username}`, kind: 'DAILY_NOTIFY_FIRES', agentId: null })
  if (agentId) envelopes.push({ key: `agent ${agentId}`, kind: 'DAILY_FIRES', agentId })
  if (agentId && conversationId) {
    envelopes.push({ key: `conversation ${agentId} ${conversationId}`, kind: 'DAILY_CONVERSATION_FIRES', agentId })
  }
  return envelopes
}

/** The daily envelopes and the wallets that one transaction draws on. */
export class FireBudget {
  readonly reservations: Reservation[] = []
  private readonly used = new Map<string, number>()

  constructor(
    private readonly source: QuotaSource,
    private readonly meters: Meters,
  ) {}

  /** Loads the owners too. */
  async load(sql: Sql, definitions: Definition[], now: number): Promise<void> {
    await this.source.credentials.loadOwners(definitions)
    const owners = new Set(definitions.filter((definition) => this.counts(definition)).map(ownerOf))
    const usernames = [...owners].filter((username) => !this.meters.has(`fires:${username}`))
    if (usernames.length === 0) return
    await this.meters.load(
      sql,
      usernames.map((username) => `fires:${username}`),
    )
    const groups = await sql.query<Fire & { count: number }>(
      `select ${FIRE}, count(*)
       from reservation where username = any($1::text[]) and at > ${fromMillis('$2')} group by 1, 2, 3, 4`,
      [usernames, now - DAY],
    )
    for (const group of groups) for (const { key } of envelopesOf(group)) this.use(key, group.count)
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
      const whose = envelope.agentId ? `an agent of ${fire.username}` : fire.username
      const limit = limitOf(this.source, fire.username, envelope.agentId, envelope.kind)
      return `The ${envelope.kind} quota of ${whose} is used up: ${this.used.get(envelope.key) ?? 0} of ${limit} in the last 24 hours. Fire less often, or ask an admin to raise it.`
    }
    return null
  }

  reserve(definition: Definition, runId: string, at: number): void {
    if (!this.counts(definition)) return
    const fire = fireOf(definition)
    const envelopes = envelopesOf(fire)
    for (const { key } of envelopes) this.use(key, 1)
    this.meters.add(`fires:${fire.username}`, 1, Math.min(...envelopes.map((envelope) => this.room(fire, envelope))))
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

  private room({ username }: Fire, { key, kind, agentId }: DailyEnvelope): number {
    return (limitOf(this.source, username, agentId, kind) ?? Infinity) - (this.used.get(key) ?? 0)
  }

  private use(key: string, count: number): void {
    this.used.set(key, (this.used.get(key) ?? 0) + count)
  }
}
