// Three servers on one PostgreSQL.
import { readHistory } from './checks/history.mjs'
import { LINK_FAULTS } from './faults/links.mjs'
import { PROCESS_FAULTS } from './faults/processes.mjs'
import { RECEIVER_FAULTS } from './faults/receivers.mjs'
import { startDatabase } from './stage/database.mjs'
import { startProxiedServer } from './stage/stage.mjs'

export { failOver } from './failover.mjs'

export const faults = [...PROCESS_FAULTS, ...LINK_FAULTS, ...RECEIVER_FAULTS]

export async function start(stage, broken, { citus }) {
  const database = (stage.database = await startDatabase(broken?.settings ?? [], citus))
  stage.restarts = { taken: false }
  if (broken?.setUp) await database.query(broken.setUp)
  // All at once, so that they race to make the tables.
  stage.servers = await Promise.all([1, 2, 3].map((n) => startProxiedServer(stage, `server ${n}`, database.url)))
  if (broken?.sql) await database.query(broken.sql)
}

export const read = async (stage) => ({
  ...(await readHistory(stage.database, stage)),
  orders: (await stage.database.query('select key from app_order')).map(({ key }) => key),
})
