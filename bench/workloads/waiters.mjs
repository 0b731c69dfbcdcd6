import { now, timed, until } from '../harness/clock.mjs'
import { awaitHits, latenessOf } from '../harness/firing.mjs'
import { recordFlatness } from '../harness/growth.mjs'
import { inParallel, median, times } from '../harness/lists.mjs'
import { noteStep, publish, RUN_NOW } from '../harness/workflows.mjs'

const PUBLISH = `mutation ($input: PublishEventInput!) {
  publishEvent(input: $input) { triggerEvent { id } userErrors { message } }
}`
const WAITING = 'select count(*)::int from event_wait where not exists (select from wait_check)'
const HELD = 'select count(*)::int from active_run where server_id is not null and finished_at is null'

// All share a source, a type and two values, so only the value in the middle tells them apart.
const factsOf = (customer) => ({ region: 'eu', customer, state: 'paid' })
const kind = { source: 'shop', type: 'order' }
const STEPS = [
  { id: 'paid', target: { waitForEvent: { ...kind, match: factsOf('{{ input.n }}'), timeout: '1d' } } },
  noteStep('note', '{{ steps.paid.output.customer }}'),
]

async function start(trial) {
  const server = await trial.start({ env: { PUNCTUAL_CONCURRENCY: '1' } })
  await publish(server, 'order', STEPS)
  const id = await server.addManualActivity({ target: { workflow: { code: 'order', inputsFrom: 'bench.numbers' } } })
  let waiting = []

  async function fillTo(size) {
    while (waiting.length < size) {
      const count = Math.min(10_000, size - waiting.length)
      const first = trial.takeNumbers(count)
      await server.ask(RUN_NOW, { id, input: { first, count } })
      waiting = waiting.concat(times(count, (index) => first + index))
      await until(async () => (await server.database.value(WAITING)) === waiting.length, { every: 100 })
    }
  }

  /** Resolves to the time for each of `count` events, until the steps behind their waits have run. */
  async function timeEvents(count) {
    const stride = Math.floor(waiting.length / count)
    const isChosen = (_, index) => index % stride === 0 && index < stride * count
    const items = waiting.filter(isChosen).map((n) => ({ n, at: now() }))
    waiting = waiting.filter((n, index) => !isChosen(n, index))
    const took = await timed(async () => {
      await inParallel(16, items, ({ n }) =>
        server.ask(PUBLISH, {
          input: { projectCode: 'default', ...kind, sourceEventId: String(n), payload: factsOf(n) },
        }),
      )
      await awaitHits([server], count)
    })
    await latenessOf(trial, [server], items)
    return took / count
  }
  return { server, fillTo, timeEvents, times: [] }
}

export default {
  name: 'waiters',
  group: 'quick',
  title: '100,000 workflows that wait for an event, on a server with one slot',
  async run(trial) {
    const size = trial.size(100_000, 1000)
    const [few, many] = [
      { ...(await start(trial)), size: Math.round(size / 100) },
      { ...(await start(trial)), size },
    ]
    // The first lot compiles the code and fills what caches there are.
    await many.fillTo(size / 10)
    const before = await many.server.liveHeap()
    await many.fillTo(size)
    trial.record('memory held by the last 90,000', (await many.server.liveHeap()) - before, 'MB', { atMost: 1 })
    trial.record('runs that hold a slot', await many.server.database.value(HELD), 'runs', { atMost: 0 })

    for (let turn = 0; turn < 6; turn++) {
      for (const side of [few, many]) {
        await side.fillTo(side.size)
        if (turn === 0) await side.server.settle()
        const each = await side.timeEvents(Math.ceil(few.size / 4))
        if (turn > 0) side.times.push(each)
      }
    }
    recordFlatness(trial, 'event', ...[few, many].map((side) => [side.size, median(side.times)]))
  },
}
