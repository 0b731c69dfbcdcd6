// Real processes, the real clock, and kill -9 at each step of a workflow that waits.
import { expect, it, onTestFinished } from 'vitest'
import { startServerProcess } from '../support/process.js'
import { startReceiver } from '../support/receiver.js'
import { brief, operationsOf } from '../support/scheduler.js'

const PATIENT = { timeout: 45_000, interval: 50 }
const ANSWER = 'mutation ($id: ID!) { answerApproval(id: $id, approve: true) { userErrors { code } } }'

it(
  'goes on once, wherever its server is killed, and whenever and however often its event comes',
  { timeout: 180_000 },
  async () => {
    const hanging = new Set(['/first', '/last'])
    const receiver = await startReceiver(({ path }) => (hanging.has(path) ? 'hang' : 200))
    const server = await startServerProcess({ env: { PUNCTUAL_LEASE: '1s' } })
    onTestFinished(() => Promise.all([server.close(), receiver.close()]).then(() => {}))
    const s = operationsOf(server)
    const request = (path, body?) => ({
      target: { outbound: { url: receiver.url + path, body } },
      execution: { retryPolicy: { maximumAttempts: 20, initialInterval: '10ms' } },
    })
    const steps = [
      { id: 'first', ...request('/first') },
      { id: 'paid', target: { waitForEvent: { source: 'shop', match: { order: '{{ input }}' }, timeout: '1h' } } },
      { id: 'ask', target: { approval: { title: '{{ input }}', timeout: '1h' } } },
      { id: 'never', if: 'steps.ask.output.by != "admin"', ...request('/never') },
      { id: 'last', if: 'steps.paid.output.order == input', ...request('/last', '{{ steps.paid.output }}') },
    ]
    await s.must('publishWorkflow', { input: { code: 'order', steps } })
    const [orders, follower] = await s.apply([
      {
        key: 'orders',
        schedule: { cron: '0 0 29 2 *' },
        overlapPolicy: 'ALLOW',
        target: { workflow: { code: 'order' } },
      },
      { key: 'follower', schedule: { after: { key: 'orders' } }, ...request('/follower') },
    ])
    const publish = (order, payment) =>
      s.must('publishEvent', {
        input: {
          projectCode: 'default',
          source: 'shop',
          sourceEventId: `${order} ${payment}`,
          payload: { order, payment },
        },
      })
    const stepsOf = async () =>
      (await s.runs(orders.id, 'children { nodes { stepId status } }')).map(({ children }) => children.nodes)
    const untilAt = (...ids) =>
      expect.poll(async () => (await stepsOf()).map((own) => own.at(-1).stepId), PATIENT).toEqual(ids)
    const sentTo = (path) => receiver.requests.filter((each) => each.path === path)

    const ORDERS = ['early', 'outage', 'twice']
    for (const order of ORDERS) await s.runNow(orders.id, { input: order })
    await publish('early', 1)
    await expect.poll(() => sentTo('/first').length, PATIENT).toBeGreaterThanOrEqual(3)
    hanging.delete('/first')
    await server.restart()
    await untilAt('ask', 'paid', 'paid')

    // One is acknowledged just before the kill. The other is on its way then, and its producer sends it again.
    await publish('twice', 1)
    await Promise.all([publish('outage', 1).catch(() => {}), server.restart()])
    for (const order of ORDERS) for (const payment of [1, 2]) await publish(order, payment)
    await untilAt('ask', 'ask', 'ask')

    const [answered, ...others] = (await server.gql('{ approvals { nodes { id } } }')).approvals.nodes
    expect((await server.gql(ANSWER, answered)).answerApproval.userErrors).toEqual([])
    await server.restart()
    expect((await server.gql(ANSWER, answered)).answerApproval.userErrors).toEqual([{ code: 'CONFLICT' }])
    for (const approval of others) await server.gql(ANSWER, approval)
    await expect.poll(() => new Set(sentTo('/last').map(({ body }) => body)).size, PATIENT).toBe(3)
    hanging.delete('/last')
    await server.restart()

    await expect.poll(async () => brief(await s.runs(follower.id)), PATIENT).toEqual(ORDERS.map(() => 'SUCCEEDED'))
    const once = steps.map(({ id }) => ({ stepId: id, status: id === 'never' ? 'SKIPPED' : 'SUCCEEDED' }))
    expect(await stepsOf()).toEqual(ORDERS.map(() => once))
    const delivered = new Map(sentTo('/last').map(({ headers, body }) => [headers['webhook-id'], JSON.parse(body)]))
    expect([...delivered.values()].sort((a, b) => a.order.localeCompare(b.order))).toEqual(
      ORDERS.map((order) => ({ order, payment: 1 })),
    )
    expect((await s.notifications()).map(({ title }) => title).sort()).toEqual(
      ORDERS.map((order) => `Approval needed: ${order}`),
    )
  },
)
