// The handler that every peer runs: it notes the item, or sends the webhook that Punctual would send.
import { createHmac } from 'node:crypto'
import { timed } from '../harness/clock.mjs'
import { inParallel } from '../harness/lists.mjs'
import { openPool, post } from '../harness/post.mjs'
import { hit } from '../harness/probe.mjs'

/** The same in the process that follows a restart. */
const key = Buffer.alloc(32, 'bench')
export const webhookSecret = `whsec_${key.toString('base64')}`

let receiver

function sendWebhook({ n, at, url }, jobId) {
  receiver ??= { pool: openPool(url, 64), path: new URL(url).pathname }
  const id = String(jobId).padStart(36, '0')
  const body = JSON.stringify({
    type: 'activity.fired',
    timestamp: new Date().toISOString(),
    data: {
      activityId: id,
      key: `item-${n}`,
      runId: id,
      scheduledAt: at,
      attempt: 1,
      input: null,
      metadata: null,
      runAs: 'admin',
      agentId: null,
      conversationId: null,
    },
  })
  const timestamp = String(Math.floor(Date.now() / 1000))
  const headers = {
    'content-type': 'application/json',
    'webhook-id': id,
    'webhook-timestamp': timestamp,
    'webhook-signature': `v1,${createHmac('sha256', key).update(`${id}.${timestamp}.${body}`).digest('base64')}`,
  }
  return post(receiver.pool, receiver.path, headers, body)
}

/** What a job stores of an item. */
export const payloadOf = ({ n, at, url, input }) => (url ? { n, at: new Date(at).toISOString(), url } : { n, ...input })

export async function handle(payload, jobId) {
  if (payload.url) await sendWebhook(payload, jobId)
  else hit(payload.n)
}

/** For a peer that makes one schedule in a call: 32 callers are its quickest way too. */
export function oneByOne(addSchedule) {
  const addSchedules = (items) => timed(() => inParallel(32, items, addSchedule))
  return { addSchedules, addSchedulesSingly: addSchedules }
}
