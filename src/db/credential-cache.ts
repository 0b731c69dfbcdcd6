import { EventEmitter } from 'node:events'
import { LRUCache } from 'lru-cache'
import { roughSize } from '../model/rough-size.js'
import type { Table } from './bulk/table.js'
import { tables } from './bulk/tables.js'
import type { ConfigCache } from './config-cache.js'
import type { Database } from './database.js'
import type { Sql, Statement } from './sql.js'

/** Of each kind of row. */
export const MOST_CACHED = { rows: 20_000, bytes: 16 * 1024 * 1024 }

/** Each rises when a stored row is changed, and neither when one is added. Agents count as users. */
export interface CredentialVersions {
  usersVersion: number
  tokensVersion: number
}

export interface CredentialHead extends CredentialVersions {
  hasAgents: boolean
}

/** A `CredentialHead`, from `log_head`. */
export const CREDENTIAL_HEAD = `users_version as "usersVersion", tokens_version as "tokensVersion",
  (select id from agent order by id limit 1) is not null as "hasAgents"`

/** The rows of one table that were last used. It never remembers that a row is missing, so a new one needs no word. */
export class CachedRows<Row extends object> {
  private readonly rows = new LRUCache<string, Row>({
    max: MOST_CACHED.rows,
    maxSize: MOST_CACHED.bytes,
    sizeCalculation: (row) => roughSize(row),
  })
  private readonly finding = new Map<string, Promise<Row | undefined>>()
  private clears = 0

  private readonly key: keyof Row
  private readonly select: Statement

  constructor(table: Table<Row>) {
    const { property, name, type } = table.columns.find(({ primary }) => primary)!
    this.key = property
    this.select = {
      name: `load-${table.name}`,
      text: `select found.* from unnest($1::${type}[]) wanted, lateral (select ${table.select('t')} from ${table.name} t where t.${name} = wanted offset 0) found`,
    }
  }

  get size(): number {
    return this.rows.size
  }

  cached(key: string): Row | undefined {
    return this.rows.get(key)
  }

  /** Those that exist, by key. With `keep: false`, what it reads is not cached. */
  async load(sql: Sql, keys: Iterable<string>, { keep = true } = {}): Promise<Map<string, Row>> {
    const found = new Map<string, Row>()
    const missing = new Set<string>()
    for (const key of keys) {
      const row = this.cached(key)
      if (row) found.set(key, row)
      else missing.add(key)
    }
    if (missing.size === 0) return found
    const { clears } = this
    for (const row of await sql.query<Row>(this.select, [[...missing]])) {
      const key = row[this.key] as string
      found.set(key, row)
      // A change that came during the read may be missing from it.
      if (keep && clears === this.clears) this.rows.set(key, row)
    }
    return found
  }

  /** Those who ask for one row together share one read. */
  async find(db: Database, key: string): Promise<Row | undefined> {
    const known = this.cached(key) ?? this.finding.get(key)
    if (known) return known
    const finding = this.load(db, [key]).then((found) => found.get(key))
    this.finding.set(key, finding)
    return finding.finally(() => this.finding.delete(key))
  }

  clear(): void {
    this.clears += 1
    this.rows.clear()
    this.finding.clear()
  }
}

/** This server's copy of the users, agents and tokens in use. A commit checks that `usersVersion` is still the database's. */
export class CredentialCache extends EventEmitter<{ changed: [] }> implements CredentialHead {
  usersVersion = 0
  tokensVersion = 0
  /** Whether any user has been seen to have one. */
  hasAgents = false
  /** How often it has been `changed`. */
  changes = 0
  readonly users = new CachedRows(tables.user)
  /** With the deleted ones, for as long as history names them. */
  readonly agents = new CachedRows(tables.agent)
  /** With the revoked ones. */
  readonly tokens = new CachedRows(tables.token)
  /** By the hash of the secret. */
  readonly tokenIds = new LRUCache<string, string>({ max: MOST_CACHED.rows })

  constructor(configCache: ConfigCache) {
    super()
    // A database that has gone back may hold other rows under the same versions.
    configCache.on('epoch', () => {
      this.tokenIds.clear()
      this.forget({ users: true, tokens: true })
    })
  }

  /** Catches up with the database. */
  async refresh(sql: Sql): Promise<void> {
    const [head] = await sql.query<CredentialHead>({
      name: 'credential-head',
      text: `select ${CREDENTIAL_HEAD} from log_head`,
    })
    this.apply(head!)
  }

  /** A lower version counts as a change too: a late reply cannot be told from a database that has gone back. */
  apply({ usersVersion = this.usersVersion, tokensVersion = this.tokensVersion, hasAgents }: Partial<CredentialHead>) {
    const changed = { users: usersVersion !== this.usersVersion, tokens: tokensVersion !== this.tokensVersion }
    Object.assign(this, { usersVersion, tokensVersion })
    if (hasAgents) this.hasAgents = true
    if (changed.users || changed.tokens) this.forget(changed)
  }

  private forget({ users, tokens }: { users: boolean; tokens: boolean }): void {
    if (users) for (const rows of [this.users, this.agents]) rows.clear()
    if (tokens) this.tokens.clear()
    this.changes += 1
    this.emit('changed')
  }
}
