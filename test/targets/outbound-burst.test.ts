import { once } from 'node:events'
import { createServer } from 'node:http'
import { expect, it, onTestFinished } from 'vitest'
import { iso, startScheduler } from '../support/scheduler.js'
import { START } from '../support/server.js'

/** How the receiver answers, and what the run must then show. */
const MANNERS = [
  [(response, id) => response.end(id), (id) => ({ status: 'SUCCEEDED', output: { status: 200, body: id } })],
  [
    (response, id) => response.setHeader('connection', 'close').end(id),
    (id) => ({ status: 'SUCCEEDED', output: { status: 200, body: id } }),
  ],
  [(response) => response.writeHead(404).end(), () => ({ status: 'FAILED', error: { type: 'HTTP_404' } })],
  [(response) => response.socket.end('HTTP/'), () => ({ status: 'RETRYING', error: { type: 'NETWORK_ERROR' } })],
  [
    (response, id) => response.write(id, () => response.destroy()),
    (id) => ({ status: 'SUCCEEDED', output: { status: 200, body: id, truncated: true } }),
  ],
  [(response) => response.end('x'.repeat(300_000)), () => ({ status: 'SUCCEEDED', output: { status: 200 } })],
]

// More than an origin has connections, so that most requests leave as the one before them ends.
it('sends each of a burst once, and gives it its own answer, however the one before it ended', async () => {
  const manners = new Map()
  const receiver = createServer(({ headers }, response) => {
    const id = headers['webhook-id']
    // The long answer is rare, because it is stored.
    const manner = MANNERS[manners.size % 50 === 49 ? 5 : manners.size % 5]
    manners.set(manners.has(id) ? `${id} again` : id, manner)
    manner[0](response, id)
  })
  await once(receiver.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => receiver.close().closeAllConnections())
  const s = await startScheduler()
  const activity = {
    schedule: { runAt: iso(START + 1000) },
    target: { outbound: { url: `http://127.0.0.1:${receiver.address().port}` } },
  }
  await s.apply(Array.from({ length: 400 }, (_, n) => ({ key: `k${n}`, ...activity })))
  await s.advance(1000)

  const runs = await s.runs()
  expect([...manners.keys()].sort()).toEqual(runs.map(({ id }) => id))
  expect(runs).toHaveLength(400)
  for (const run of runs) expect(run).toMatchObject(manners.get(run.id)[1](run.id))
})
