import fc from 'fast-check'
import { expect, it } from 'vitest'
import { packEvents, unpackEvents } from '../../src/events/packing.js'
import { call, startScheduler } from '../support/scheduler.js'

// Few values, so that fields repeat.
const id = fc.constantFrom('a', 'b', '')
const number = fc.constantFrom(0, 1, 1_800_000_000_000)
const standing = fc.constantFrom('enabled', 'disabled')
const run = [fc.constant('run'), fc.constantFrom('FIRED', 'LOG'), id, id, number, number, number]
const activity = [fc.constant('activity'), fc.constantFrom('RAN', 'DISABLED'), id, number, standing]
const event = fc.oneof(
  fc.tuple(...run),
  fc.tuple(...run, fc.option(fc.array(id)), fc.constantFrom(null, 0, 'a', '\0\ud800', { list: [1] })),
  fc.tuple(...activity),
  fc.tuple(...activity, number, standing),
  fc.tuple(fc.constant('notification'), id, id),
)

it('gives back any events as they were', () => {
  fc.assert(
    fc.property(fc.array(event, { maxLength: 30 }), (events) => {
      expect(unpackEvents(packEvents(events))).toEqual(events)
    }),
    { seed: 1, numRuns: 500 },
  )
})

it('reads what 0.1.0 wrote', () => {
  const stored = '[4060,"STARTED","activity","run",5,4,1,981,"RAN","activity",1,"enabled",604,"SUCCEEDED",6]'
  expect(unpackEvents(stored)).toEqual([
    ['run', 'STARTED', 'activity', 'run', 5, 4, 1],
    ['activity', 'RAN', 'activity', 1, 'enabled'],
    ['run', 'SUCCEEDED', 'activity', 'run', 6, 4, 1],
  ])
})

it('names its format', () => {
  expect(packEvents([['notification', 'id', 'mia']])).toBe('{"format":1,"events":[206,"id","mia"]}')
})

it('tells a subscriber that a format is too new', async () => {
  const server = await startScheduler()
  const { eventCursor: after } = await server.gql('{ eventCursor }')
  await server.create({ schedule: { cron: '0 0 1 1 *' }, target: call('ok') })
  await server.app.db.query(`update log_batch set events = '{"format":3}'`)
  const events = await server.subscribe('subscription ($after: String) { runEvents(after: $after) { type } }', {
    after,
  })
  expect((await events.failure()).message).toMatch(/A newer version.*format 3.*Upgrade/)
})
