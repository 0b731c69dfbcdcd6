import { EventEmitter } from 'node:events'
import type { Sql } from './database.js'
import { Action, Calendar, Endpoint, ProjectNode, Quota, Workflow } from './entities/config.js'
import { LogEpoch } from './entities/log.js'
import { beginEpoch, EPOCH_IS_CURRENT, lastSharedPosition } from './epochs.js'

export type ConfigRow = ProjectNode | Calendar | Endpoint | Action | Workflow | Quota

/** What a save gives of a row. */
export type ConfigFields<Row extends ConfigRow> = Omit<Row, 'changedIn' | 'deleted'> & { deleted?: boolean }

type MapName = 'nodes' | 'calendars' | 'endpoints' | 'actions' | 'retiredActions' | 'workflows' | 'quotas'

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
  /** For each code its versions, version 1 first, with those that were deleted. */
  readonly workflows = new Map<string, Workflow[]>()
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
    for (const entity of [ProjectNode, Calendar, Endpoint, Action, Workflow, Quota])
      rows.push(await sql.em.find<ConfigRow>(entity, { changedIn: { $gt: since } }))
    if (since === 0) {
      const epochs = await sql.em.findAll(LogEpoch, { orderBy: { changedIn: 'asc' } })
      this.replace(head!.version, rows.flat(), epochs)
      return true
    }
    this.apply(head!.version, rows.flat())
    return true
  }

  /** Drops the quotas that retention has removed with their agents, on whichever server. */
  async forgetRemoved(sql: Sql): Promise<void> {
    const known = [...this.quotas]
    const stored = new Set((await sql.em.findAll(Quota, { fields: ['subject'] })).map(({ subject }) => subject))
    for (const [key, { subject }] of known) if (!stored.has(subject)) this.quotas.delete(key)
  }

  /** Takes in all the rows that changed after this copy's version, up to `version`. */
  apply(version: number, rows: ConfigRow[]): void {
    if (version <= this.version) return
    for (const row of rows) this.keep(row)
    this.version = version
    this.emit('changed')
  }

  /** A copy for one transaction, which `keep`s the rows that it saves. It shares the maps that they leave alone. */
  draft(): ConfigCache {
    return Object.create(this) as ConfigCache
  }

  private replace(version: number, rows: ConfigRow[], epochs: LogEpoch[]): void {
    if (version <= this.version) return
    const lastShared = lastSharedPosition(this.epochs, epochs)
    const { nodes, calendars, endpoints, actions, retiredActions, workflows, quotas } = this
    for (const map of [nodes, calendars, endpoints, actions, retiredActions, workflows, quotas]) map.clear()
    this.epochs = epochs
    this.apply(version, rows)
    this.emit('epoch', lastShared)
  }

  keep(row: ConfigRow): void {
    const put = <Row extends ConfigRow>(map: Map<string, Row>, key: string, kept: Row, gone = false) => {
      if (gone) map.delete(key)
      else if ((map.get(key)?.changedIn ?? 0) <= kept.changedIn) map.set(key, kept)
    }
    if (row instanceof ProjectNode) put(this.own('nodes'), row.path, row)
    else if (row instanceof Calendar) put(this.own('calendars'), row.code, row, row.deleted)
    else if (row instanceof Endpoint) put(this.own('endpoints'), row.code, row, row.deleted)
    else if (row instanceof Action) {
      put(this.own('actions'), row.code, row, row.retired)
      put(this.own('retiredActions'), row.code, row, !row.retired)
    } else if (row instanceof Quota) put(this.own('quotas'), `${row.subject} ${row.kind}`, row)
    else {
      const versions = this.workflows.get(row.code)?.slice() ?? []
      versions[row.version - 1] = row
      this.own('workflows').set(row.code, versions)
    }
  }

  private own<Name extends MapName>(name: Name): this[Name] {
    if (!Object.hasOwn(this, name)) Object.assign(this, { [name]: new Map<string, unknown>(this[name]) })
    return this[name]
  }
}
