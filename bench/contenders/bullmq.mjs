import { Queue, Worker } from 'bullmq'
import { Redis } from 'ioredis'
import { chunks, inParallel } from '../harness/lists.mjs'
import { offer } from '../harness/probe.mjs'
import { handle, oneByOne, payloadOf, webhookSecret } from './peer-handler.mjs'

const connect = () => new Redis(process.env.STORE_URL, { maxRetriesPerRequest: null })

const queue = new Queue('work', { connection: connect() })
// Finished jobs are kept by default.
const worker = new Worker('work', (job) => handle(job.data, job.id), { connection: connect(), concurrency: 200 })
worker.on('error', console.error)
await worker.waitUntilReady()

function jobOf(item) {
  // The delay counts from the timestamp, so one reading of the clock must serve both.
  const timestamp = Date.now()
  return { name: 'work', data: payloadOf(item), opts: { timestamp, delay: Math.max(0, item.at - timestamp) } }
}

offer(
  {
    addOneOffs: (items) => inParallel(2, chunks(items, 1000), (chunk) => queue.addBulk(chunk.map(jobOf))),
    ...oneByOne((item) =>
      queue.upsertJobScheduler(`item-${item.n}`, { pattern: item.cron }, { data: payloadOf(item) }),
    ),
    isIdle: async () => (await queue.getActiveCount()) === 0,
    countSucceeded: () => queue.getCompletedCount(),
    countSchedules: () => queue.getJobSchedulersCount(),
  },
  { webhookSecret },
)
