import { expect, it, onTestFinished } from 'vitest'
import { startReceiver } from '../support/receiver.js'
import { startScheduler } from '../support/scheduler.js'
import { holderOf } from './people.js'

const WORKFLOW = '{ definition steps { attributesJson } }'
const CATALOG = `{ endpoints { url definition } workflows ${WORKFLOW} workflow(code: "flow", version: 1) ${WORKFLOW} }`
const RUN = 'status message input output error { message } attempts { error { message } }'
const HISTORY = `{
  scheduledActivities { nodes { definition attributesJson } }
  runs { nodes { ${RUN} children { nodes { ${RUN} } } } }
  notifications { nodes { title message url } }
  auditLog { nodes { changes } }
}`

async function start() {
  const [server, receiver] = [await startScheduler(), await startReceiver()]
  onTestFinished(() => receiver.close())
  const admin = holderOf(server)
  const url = `${receiver.url}/services/hush?token=hush`
  const execution = { retryPolicy: { maximumAttempts: 1 } }
  await admin.must('saveEndpoint', { input: { code: 'slack', url, groups: ['*'] } })
  await admin.must('publishWorkflow', {
    input: { code: 'flow', groups: ['*'], steps: [{ id: 'post', target: { outbound: { url } }, execution }] },
  })
  return { server, receiver, admin, url, execution, mia: await admin.newUser('mia') }
}

it("shows the URL of an endpoint and of a workflow's step whole to an admin, and its origin to others", async () => {
  const { receiver, admin, url, mia } = await start()
  const urlsSeenBy = async (holder) => JSON.stringify(await holder.gql(CATALOG)).match(/http:[^"\\]+/g)
  for (const holder of [mia, await mia.newAgent(), await admin.newAgent()]) {
    expect(await urlsSeenBy(holder)).toEqual(Array(6).fill(receiver.url))
  }
  expect(await urlsSeenBy(admin)).toEqual(Array(6).fill(url))
})

it("sends a member's requests to the whole URL, which no failure of theirs repeats", async () => {
  const { server, receiver, url, execution, mia } = await start()
  const targets = [{ outbound: { endpoint: 'slack' } }, { workflow: { code: 'flow' } }]
  const ids = [await mia.create({ target: targets[0], execution }), await mia.create({ target: targets[1] })]
  const echo = ({ path }) => ({ status: 404, body: `Cannot POST ${path}` })
  for (const answer of ['reset', { status: 308, headers: { location: `${url}/` } }, echo]) {
    receiver.answer(answer)
    for (const id of ids) await mia.must('runNow', { id })
    await server.idle()
  }
  expect([...new Set(receiver.requests.map(({ path }) => receiver.url + path))]).toEqual([url])
  expect(await mia.outcomes()).toEqual(Array(6).fill(expect.stringMatching(/^FAILED/)))
  expect(JSON.stringify(await mia.gql(HISTORY)) + server.logs.join()).not.toContain('hush')
})
