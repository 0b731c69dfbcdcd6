// A replica that lacks the last commits takes over. That breaks promises which the other checks hold the servers to, so
// it comes after them, with work and a check of its own.
import { setTimeout as sleep } from 'node:timers/promises'
import { createClient } from '../dist/src/client/index.js'
import { endings } from './checks/endings.mjs'
import { readHistory } from './checks/history.mjs'
import { occurrences } from './checks/occurrences.mjs'
import { subscribers } from './checks/subscribers.mjs'
import { comeToRest } from './rounds.mjs'
import { urlOf } from './stage/stage.mjs'
import { startSubscriber } from './stage/subscriber.mjs'
import { eventually } from './waiting.mjs'
import { Work } from './work/work.mjs'

/** How long work goes on that the replica never hears of, and then again on the replica. */
const STRETCH = 3000

async function refuses(server, token) {
  const answer = createClient({ url: urlOf(server), token }).request('{ serverTime }', {})
  return answer.then(
    () => false,
    (error) => error.code === 'UNAUTHENTICATED',
  )
}

/** Returns its violations. */
export async function failOver(stage) {
  const { callers, servers, database, patience } = stage
  const found = []
  const newToken = () => callers.insist('createToken', { input: {} })
  const work = new Work(stage)
  await work.begin()
  const kept = await newToken()
  const takeOver = await database.replicate()
  for (const subscriber of stage.subscribers) subscriber.mayExpire = true
  // More changes are lost than are made afterwards, so that no count of them catches up by itself.
  const lost = [await newToken(), await newToken(), await newToken()]
  await sleep(STRETCH)
  stage.log.write(`${new Date().toISOString()} fault failover\n`)
  await takeOver()

  await callers.insist('revokeToken', { id: kept.token.id })
  for (const server of servers) {
    for (const [which, { secret }] of Object.entries({ revoked: kept, lost: lost[0] }))
      if (!(await eventually(() => refuses(server, secret), patience)))
        found.push(`${server.name} honours a ${which} token.`)
  }
  await eventually(() => stage.subscribers.every(({ hasExpired }) => hasExpired), patience)
  for (const { name, hasExpired } of stage.subscribers) if (!hasExpired) found.push(`${name} was not told of the loss.`)

  stage.subscribers = [await startSubscriber(stage, 'subscriber 4')]
  await sleep(STRETCH)
  await comeToRest(stage, work, 'last after the failover')
  const history = await readHistory(database, stage)
  const heard = history.events.slice(-stage.subscribers[0].events.length)
  return [...found, ...occurrences(history), ...endings(history), ...subscribers({ ...history, events: heard })]
}
