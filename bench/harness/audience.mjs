import { until } from './clock.mjs'
import { valueOf } from './graphql-client.mjs'
import { inParallel, times } from './lists.mjs'

const SUBSCRIPTION = `subscription ($types: [RunEventType!]) {
  runEvents(filter: {types: $types}) { cursor type at runId activityId attempt }
}`

/**
 * `size` sockets with one subscription each to run events. Each message is compared with the first that any socket
 * got in that place, which is far cheaper than parsing it.
 */
export async function gatherAudience(trial, server, size, types) {
  const messages = []
  let deliveries = 0
  let strays = 0
  await inParallel(50, times(size, String), async () => {
    let place = 0
    const connection = await server.connect()
    connection.subscribe(SUBSCRIPTION, { types }, (bytes) => {
      if (!bytes.equals((messages[place++] ??= Buffer.from(bytes)))) strays += 1
      deliveries += 1
    })
  })
  await until(async () => (await server.countSubscribers()) === size, { every: 50 })

  return {
    /** Resolves when every subscriber has had `count` events in all. */
    heard: (count) => until(() => deliveries >= count * size, { every: 1 }),
    /** Checks that all had the same `count` events in the same order, none of them twice, and returns those. */
    check(count) {
      const events = messages.map((bytes) => valueOf(JSON.parse(bytes).payload))
      trial.expect('deliveries', deliveries, count * size)
      trial.expect('deliveries out of order', strays, 0)
      trial.expect('distinct events', new Set(events.map(({ runId, type }) => runId + type)).size, count)
      return events
    },
  }
}
