// Each contender has those of these methods that its workloads need. An item is {n, at} or {n, cron}, and may have a url.
//   addOneOffs(items), addSchedules(items)   store them in the contender's quickest way
//   addSchedulesSingly(items)                one call for each; both resolve to the milliseconds that it took
//   send(items, options), countOneOffs()     one-offs, from the contender's own process: see sending.mjs
//   forgets                                  "schedules" or "everything": what a new process must be given again
//   isIdle()                                 every item that was begun is recorded as done
//   countSucceeded(), countSchedules()       what its own store says
//   runWorkflows(inputs), countWorkflows()   a workflow for each list of numbers, with a step for each number
import { join } from 'node:path'
import { graphqlClient } from '../harness/graphql-client.mjs'
import { startProbed } from '../harness/probed-process.mjs'
import { startRedis } from '../harness/redis.mjs'
import { startPunctual } from './punctual.mjs'

const onPostgres = (trial) => trial.freshDatabase()

async function onRedis(trial) {
  const redis = await startRedis()
  trial.defer(redis.drop)
  return redis
}

const peer =
  (file, openStore) =>
  async (trial, { database: given, ...options }) => {
    const database = given ?? (await openStore?.(trial))
    const env = { NODE_ENV: 'production', STORE_URL: database?.url, OPTIONS: JSON.stringify(options) }
    const started = await startProbed([join(import.meta.dirname, file)], { env })
    return { ...started, database, ...(started.url && graphqlClient(started.url, 'unchecked')) }
  }

export const CONTENDERS = {
  punctual: (trial, options) => (options.inApp ? peer('punctual-app.mjs', onPostgres) : startPunctual)(trial, options),
  'graphile-worker': peer('graphile-worker.mjs', onPostgres),
  'pg-boss': peer('pg-boss.mjs', onPostgres),
  bullmq: peer('bullmq.mjs', onRedis),
  dbos: peer('dbos.mjs', onPostgres),
  'http-alone': peer('http-alone.mjs'),
  'plain-graphql-ws': peer('plain-graphql-ws.mjs'),
  'plain-apollo': peer('plain-apollo.mjs', onPostgres),
}

export const SCHEDULERS = ['punctual', 'graphile-worker', 'pg-boss', 'bullmq']
