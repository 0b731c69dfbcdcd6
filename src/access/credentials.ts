import type { FilterQuery } from '@mikro-orm/core'
import type { Table } from '../db/bulk/table.js'
import type { CachedRows, CredentialCache } from '../db/credential-cache.js'
import { Agent, Token, User } from '../db/entities/credentials.js'
import type { Sql, Transaction } from '../db/sql.js'
import { type Definition, ownerOf } from '../model/definition.js'

type Held<Row> = Map<string, Row | undefined>

function heldIn<Row>(held: Held<Row>, key: string): Row | undefined {
  const row = held.get(key)
  if (!row && !held.has(key)) throw new Error(`The credentials of ${key} are not at hand. Load them first.`)
  return row
}

/**
 * The users and agents that one transaction or request goes by. Once loaded they stay at hand, whatever the cache drops,
 * so that rules can ask without waiting. Writes need a transaction with `changesConfig`.
 */
export class Credentials<Db extends Sql = Sql> {
  /** That of the cache when this began. */
  readonly usersVersion: number
  /** Which versions the commit must raise. */
  readonly changed = { users: false, tokens: false }
  /** It has written rows, which nobody else may see before the commit. */
  hasWritten = false
  private readonly users: Held<User> = new Map()
  private readonly agents: Held<Agent> = new Map()

  constructor(
    private readonly cache: CredentialCache,
    private readonly sql: Db,
  ) {
    this.usersVersion = cache.usersVersion
  }

  user(username: string): User | undefined {
    return heldIn(this.users, username)
  }

  agent(id: string): Agent | undefined {
    return heldIn(this.agents, id)
  }

  /** Reads the database only for those that are not cached. */
  async load(usernames: string[], agentIds: string[] = []): Promise<this> {
    await this.hold(this.users, this.cache.users, usernames)
    await this.hold(this.agents, this.cache.agents, agentIds)
    return this
  }

  /** Loads whom these activities run as. */
  loadOwners(definitions: readonly Pick<Definition, 'runAs' | 'createdBy' | 'agentId'>[]): Promise<this> {
    return this.load(
      definitions.map(ownerOf),
      definitions.flatMap(({ agentId }) => agentId ?? []),
    )
  }

  async findUser(username: string): Promise<User | undefined> {
    return (await this.load([username])).user(username)
  }

  async findAgent(id: string): Promise<Agent | undefined> {
    return (await this.load([], [id])).agent(id)
  }

  /** A new row can be in no cache, so this disturbs nobody. */
  add<Row extends User | Agent | Token>(this: Credentials<Transaction>, table: Table<Row>, row: Row): Row {
    this.hasWritten = true
    table.insert(this.sql, [row])
    if ('role' in row) this.users.set(row.username, row)
    return row
  }

  async changeUser(user: User, changes: Partial<User>): Promise<User> {
    this.hasWritten = this.changed.users = true
    await this.sql.em.nativeUpdate(User, { username: user.username }, { ...changes })
    const changed = { ...user, ...changes }
    this.users.set(user.username, changed)
    return changed
  }

  async deleteAgent(agent: Agent): Promise<Agent> {
    this.hasWritten = this.changed.users = true
    await this.sql.em.nativeUpdate(Agent, { id: agent.id }, { deleted: true })
    return { ...agent, deleted: true }
  }

  async changeTokens(which: FilterQuery<Token>, changes: Partial<Token>): Promise<void> {
    if ((await this.sql.em.nativeUpdate(Token, which, changes)) > 0) this.hasWritten = this.changed.tokens = true
  }

  private async hold<Row extends object>(held: Held<Row>, rows: CachedRows<Row>, keys: string[]): Promise<void> {
    const wanted = keys.filter((key) => !held.has(key))
    if (wanted.length === 0) return
    const found = await rows.load(this.sql, wanted, { keep: !this.hasWritten })
    for (const key of wanted) held.set(key, found.get(key))
  }
}
