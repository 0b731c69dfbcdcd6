import { expect, it } from 'vitest'
import { encodeBatch, decodeBatch } from '../../src/events/batch-format.js'
import { call, startScheduler } from '../support/scheduler.js'

it('reads what 0.1.0 wrote', () => {
  const stored = '[4060,"STARTED","activity","run",5,4,1,981,"RAN","activity",1,"enabled",604,"SUCCEEDED",6]'
  expect(decodeBatch(stored)).toEqual([
    ['run', 'STARTED', 'activity', 'run', 5, 4, 1],
    ['activity', 'RAN', 'activity', 1, 'enabled'],
    ['run', 'SUCCEEDED', 'activity', 'run', 6, 4, 1],
  ])
})

it('names its format, and gives back what it stored', () => {
  const events = [['notification', 'id', 'mia']]
  expect(decodeBatch(encodeBatch(events))).toEqual(events)
  expect(encodeBatch(events)).toBe('{"format":2,"events":[["notification","id","mia"]]}')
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
