// What `--database` chooses among. Each starts something with a `version`, `freshDatabase` and `stop`.
import { join } from 'node:path'
import { CITUS_SETTINGS, joinNodes } from './citus.mjs'
import { startPostgres } from './postgres.mjs'
import { startProbed } from './probed-process.mjs'
import { makeFolder } from './processes.mjs'

const ROUND_TRIP = 2

async function replica() {
  const postgres = await startPostgres()
  await postgres.addSynchronousStandby()
  return { ...postgres, version: `${postgres.version}, with a synchronous replica` }
}

async function distant() {
  const postgres = await startPostgres()
  const link = await startProbed([join(import.meta.dirname, 'slow-link.mjs'), postgres.port, ROUND_TRIP])
  return {
    version: `${postgres.version}, ${ROUND_TRIP} ms away`,
    async freshDatabase() {
      const database = await postgres.freshDatabase()
      return { ...database, url: Object.assign(new URL(database.url), { port: link.port }).href }
    },
    stop: () => link.stop().then(postgres.stop),
  }
}

async function citus() {
  const nodes = await Promise.all([1, 2, 3].map(() => startPostgres(CITUS_SETTINGS)))
  return {
    version: `${nodes[0].version}, with Citus and two workers`,
    async freshDatabase() {
      const databases = await Promise.all(nodes.map((node) => node.freshDatabase()))
      await joinNodes(databases.map(({ url, value }) => ({ url, query: value })))
      const onEach = (method) => () => Promise.all(databases.map((database) => database[method]()))
      return { ...databases[0], settle: onEach('settle'), drop: onEach('drop') }
    },
    stop: () => Promise.all(nodes.map((node) => node.stop())),
  }
}

const embedded = () => ({
  version: 'embedded',
  freshDatabase: () => ({ folder: makeFolder('embedded'), drop() {} }),
  stop() {},
})

export const DATABASES = { postgres: () => startPostgres(), replica, distant, citus, embedded }
