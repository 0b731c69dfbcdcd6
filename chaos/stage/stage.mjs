// Everything that a run starts. Each server reaches the database, and each worker the servers, through its own proxy.
import { randomBytes } from 'node:crypto'
import { join } from 'node:path'
import { freePort } from '../../bench/harness/free-port.mjs'
import { makeFolder } from '../../bench/harness/processes.mjs'
import { startProxy } from './proxy.mjs'
import { Supervised } from './supervised.mjs'

export const LEASE = 3000
export const TOKEN = randomBytes(24).toString('hex')
export const BIN = join(import.meta.dirname, '../../dist/bundle/cli.js')
export const urlOf = ({ port }) => `http://127.0.0.1:${port}`

/** Not started yet. Without `databaseUrl`, it is on the embedded database, and has the default lease. */
export async function makeServer({ complaints, log }, name, { databaseUrl, folder = makeFolder(name) }) {
  const port = await freePort()
  const env = {
    PORT: port,
    DATABASE_URL: databaseUrl,
    PUNCTUAL_DATA_DIR: folder,
    PUNCTUAL_ADMIN_TOKEN: TOKEN,
    PUNCTUAL_LEASE: databaseUrl && `${LEASE}ms`,
    PUNCTUAL_CONFIG: join(import.meta.dirname, 'server.config.mjs'),
  }
  const server = new Supervised({ name, args: [BIN, 'serve'], env, ready: /is serving at/, complaints, log })
  return Object.assign(server, { port })
}

export async function startProxiedServer(stage, name, databaseUrl) {
  const url = new URL(databaseUrl)
  const port = Number(url.port)
  const proxy = await startProxy(() => port)
  url.port = proxy.port
  const server = await makeServer(stage, name, { databaseUrl: url.href })
  await server.start()
  return Object.assign(server, { proxy })
}

export const isServing = ({ servers }) => servers.some(({ up }) => up)

/** One that is up, as a load balancer would choose, or else any. */
export function chooseUp(candidates, random) {
  const up = candidates.filter((candidate) => candidate.up)
  return random.pick(up.length > 0 ? up : candidates)
}

export const startBalancer = (stage, random) => startProxy(() => chooseUp(stage.servers, random).port)

export async function startApplication({ complaints, log, database, receiver, random }) {
  await database.query('create table app_order (key text primary key)')
  const env = {
    DATABASE_URL: database.url,
    RECEIVER_URL: receiver.url,
    SEED: random.stream('application').between(0, 1e9),
  }
  const args = [join(import.meta.dirname, 'application.mjs')]
  const application = new Supervised({ name: 'application', args, env, ready: /Ordering/, complaints, log })
  await application.start()
  return application
}

export async function startWorker(stage, name, token) {
  const { complaints, log, random } = stage
  const proxy = await startBalancer(stage, random.stream(name))
  const env = { PUNCTUAL_URL: urlOf(proxy), PUNCTUAL_TOKEN: token }
  const args = [BIN, 'worker', '--config', join(import.meta.dirname, 'worker.config.mjs')]
  const worker = new Supervised({ name, args, env, ready: /Working on/, complaints, log })
  await worker.start()
  return Object.assign(worker, { proxy })
}
