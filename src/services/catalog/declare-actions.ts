import { isDeepStrictEqual } from 'node:util'
import { raw } from '@mikro-orm/core'
import { readActionRule } from '../../catalog/actions.js'
import type { LoadedConfig } from '../../catalog/config.js'
import type { Sql } from '../../db/database.js'
import { Action } from '../../db/entities/config.js'
import { Server } from '../../db/entities/run.js'
import { transact } from '../../engine/index.js'
import type { App } from '../app.js'

type ActionFields = Omit<Action, 'changedIn'>

const fieldsOf = ({ changedIn, ...fields }: Action): ActionFields => fields

async function declaredByOthers(app: App, sql: Sql): Promise<Set<string>> {
  const servers = await sql.em.find(Server, { id: { $ne: app.serverId }, [raw('lease_expires_at > now()')]: [] })
  return new Set(servers.flatMap(({ actions }) => actions))
}

async function changesFor(app: App, sql: Sql, config: LoadedConfig): Promise<ActionFields[]> {
  const { actions } = app.configCache
  const declared = [...config.actions].map(([code, action]): ActionFields => ({
    code,
    kind: 'command' in action ? 'COMMAND' : 'HANDLER',
    ...readActionRule(action, undefined, []),
    retired: false,
  }))
  const changed = declared.filter(
    (row) => !actions.has(row.code) || !isDeepStrictEqual(row, fieldsOf(actions.get(row.code)!)),
  )
  const elsewhere = await declaredByOthers(app, sql)
  const gone = [...actions.values()].filter(
    ({ code, kind }) => kind !== 'REMOTE' && !config.actions.has(code) && !elsewhere.has(code),
  )
  return [...changed, ...gone.map((action) => ({ ...fieldsOf(action), retired: true }))]
}

/** Makes the catalog agree with the config modules of the live servers. This one has its lease, so no other undoes it. */
export async function declareActions(app: App, config: LoadedConfig): Promise<void> {
  const changes = await transact(app, { changesConfig: true }, async (uow) =>
    (await changesFor(app, uow.tx, config)).map((fields) => uow.saveConfig(Action, fields)),
  )
  const actions = changes.filter(({ retired }) => retired).map(({ code }) => code)
  if (actions.length > 0)
    app.log.warn({ actions }, 'No server has these actions any more. Their runs wait until one does')
}
