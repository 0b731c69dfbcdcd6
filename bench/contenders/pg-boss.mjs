import { setTimeout as sleep } from 'node:timers/promises'
import { PgBoss } from 'pg-boss'
import { chunks, inParallel } from '../harness/lists.mjs'
import { offer } from '../harness/probe.mjs'
import { handle, oneByOne, payloadOf, webhookSecret } from './peer-handler.mjs'
import { sending } from './sending.mjs'

const WORKERS = 10
const POLL = 0.5
const { webhooks, createsOnly } = JSON.parse(process.env.OPTIONS)

const boss = new PgBoss({
  connectionString: process.env.STORE_URL,
  useListenNotify: true,
  // Each pass reads every schedule, which would only hold back a workload that fires none.
  ...(createsOnly ? { schedule: false } : { cronMonitorIntervalSeconds: 1 }),
})
boss.on('error', console.error)
await boss.start()
await boss.createQueue('work', { notify: true })

const options = {
  batchSize: webhooks ? 1000 : 5000,
  burstWhenBatchFull: true,
  pollingIntervalSeconds: POLL,
  // This one applies while it listens, and no NOTIFY tells of a job whose time has come.
  notifyPollingIntervalSeconds: POLL,
}
for (let worker = 0; worker < WORKERS; worker++) {
  await boss.work(
    'work',
    options,
    async (jobs) => void (await Promise.all(jobs.map(({ data, id }) => handle(data, id)))),
  )
  await sleep((POLL * 1000) / WORKERS)
}

const rows = async (sql) => (await boss.getDb().executeSql(sql)).rows
const count = async (source) => (await rows(`select count(*)::int from ${source}`))[0].count

offer(
  {
    addOneOffs: (items) =>
      inParallel(2, chunks(items, 1000), (chunk) =>
        boss.insert(
          'work',
          chunk.map((item) => ({ data: payloadOf(item), startAfter: new Date(item.at) })),
        ),
      ),
    ...oneByOne((item) => boss.schedule('work', item.cron, payloadOf(item), { key: `item-${item.n}` })),
    ...sending(({ n, at, key }, tx) => {
      const db = tx && { executeSql: (text, values) => tx.query(text, values) }
      return boss.send('work', { n }, { startAfter: new Date(at), singletonKey: key, db })
    }),
    countOneOffs: () => count(`pgboss.job where name = 'work'`),
    isIdle: async () =>
      (await rows(`select from pgboss.job where name = 'work' and state = 'active' limit 1`)).length === 0,
    countSucceeded: () => count(`pgboss.job where name = 'work' and state = 'completed'`),
    countSchedules: () => count('pgboss.schedule'),
  },
  { webhookSecret },
)
