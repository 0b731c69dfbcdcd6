// Workflows that wait for an event and an approval, and then decide.
import { setTimeout as sleep } from 'node:timers/promises'
import { executionOf, MOST_ATTEMPTS, targetOf } from './catalog.mjs'

const PAYMENTS = 'chaos.payments'
const APPROVALS = '{ result: approvals(first: 1000) { nodes { id title } } }'
const MOST_LOOKS = 600

export const WAITING_STEPS = ['nap', 'paid', 'ask']
export const ORDER_STEPS = [...WAITING_STEPS, 'ship', 'refund']

export function saveOrderWorkflow({ callers, receiver: { url } }) {
  const request = { target: targetOf('webhook', url), execution: executionOf(MOST_ATTEMPTS), continueOnFailure: true }
  const steps = [
    { id: 'nap', target: { sleep: '1s' } },
    { id: 'paid', target: { waitForEvent: { source: PAYMENTS, match: { order: '{{ input }}' }, timeout: '1d' } } },
    {
      id: 'ask',
      target: { approval: { title: '{{ steps.paid.output.order }}', timeout: '1d' } },
      continueOnFailure: true,
    },
    { id: 'ship', if: 'steps.ask.status == "SUCCEEDED"', ...request },
    { id: 'refund', if: 'steps.ask.status == "FAILED"', ...request },
  ]
  return callers.insist('publishWorkflow', { input: { code: 'order', steps } })
}

async function findApproval({ callers, complaints }, order) {
  for (let looks = 0; looks < MOST_LOOKS; await sleep(500)) {
    const page = await callers.ask(APPROVALS)
    const found = page?.nodes.find(({ title }) => title === order)
    if (found) return found.id
    if (page) looks++
  }
  complaints.push(`Order ${order} was paid, and never asked for its approval.`)
}

/** Pays before or after the wait begins, and twice over. Then two people answer at once, most likely on two servers. */
export async function placeOrder(stage, random, order) {
  const { callers, journal } = stage
  const placed = await callers.insist('runNow', { id: stage.ordersId, input: order, idempotencyKey: order })
  if (!placed) return
  await sleep(random.between(0, 2000))
  for (const payment of [1, 1, 2]) {
    const input = {
      projectCode: 'default',
      source: PAYMENTS,
      sourceEventId: `${order} ${payment}`,
      payload: { order, payment },
    }
    await callers.insist('publishEvent', { input })
  }
  const id = await findApproval(stage, order)
  if (!id) return
  const answer = async (approve) => {
    await sleep(random.between(0, 2))
    return (await callers.insist('answerApproval', { id, approve }, { tolerated: ['CONFLICT'] })) ? [approve] : []
  }
  const answers = (await Promise.all([true, false].map(answer))).flat()
  journal.orders.push({ order, runId: placed.run.id, answers })
}
