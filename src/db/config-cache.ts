import { EventEmitter } from 'node:events'
import type { Sql } from './database.js'
import { Action, Agent, Calendar, Endpoint, ProjectNode, Quota, Token, User, Workflow } from './entities/config.js'
import { LogEpoch } from './entities/log.js'
import { beginEpoch, EPOCH_IS_CURRENT, lastSharedPosition } from './epochs.js'

export type ConfigRow = ProjectNode | Calendar | Endpoint | Action | Workflow | User | Agent | Token | Quota

const HEAD = {
  name: 'config-version',
  text: `select config_version as version, ${EPOCH_IS_CURRENT} as "isCurrent",
    (select max(changed_in) from log_epoch) as "epochStart",
    (select is_distributed from archive_head) as "isDistributed" from log_head`,
}

/**
 * This server's copy of the config, so that admission needs no reads. A commit checks that `version` is still the
 * database's. A changed row is a new object, so a WeakMap can cache what is compiled from one.
 */
export class ConfigCache extends EventEmitter<{
  changed: []
  /** The database has started anew, and what this server knew beyond this position of the log may be gone. */
  epoch: [lastShared: number]
}> {
  version = 0
  /** Whether Citus holds the history. */
  isDistributed = false
  /** Oldest first. */
  epochs: LogEpoch[] = []
  readonly nodes = new Map<string, ProjectNode>()
  readonly calendars = new Map<string, Calendar>()
  readonly endpoints = new Map<string, Endpoint>()
  /** Without the retired ones. */
  readonly actions = new Map<string, Action>()
  /** Those that no live server's config module had when the last server started. One may yet come back with them. */
  readonly retiredActions = new Map<string, Action>()
  /** For each code its versions, version 1 first. */
  readonly workflows = new Map<string, Workflow[]>()
  readonly users = new Map<string, User>()
  /** With the deleted ones, for as long as history names them. */
  readonly agents = new Map<string, Agent>()
  /** By hash, without the revoked ones. */
  readonly tokens = new Map<string, Token>()
  /** By subject and kind, with a space between. */
  readonly quotas = new Map<string, Quota>()

  /** The version with which the present epoch began. What was read under an earlier one cannot be trusted. */
  get epochStart(): number {
    return this.epochs.at(-1)?.changedIn ?? 0
  }

  /** Catches up with the database. Returns whether it was behind. */
  async refresh(sql: Sql): Promise<boolean> {
    const known = this.version
    const [head] = await sql.query<{ version: number; isCurrent: boolean; epochStart: number; isDistributed: boolean }>(
      HEAD,
    )
    if (!head!.isCurrent || head!.version < known) return beginEpoch(sql, known).then(() => this.refresh(sql))
    if (head!.version === known) return false
    this.isDistributed = head!.isDistributed
    const since = head!.epochStart > known ? 0 : known
    const rows: ConfigRow[][] = []
    for (const entity of [ProjectNode, Calendar, Endpoint, Action, Workflow, User, Agent, Token, Quota]) {
      // Revoked tokens matter only to a copy that still holds them.
      const live = entity === Token && since === 0 ? { revoked: false } : {}
      rows.push(
        await sql.em.find<ConfigRow>(entity, { changedIn: { $gt: since }, ...live }, { disableIdentityMap: true }),
      )
    }
    if (since === 0) {
      const epochs = await sql.em.findAll(LogEpoch, { orderBy: { changedIn: 'asc' }, disableIdentityMap: true })
      this.replace(head!.version, rows.flat(), epochs)
      return true
    }
    // Asked last, since retention may have removed a revocation just before the rows were read.
    const missed = await sql.query('select from log_head where config_trimmed_through > $1', [since])
    if (missed.length > 0) await this.forgetRemoved(sql)
    this.apply(head!.version, rows.flat())
    return true
  }

  /** Drops the tokens, agents and agents' quotas that retention has removed, on whichever server. */
  async forgetRemoved(sql: Sql): Promise<void> {
    const [tokens, agents, quotas] = [[...this.tokens], [...this.agents.keys()], [...this.quotas]]
    const rows = await sql.query<{ id: string }>(
      `select unnest($1::text[]) as id
       except select id::text from token except select id::text from agent except select subject from quota`,
      [[...tokens.map(([, { id }]) => id), ...agents, ...quotas.map(([, { subject }]) => subject)]],
    )
    const removed = new Set(rows.map(({ id }) => id))
    for (const [hash, { id }] of tokens) if (removed.has(id)) this.tokens.delete(hash)
    for (const id of agents) if (removed.has(id)) this.agents.delete(id)
    for (const [key, { subject }] of quotas) if (removed.has(subject)) this.quotas.delete(key)
  }

  /** Takes in all the rows that changed after this copy's version, up to `version`. */
  apply(version: number, rows: ConfigRow[]): void {
    if (version <= this.version) return
    for (const row of rows) this.keep(row)
    this.version = version
    this.emit('changed')
  }

  private replace(version: number, rows: ConfigRow[], epochs: LogEpoch[]): void {
    if (version <= this.version) return
    const lastShared = lastSharedPosition(this.epochs, epochs)
    const { nodes, calendars, endpoints, actions, retiredActions, workflows, users, agents, tokens, quotas } = this
    for (const map of [nodes, calendars, endpoints, actions, retiredActions, workflows, users, agents, tokens, quotas])
      map.clear()
    this.epochs = epochs
    this.apply(version, rows)
    this.emit('epoch', lastShared)
  }

  private keep(row: ConfigRow): void {
    const put = <Row extends ConfigRow>(map: Map<string, Row>, key: string, kept: Row, gone = false) => {
      if (gone) map.delete(key)
      else if ((map.get(key)?.changedIn ?? 0) <= kept.changedIn) map.set(key, kept)
    }
    if (row instanceof ProjectNode) put(this.nodes, row.path, row)
    else if (row instanceof Calendar) put(this.calendars, row.code, row)
    else if (row instanceof Endpoint) put(this.endpoints, row.code, row)
    else if (row instanceof Action) {
      put(this.actions, row.code, row, row.retired)
      put(this.retiredActions, row.code, row, !row.retired)
    } else if (row instanceof User) put(this.users, row.username, row)
    else if (row instanceof Agent) put(this.agents, row.id, row)
    else if (row instanceof Token) put(this.tokens, row.hash, row, row.revoked)
    else if (row instanceof Quota) put(this.quotas, `${row.subject} ${row.kind}`, row)
    else {
      const versions = this.workflows.get(row.code) ?? []
      versions[row.version - 1] = row
      this.workflows.set(row.code, versions)
    }
  }
}
