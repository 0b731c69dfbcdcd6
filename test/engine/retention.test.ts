import { expect, it } from 'vitest'
import { DAY, startScheduler } from '../support/scheduler.js'

it('removes trigger events with their runs, and notifications and audit entries in their own time', async () => {
  const s = await startScheduler({ settings: { keepRuns: 2 * DAY, keepAudit: 5 * DAY } })
  await s.create({ schedule: { onEvent: { source: 'shop' } }, target: { notify: { title: 'Sold' } } })
  const publish = (source, sourceEventId) =>
    s.must('publishEvent', { input: { projectCode: 'default', source, sourceEventId } })
  const ids = [(await publish('unheard', '0')).triggerEvent.id]
  for (let count = 1; count <= 11; count++) ids.push((await publish('shop', `${count}`)).triggerEvent.id)
  await s.idle()
  async function kept() {
    const events = await s.gql(
      `{ ${ids.map((id, index) => `e${index}: triggerEvent(id: "${id}") { sourceEventId }`)} }`,
    )
    return {
      events: Object.values(events).flatMap((event) => (event ? Number(event.sourceEventId) : [])),
      notifications: (await s.notifications()).length,
      audited: (await s.gql('{ auditLog { nodes { operation } } }')).auditLog.nodes.filter(
        ({ operation }) => operation === 'publishEvent',
      ).length,
    }
  }

  await s.advance(DAY)
  expect(await kept()).toMatchObject({ events: { length: 12 }, notifications: 11, audited: 12 })
  await s.advance(2 * DAY)
  expect(await kept()).toEqual({ events: [2, 3, 4, 5, 6, 7, 8, 9, 10, 11], notifications: 0, audited: 12 })
  await s.advance(3 * DAY)
  expect(await kept()).toMatchObject({ audited: 0 })
  expect((await publish('shop', '1')).deduplicated).toBe(false)
})
