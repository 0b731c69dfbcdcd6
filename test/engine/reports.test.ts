// A success is written from the holder's own copies, which may have gone stale while the attempt ran.
import { expect, it } from 'vitest'
import { brief, call, HOUR, startScheduler } from '../support/scheduler.js'

const stateOf = async (s, id) =>
  (await s.app.db.query('select active_runs, waiting_runs, disabled_reason from activity_state where id = $1', [id]))[0]

async function holding(fields = {}) {
  const s = await startScheduler()
  const { id } = await s.create({ schedule: { every: '1h' }, target: call('hold'), ...fields })
  await s.settle(HOUR)
  return { s, id }
}

it('gives its turn to a run that was queued behind it meanwhile', async () => {
  const { s, id } = await holding({ overlapPolicy: 'QUEUE' })
  await s.runNow(id)
  await s.release(0)
  expect(brief(await s.runs(id))).toEqual(['SUCCEEDED', 'RUNNING'])
  expect(await stateOf(s, id)).toMatchObject({ active_runs: 1, waiting_runs: 0 })
})

it('counts a run that began beside it meanwhile', async () => {
  const { s, id } = await holding({ overlapPolicy: 'ALLOW' })
  await s.runNow(id)
  await s.settle()
  await s.release(0)
  expect(await stateOf(s, id)).toMatchObject({ active_runs: 1 })
})

it('leaves an activity disabled that was disabled meanwhile, and says so in its event', async () => {
  const { s, id } = await holding()
  await s.setEnabled(id, false)
  const after = (await s.app.reader.head()).position
  await s.release(0)
  expect(await stateOf(s, id)).toMatchObject({ active_runs: 0, disabled_reason: 'BY_USER' })
  const log = s.app.reader.follow(after, new AbortController().signal)
  let chunk
  await (await log.next()).value(async (read) => void (chunk = read))
  await log.return(undefined)
  expect(chunk.of('activity').map(({ event }) => event)).toEqual([['activity', 'RAN', id, 1, 'disabled']])
})
