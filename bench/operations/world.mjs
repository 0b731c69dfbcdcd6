// A seeded server, and the callers and things that the rows need, made through the API.
import { startPunctual } from '../contenders/punctual.mjs'
import { seedEmbedded } from '../harness/embedded.mjs'
import { makeFolder } from '../harness/processes.mjs'
import { BUSY_KEY, MEMBER } from '../seed.mjs'

export const REMOTE_ACTION = 'bench.remote'

/** Seeds a database, and then starts a server on it, which has therefore seen nothing of the seeding. */
export async function startSeeded(trial, { activities, embedded }) {
  const database = embedded ? { folder: makeFolder('embedded') } : await trial.freshDatabase()
  const sizes = { activities, runs: 5 * activities, lopsided: true }
  const migrator = await startPunctual(trial, { database })
  await migrator.disconnect()
  await migrator.stop()
  await (embedded ? seedEmbedded(database.folder, sizes) : migrator.load(sizes))
  const server = await trial.start({ database })
  await server.settle()
  return server
}

export async function furnish(server, activities) {
  const change = (field, wanted = '', as) =>
    server.ask(`mutation { ${field} { ${wanted} userErrors { message } } }`, {}, as)
  const tokenWith = async (fields) => (await change(`createToken(input: {${fields}})`, 'secret')).secret
  const edgeOf = async (key, orderBy = 'NEWEST') => {
    const query = `{ scheduledActivities(filter: {key: "${key}"}, orderBy: ${orderBy}) { edges { cursor node { id lastRun { id scheduledAt } } } } }`
    return (await server.ask(query)).edges[0]
  }
  const member = await tokenWith(`username: "${MEMBER.username}"`)
  const { agent } = await change('createAgent(name: "bench")', 'agent { id }', member)
  await change(`registerAction(input: {code: "${REMOTE_ACTION}"})`)
  await change('publishWorkflow(input: {code: "nap", steps: [{id: "nap", target: {sleep: "1h"}}]})')
  await change(
    'publishWorkflow(input: {code: "ask", steps: [{id: "ask", target: {approval: {title: "Go?", groups: ["*"], timeout: "1h"}}}]})',
  )
  await change('saveCalendar(input: {code: "holidays", dates: ["2030-12-25"]})')
  await change('saveEndpoint(input: {code: "hook", url: "http://127.0.0.1:9/hook"})')
  // Raised and not lifted, so that they are still checked.
  for (const kind of ['ACTIVE', 'RECURRING', 'DAILY_FIRES'])
    for (const subject of [`username: "${MEMBER.username}"`, `agentId: "${agent.id}"`])
      await change(`setQuota(input: {${subject}, kind: ${kind}, limit: 1000})`)

  const middleKey = `key-${activities / 2 + 3}`
  let serial = Date.now()
  return {
    server,
    activities,
    change,
    unique: () => `bench-${serial++}`,
    tokens: {
      member,
      agent: await tokenWith(`agentId: "${agent.id}"`),
      'member of a large group': await tokenWith('username: "user1"'),
    },
    agentId: agent.id,
    middleKey,
    middle: (await edgeOf(middleKey)).node,
    middleCursor: async (orderBy) => (await edgeOf(middleKey, orderBy)).cursor,
    busyId: (await edgeOf(BUSY_KEY)).node.id,
  }
}
