import { now, timed, until } from '../harness/clock.mjs'
import { awaitHits, latenessOf } from '../harness/firing.mjs'
import { recordFlatness } from '../harness/growth.mjs'
import { inParallel, median, times } from '../harness/lists.mjs'

const PUBLISH = `mutation ($input: PublishEventInput!) {
  publishEvent(input: $input) { triggerEvent { id } userErrors { message } }
}`

// All share a source, a type and two values, so only the value in the middle tells them apart.
const factsOf = (n) => ({ region: 'eu', customer: n, state: 'paid' })
const trigger = (n) => ({ n, schedule: { onEvent: { source: 'shop', type: 'order', match: factsOf(n) } } })

async function startWith(trial, triggers) {
  const server = await trial.start()
  await server.addSchedules(times(triggers, trigger))
  await server.settle()

  /** Publishes an event for each of `count` triggers, and resolves when all their runs are recorded. */
  async function publish(count) {
    const items = times(count, (index) => ({ n: Math.floor((index * triggers) / count) }))
    await inParallel(16, items, (item) => {
      item.at = now()
      const event = {
        projectCode: 'default',
        source: 'shop',
        type: 'order',
        payload: { ...factsOf(item.n), total: 12 },
      }
      return server.ask(PUBLISH, { input: { ...event, sourceEventId: String(trial.takeNumbers(1)) } })
    })
    await awaitHits([server], count)
    await until(server.isIdle)
    return latenessOf(trial, [server], items)
  }
  return { triggers, publish, times: [] }
}

export default {
  name: 'triggers',
  group: 'quick',
  title: 'events that each match one of 10,000 triggers, from 16 publishers',
  async run(trial) {
    const count = trial.size(1000, 10)
    const sides = [await startWith(trial, count), await startWith(trial, 10 * count)]
    for (const { publish } of sides) await publish(count)
    for (let turn = 0; turn < 3; turn++)
      for (const side of sides) side.times.push((await timed(() => side.publish(count))) / count)
    recordFlatness(trial, 'event', ...sides.map((side) => [side.triggers, median(side.times)]))

    const alone = []
    while (alone.length < 50) alone.push(...(await sides[1].publish(1)))
    trial.record('p50 from a lone event to its handler', median(alone), 'ms')
  },
}
