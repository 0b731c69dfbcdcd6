import { expect, it, onTestFinished } from 'vitest'
import { call, iso, startScheduler } from '../support/scheduler.js'
import { START } from '../support/server.js'

it('records each of a backlog once, with failures and handlers that return at once among them', async () => {
  const seen = []
  const note = ({ n }) => {
    seen.push(n)
    if (n % 100 === 0) throw Object.assign(new Error('No.'), { retryable: false })
    return n % 2 ? n : Promise.resolve(n)
  }
  const s = await startScheduler({ config: { actions: { note } } })
  const numbers = Array.from({ length: 5000 }, (_, n) => n)
  const oneOff = (n) => ({ key: `k${n}`, schedule: { runAt: iso(START + 1000) }, target: call('note', { n }) })
  for (let from = 0; from < numbers.length; from += 1000) await s.apply(numbers.slice(from, from + 1000).map(oneOff))
  await s.advance(1000)
  expect(seen.sort((a, b) => a - b)).toEqual(numbers)
  const counts = await s.app.db.query(
    `select status, count(*), sum(active_runs) as active, sum(output::text::int) as outputs
     from run_history join activity_state s on s.id = activity_id group by 1 order by 1`,
  )
  expect(counts).toEqual([
    { status: 'FAILED', count: 50, active: 0, outputs: null },
    { status: 'SUCCEEDED', count: 4950, active: 0, outputs: numbers.reduce((sum, n) => sum + (n % 100 && n)) },
  ])
})

const compute = () => {
  for (const end = performance.now() + 2; performance.now() < end;);
}

it.each([
  ['returns at once', (work) => () => work()],
  ['awaits nothing real', (work) => () => Promise.resolve().then(work)],
])('lets sockets and timers have their turn in a backlog whose handler %s', async (_, handlerOf) => {
  const turns = new Set()
  let turn = 0
  const ticker = setInterval(() => turn++, 1)
  onTestFinished(() => clearInterval(ticker))
  const busy = handlerOf(() => void (turns.add(turn) && compute()))
  const s = await startScheduler({ config: { actions: { busy } }, settings: { concurrency: 8 } })
  const oneOff = (_, n) => ({ key: `k${n}`, schedule: { runAt: iso(START + 1000) }, target: call('busy') })
  await s.apply(Array.from({ length: 150 }, oneOff))
  await s.advance(1000)
  // A slower machine only makes them more.
  expect(turns.size).toBeGreaterThan(5)
})
