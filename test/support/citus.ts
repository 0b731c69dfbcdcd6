// Databases on a Citus cluster. TEST_DATABASE_URL names its coordinator, and TEST_CITUS_WORKERS its workers.
import { randomBytes } from 'node:crypto'
import pg from 'pg'

const TEMPLATE = 'punctual_citus_template'

/** Like `127.0.0.1:5433,127.0.0.1:5434`. They take the coordinator's user. */
export const workers = process.env.TEST_CITUS_WORKERS?.split(',') ?? []

export const onCitus = workers.length > 0

async function using(url: string, host: string, database: string, work) {
  const client = new pg.Client(Object.assign(new URL(url), { host, pathname: database }).href)
  await client.connect()
  return work(client).finally(() => client.end())
}

/** Has the extension on each node, and the nodes added. Making that takes ten times as long as copying it. */
async function makeTemplate(url: string, hosts: string[]) {
  for (const host of hosts) {
    await using(url, host, 'postgres', (db) =>
      db.query(`create database ${TEMPLATE} template template0 encoding 'UTF8'`),
    )
    await using(url, host, TEMPLATE, (db) => db.query('create extension citus'))
  }
  await using(url, hosts[0], TEMPLATE, async (db) => {
    await db.query('select citus_set_coordinator_host($1, $2)', hosts[0].split(':'))
    for (const worker of workers) await db.query('select citus_add_node($1, $2)', worker.split(':'))
  })
  // Citus keeps a session in each database that it has been used in, which a copy would wait for.
  const close = `alter database ${TEMPLATE} allow_connections false;`
  const endSessions = `select pg_terminate_backend(pid, 5000) from pg_stat_activity where datname = '${TEMPLATE}'`
  for (const host of hosts)
    await using(url, host, 'postgres', (db) => db.query(close).then(() => db.query(endSessions)))
}

/** A database with no tables yet, on every node. */
export async function freshCitus(coordinatorUrl: string) {
  const hosts = [new URL(coordinatorUrl).host, ...workers]
  await using(coordinatorUrl, hosts[0], 'postgres', async (db) => {
    await db.query('select pg_advisory_lock(hashtext($1))', [TEMPLATE])
    const { rowCount } = await db.query('select from pg_database where datname = $1', [TEMPLATE])
    if (rowCount === 0) await makeTemplate(coordinatorUrl, hosts)
  })
  const name = `punctual_test_${randomBytes(8).toString('hex')}`
  const onEach = (statement: string) =>
    Promise.all(hosts.map((host) => using(coordinatorUrl, host, 'postgres', (db) => db.query(statement))))
  await onEach(`create database ${name} template ${TEMPLATE}`)
  const drop = () => onEach(`drop database if exists ${name} with (force)`)
  return {
    url: Object.assign(new URL(coordinatorUrl), { pathname: name }).href,
    // Citus may open a session in it between the end of the others and the drop.
    drop: () => drop().catch(drop),
  }
}
