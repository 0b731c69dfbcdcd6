// The built `punctual serve` with its default settings, driven through its API. SQL only loads bulk data and checks.
import { randomBytes } from 'node:crypto'
import { join } from 'node:path'
import { timed } from '../harness/clock.mjs'
import { graphqlClient } from '../harness/graphql-client.mjs'
import { chunks, inParallel } from '../harness/lists.mjs'
import { startProbed } from '../harness/probed-process.mjs'
import { announcement, makeFolder } from '../harness/processes.mjs'
import { seed } from '../seed.mjs'

export const BIN = join(import.meta.dirname, '../../dist/bundle/cli.js')
export const TOKEN = randomBytes(24).toString('hex')

const APPLY = `mutation ($activities: [CreateScheduledActivityInput!]!) {
  applyScheduledActivities(input: {activities: $activities}) { changes { id } userErrors { message } }
}`
const CREATE = `mutation ($input: CreateScheduledActivityInput!) {
  createScheduledActivity(input: $input) { scheduledActivity { id } userErrors { message } }
}`

/** Whatever else an item has is a field of the activity. */
export const activityOf = ({ n, at, cron, url, action = 'bench.note', input, ...fields }) => ({
  key: `item-${n}`,
  schedule: cron ? { cron } : { runAt: at && new Date(at).toISOString() },
  target: url ? { outbound: { url } } : { actionCall: { action, input: { n, ...input } } },
  ...fields,
})

/** `database` may be another server's, or `{folder}` for an embedded one. */
export async function startPunctual(trial, { database, env } = {}) {
  database ??= await trial.freshDatabase()
  const folder = database.folder ?? makeFolder('punctual')
  const server = await startProbed([BIN, 'serve'], {
    stdout: 'pipe',
    env: {
      PORT: '0',
      PUNCTUAL_LOG_LEVEL: 'warn',
      DATABASE_URL: database.url,
      PUNCTUAL_DATA_DIR: folder,
      PUNCTUAL_ADMIN_TOKEN: TOKEN,
      PUNCTUAL_CONFIG: join(import.meta.dirname, 'punctual.config.mjs'),
      ...env,
    },
  })
  const [, url] = await server.whileAlive(announcement(server.child.stdout, /serving at (\S+),/))
  const client = graphqlClient(url, TOKEN)
  const { ask } = client

  const create = async (input, as) => (await ask(CREATE, { input }, as)).scheduledActivity.id
  const apply = (items, { as, batch = 1000 } = {}) =>
    timed(() => inParallel(2, chunks(items, batch), (chunk) => ask(APPLY, { activities: chunk.map(activityOf) }, as)))
  const total = async (field) => (await ask(`{ ${field} { totalCount } }`)).totalCount

  return {
    ...server,
    ...client,
    url,
    database,
    create,
    webhookSecret: (await ask('{ me { webhookSecret } }')).webhookSecret,
    addOneOffs: apply,
    addSchedules: apply,
    addSchedulesSingly: (items) => timed(() => inParallel(32, items, (item) => create(activityOf(item)))),
    /** One that fires only when it is asked to. */
    addManualActivity: (fields) =>
      create(activityOf({ n: trial.takeNumbers(1), cron: '0 0 29 2 *', overlapPolicy: 'ALLOW', ...fields })),
    load: (sizes) => seed(database.client, sizes),
    isIdle: () => database.value('select not exists (select from active_run)'),
    countSucceeded: () => database.value(`select count(*)::int from run_history where status = 'SUCCEEDED'`),
    // Nothing else can open the embedded database.
    ...(database.folder && {
      isIdle: async () => (await total('runs(filter: {statuses: [QUEUED, RUNNING]})')) === 0,
      countSucceeded: () => total('runs(filter: {statuses: [SUCCEEDED]})'),
    }),
    countSchedules: () => total('scheduledActivities'),
    async countSubscribers() {
      const metrics = await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${TOKEN}` } })
      return Number(/^punctual_subscribers (\d+)/m.exec(await metrics.text())[1])
    },
  }
}
