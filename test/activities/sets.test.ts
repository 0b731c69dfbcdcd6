import { expect, it } from 'vitest'
import { startScheduler } from '../support/scheduler.js'

const NODE = '/projects/default'
const note = (key, more = {}) => ({ key, schedule: { cron: '0 0 1 1 *' }, target: { notify: { title: key } }, ...more })
const pruned = (changes) => changes.flatMap(({ kind, key }) => (kind === 'DELETED' ? key : [])).sort()

async function start() {
  const s = await startScheduler()
  await s.must('saveNode', { input: { path: '/projects/web' } })
  await s.apply([note('a1'), note('a2'), note('a3', { nodePath: '/projects/web' })], { set: 'a' })
  await s.apply([note('b1'), note('b2')], { set: 'b' })
  await s.apply([note('none1'), note('none2')])
  return s
}

it('prunes only the sets of the list, and without a set only what has none', async () => {
  const s = await start()
  const prune = async (list, more) => pruned(await s.apply(list, { dryRun: true, ...more }))
  expect(await prune([note('a1')], { set: ' a', pruneNodePath: NODE })).toEqual(['a2'])
  expect(await prune([note('none1')], { pruneNodePath: NODE })).toEqual(['none2'])
  expect(await prune([], { set: 'b', pruneNodePath: NODE })).toEqual(['b1', 'b2'])
  expect(await prune([note('a1'), note('b1', { set: 'b' })], { set: 'a', pruneNodePath: NODE })).toEqual(['a2', 'b2'])
  expect(await prune([note('a1')], { set: 'a', pruneSet: true })).toEqual(['a2', 'a3'])
  for (const input of [
    { activities: [note('a1', { set: 'a' }), note('none1')], pruneSet: true },
    { activities: [], set: 'a', pruneSet: true, pruneNodePath: NODE },
    { activities: [], set: ' ', pruneNodePath: NODE },
  ]) {
    expect((await s.tries.apply({ input })).userErrors).toMatchObject([{ code: 'INVALID' }])
  }
})

it('moves an activity to the set that last applied it, and keeps it there through an update', async () => {
  const s = await start()
  const [{ id, ...change }] = await s.apply([note('a1')], { set: 'b' })
  expect(change).toEqual({ key: 'a1', kind: 'UPDATED', fields: ['set'] })
  expect(await s.update(id, { name: 'Renamed' })).toMatchObject({ definition: { set: 'b' } })
  const { scheduledActivities } = await s.gql('{ scheduledActivities(filter: { set: "b" }) { nodes { key set } } }')
  expect(scheduledActivities.nodes.map(({ key, set }) => `${set}:${key}`).sort()).toEqual(['b:a1', 'b:b1', 'b:b2'])
  await s.apply([note('a1')])
  expect(await s.activity(id, 'set')).toEqual({ set: null })
})

it("keeps a member's set apart from an admin's of the same name", async () => {
  const s = await start()
  await s.must('saveUser', { input: { username: 'mia' } })
  const { secret } = await s.must('createToken', { input: { username: 'mia' } })
  const input = { activities: [note('mine')], set: 'a', pruneSet: true }
  expect(pruned((await s.must('apply', { input }, secret)).changes)).toEqual([])
  expect(pruned(await s.apply([], { set: 'a', pruneSet: true }))).toEqual(['a1', 'a2', 'a3'])
})
