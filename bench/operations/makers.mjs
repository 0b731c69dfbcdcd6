// What a row makes for itself before the clock starts.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { REMOTE_ACTION } from './world.mjs'

export const HOUR = 3_600_000
export const DAY = 24 * HOUR

export const ago = (millis) => new Date(Date.now() - millis).toISOString()

export const definitionOf = (world, fields) => ({
  key: world.unique(),
  schedule: { cron: '0 0 1 1 *' },
  target: { actionCall: { action: 'bench.note', input: { n: 0 } } },
  ...fields,
})

export const newActivity = async (world, fields, as) => ({
  id: await world.server.create(definitionOf(world, fields), world.tokens[as]),
})

export const runNow = async (world, { id }) =>
  (await world.change(`runNow(id: "${id}")`, 'run { id activity { id } }')).run

export const newSleepingRun = async (world) =>
  runNow(world, await newActivity(world, { target: { workflow: { code: 'nap' } } }))

export async function newApproval(world) {
  const { id } = await runNow(world, await newActivity(world, { target: { workflow: { code: 'ask' } } }))
  return (await world.server.ask(`{ run(id: "${id}") { children { nodes { id } } } }`)).children.nodes[0]
}

export async function newCancelledRun(world) {
  const run = await newSleepingRun(world)
  await world.change(`cancelRun(id: "${run.id}")`)
  return run
}

export const newWaitingRun = async (world) =>
  runNow(world, await newActivity(world, { target: { actionCall: { action: REMOTE_ACTION } } }))

export async function newLease(world) {
  await newWaitingRun(world)
  return (await world.change(`claimRuns(actions: ["${REMOTE_ACTION}"])`, 'claimed { lease run { id } }')).claimed[0]
}

export async function newConfirmation(world) {
  const { id } = await newActivity(world, {}, 'agent')
  return (await world.change(`runNow(id: "${id}")`, 'confirmation { id }', world.tokens.agent)).confirmation
}

/** An event that one activity waits for. */
export async function newEvent(world) {
  const source = world.unique()
  await newActivity(world, { schedule: { onEvent: { source } } })
  return { input: { projectCode: 'default', source, sourceEventId: '1' } }
}

export const newToken = async (world) => (await world.change('createToken(input: {})', 'token { id }')).token

/** Its receiver takes one request. */
export async function newListeningEndpoint(world) {
  const receiver = createServer((_request, response) => {
    response.writeHead(204, { connection: 'close' }).end()
    receiver.close()
  }).unref()
  await once(receiver.listen(0, '127.0.0.1'), 'listening')
  const code = world.unique()
  await world.change(`saveEndpoint(input: {code: "${code}", url: "http://127.0.0.1:${receiver.address().port}"})`)
  return { code }
}
