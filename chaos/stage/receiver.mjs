// The outside world. Every kind of attempt ends here as a request, so its record owes nothing to the servers.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'

const FLOOD = Buffer.alloc(64 * 1024, 'x')

function withoutEnd(response, chunk, gap) {
  const timer = setInterval(() => response.writableNeedDrain || response.write(chunk), gap)
  response.on('close', () => clearInterval(timer))
}

const MISBEHAVIOURS = {
  hang: () => {},
  reset: (response) => response.socket?.resetAndDestroy(),
  fail: (response) => response.writeHead(503).end(),
  trickle: (response) => withoutEnd(response, 'x', 100),
  flood: (response) => withoutEnd(response, FLOOD, 5),
}
const ACCEPTING = ['trickle', 'flood']

export async function startReceiver(random) {
  const deliveries = []
  const alertMessages = []
  const moods = []
  const server = createServer(async (request, response) => {
    const at = Date.now()
    const { type, data } = await json(request).catch(() => ({}))
    if (!data) return
    const { activityId, attempt } = data
    const runId = request.headers['webhook-id']
    const isAlert = request.url === '/alerts'
    const delivery = isAlert
      ? { type, alertId: data.alertId, webhookId: runId, at, acceptedAt: null }
      : { runId, activityId, attempt, scheduledAt: Date.parse(data.scheduledAt), at, acceptedAt: null }
    const receipt = (isAlert ? alertMessages : deliveries).push(delivery) - 1
    const mood = random.chance(0.6) && moods.at(-1)
    // Slow ones outlast their activity's interval now and then, which puts the overlap policies to work.
    await sleep(random.between(0, request.url === '/slow' ? 1400 : 100))
    if (response.destroyed) return
    if (!mood || ACCEPTING.includes(mood)) delivery.acceptedAt = Date.now()
    if (!mood) return response.end(`receipt ${receipt}`)
    if (ACCEPTING.includes(mood)) response.write(`receipt ${receipt} `)
    MISBEHAVIOURS[mood](response)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** Each request, at the place of its receipt's number. */
    deliveries,
    alertMessages,
    /** Treats most requests in this way for a while. */
    async misbehave(mood, duration) {
      moods.push(mood)
      await sleep(duration)
      moods.splice(moods.indexOf(mood), 1)
    },
  }
}
