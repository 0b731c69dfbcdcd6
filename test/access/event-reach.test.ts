import { expect, it } from 'vitest'
import { startScheduler } from '../support/scheduler.js'
import { config, holderOf } from './people.js'

it("lets an admin's or a producer's event reach a member only where a node names one of its groups", async () => {
  const s = await startScheduler({ config })
  const admin = holderOf(s)
  const producer = await admin.withToken({ producerProjects: ['default'] })
  const [mia, noah] = [await admin.newUser('mia', { groups: ['shop'] }), await admin.newUser('noah')]
  const prod = '/projects/default/environments/prod'
  await admin.must('saveProjectNode', { input: { path: prod, groups: ['shop'] } })
  const schedule = { onEvent: { source: 'shop' } }
  const ids = {
    admin: await admin.create({ schedule }),
    miaOnDefault: await mia.create({ schedule }),
    miaOnProd: await mia.create({ schedule, nodePath: prod }),
    noahOnProd: await noah.create({ schedule, nodePath: prod }),
  }
  async function reachedBy(publisher, sourceEventId) {
    const input = { projectCode: 'default', source: 'shop', sourceEventId, payload: sourceEventId }
    await publisher.must('publishEvent', { input })
    await s.idle()
    const reached = []
    for (const [name, id] of Object.entries(ids))
      if ((await s.runs(id)).some((run) => run.input === sourceEventId)) reached.push(name)
    return reached
  }
  expect(await reachedBy(admin, '1')).toEqual(['admin', 'miaOnProd'])
  expect(await reachedBy(producer, '2')).toEqual(['admin', 'miaOnProd'])
  expect(await reachedBy(mia, '3')).toEqual(['miaOnDefault', 'miaOnProd'])
  const { matchEvent } = await s.gql(
    '{ matchEvent(input: { projectCode: "default", source: "shop", sourceEventId: "x" }) { id } }',
  )
  expect(matchEvent.map(({ id }) => id)).toEqual([ids.admin, ids.miaOnProd])
})
