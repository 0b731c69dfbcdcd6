import { Logger, makeWorkerUtils, parseCronItems, run } from 'graphile-worker'
import { chunks, inParallel } from '../harness/lists.mjs'
import { offer } from '../harness/probe.mjs'
import { handle, payloadOf, webhookSecret } from './peer-handler.mjs'

const preset = {
  worker: {
    connectionString: process.env.STORE_URL,
    concurrentJobs: 200,
    localQueue: { size: 2000 },
    pollInterval: 10,
    completeJobBatchDelay: 0,
    failJobBatchDelay: 0,
    // Its own logger would print a line for each job.
    logger: new Logger(() => (level, message) => level === 'error' && console.error(message)),
  },
}
const taskList = { work: (payload, { job }) => handle(payload, job.id) }
const start = (cronItems) =>
  run({ preset, taskList, parsedCronItems: parseCronItems(cronItems), noHandleSignals: true })

let runner = await start([])
const utils = await makeWorkerUtils({ preset })

offer(
  {
    addOneOffs: (items) =>
      inParallel(2, chunks(items, 1000), (chunk) =>
        utils.addJobs(
          chunk.map((item) => ({ identifier: 'work', payload: payloadOf(item), runAt: new Date(item.at) })),
        ),
      ),
    /** Its schedules are configuration, so the runner starts again, in the same warm process. */
    async addSchedules(items) {
      await runner.stop()
      runner = await start(
        items.map((item) => ({
          task: 'work',
          identifier: `item-${item.n}`,
          match: item.cron,
          payload: payloadOf(item),
        })),
      )
    },
    /** It deletes a job that has succeeded. */
    isIdle: () =>
      utils.withPgClient(
        async (client) => (await client.query('select from graphile_worker._private_jobs limit 1')).rowCount === 0,
      ),
  },
  { webhookSecret, forgets: 'schedules' },
)
