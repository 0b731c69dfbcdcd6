import { isDeepStrictEqual } from 'node:util'
import { readActionRule } from '../../catalog/actions.js'
import type { LoadedConfig } from '../../catalog/config.js'
import type { Sql } from '../../db/database.js'
import { Action } from '../../db/entities/rules.js'
import { transact } from '../../engine/transact.js'
import type { App } from '../app.js'

type ActionFields = Omit<Action, 'changedIn'>

const fieldsOf = ({ changedIn, ...fields }: Action): ActionFields => fields

async function declaredByOthers(app: App, sql: Sql): Promise<Set<string>> {
  // One server holds an embedded database, so any other row is a dead predecessor's.
  if (app.db.kind === 'embedded') return new Set()
  const servers = await sql.query<{ actions: string[] }>(
    'select actions from server where id <> $1 and lease_expires_at > now()',
    [app.serverId],
  )
  return new Set(servers.flatMap(({ actions }) => actions))
}

async function changesFor(app: App, sql: Sql, config: LoadedConfig): Promise<ActionFields[]> {
  const { actions } = app.rules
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

/** Makes the catalog agree with this server's config module and those of the other live servers. */
export async function declareActions(app: App, config: LoadedConfig): Promise<void> {
  await transact(app, { changesRules: true }, async (ledger) => {
    // Its lease begins here, or a server that starts at the same moment would retire these actions.
    await ledger.tx.query(
      `insert into server (id, lease_expires_at, actions) values ($1, now() + $2::float8 * interval '1 ms', $3)`,
      [app.serverId, app.settings.lease, JSON.stringify([...config.actions.keys()])],
    )
    for (const fields of await changesFor(app, ledger.tx, config)) ledger.saveRule(Action, fields)
  })
}
