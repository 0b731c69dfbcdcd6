import { expect, it } from 'vitest'
import { config, FAR_OFF, holderOf, NOOP } from '../access/people.js'
import { HOUR, iso, startScheduler } from '../support/scheduler.js'
import { START } from '../support/server.js'

const keyed = (key, more = {}) => ({ key, schedule: FAR_OFF, target: NOOP, ...more })
const apply = (who, activities, more = {}) =>
  who.attempt('applyScheduledActivities', { input: { activities, ...more } })

it("lets an admin reach any admin's keys, and never a member's", async () => {
  const admin = holderOf(await startScheduler({ config }))
  const other = await admin.newUser('olga', { role: 'ADMIN' })
  const member = await admin.newUser('mia')
  const [shared, pruned] = [await other.create({ key: 'a' }), await other.create({ key: 'b' })]
  await member.create({ key: 'a' })
  await member.create({ key: 'c' })
  expect((await apply(admin, [keyed('a', { name: 'A' })], { pruneNodePath: '/projects/default' })).changes).toEqual([
    { key: 'a', kind: 'UPDATED', id: shared },
    { key: 'b', kind: 'DELETED', id: pruned },
  ])
})

it("finds the key of an activity that the caller's group owns, and refuses two matches", async () => {
  const admin = holderOf(await startScheduler({ config }))
  const [mia, noor] = [
    await admin.newUser('mia', { groups: ['ops'] }),
    await admin.newUser('noor', { groups: ['ops'] }),
  ]
  const id = await mia.create({ key: 'a', ownedBy: 'ops' })
  const renamed = [keyed('a', { name: 'A', ownedBy: 'ops' })]
  expect((await apply(noor, renamed)).changes).toEqual([{ key: 'a', kind: 'UPDATED', id }])
  await noor.create({ key: 'a' })
  expect((await apply(noor, renamed)).userErrors).toMatchObject([
    { code: 'CONFLICT', field: ['input', 'activities', '0', 'key'] },
  ])
})

it('keeps the startAt of an interval that is applied again later', async () => {
  const s = await startScheduler({ config })
  const activities = [keyed('default', { schedule: { every: '5h' } }), keyed('given', { schedule: { every: '5h' } })]
  const [, given] = await s.apply([activities[0], { ...activities[1], startAt: iso(START + 3 * HOUR) }])
  await s.advance(HOUR)
  expect(await s.apply(activities)).toMatchObject([{ kind: 'UNCHANGED' }, { kind: 'UNCHANGED' }])
  expect((await s.activity(given.id)).nextRunAt).toBe(iso(START + 3 * HOUR))
})
