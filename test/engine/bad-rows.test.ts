// One row that cannot be written must hold up no other, in any background service.
import { expect, it } from 'vitest'
import { onCitus } from '../support/citus.js'
import { brief, call, DAY, HOUR, iso, MINUTE, startScheduler } from '../support/scheduler.js'
import { START } from '../support/server.js'

const never = { onEvent: { source: 'none' } }

/** Five activities, and a way to have the database refuse the writes that meet a condition. */
async function five(s, input) {
  const ids = []
  for (let n = 0; n < 5; n++) ids.push((await s.create(input)).id)
  const outcomes = async () => Promise.all(ids.map(async (id) => brief(await s.runs(id)).join()))
  return { ids, bad: ids[1], outcomes }
}

async function refusing(s, change: string, table: string, condition: string) {
  await s.app.db.query(
    `create function refuse() returns trigger language plpgsql as $$ begin raise 'It is refused.'; end $$;
     create trigger refuse before ${change} on ${table} for each row when (${condition}) execute function refuse()`,
  )
  /** Mends the row, which was logged by its id, and waits out its quarantine. */
  return async (id: string) => {
    expect(s.logs.splice(0).filter((line) => line.includes('left out for a minute'))[0]).toContain(id)
    await s.app.db.query(`drop trigger refuse on ${table}`)
    await s.advance(MINUTE)
  }
}

const allBut = (others: string, second: string) => [others, second, others, others, others]
const publish = (s, sourceEventId: string) =>
  s.must('publishEvent', { input: { projectCode: 'default', source: 'ci', sourceEventId, payload: sourceEventId } })

it('fires the other activities', async () => {
  const s = await startScheduler()
  const { bad, outcomes } = await five(s, { schedule: { runAt: iso(START + HOUR) }, target: call('ok') })
  const mend = await refusing(s, 'insert', 'active_run', `new.activity_id = '${bad}'`)
  await s.advance(HOUR)
  expect(await outcomes()).toEqual(allBut('SUCCEEDED', ''))
  await mend(bad)
  expect(await outcomes()).toEqual(allBut('SUCCEEDED', 'SUCCEEDED'))
})

it('matches the other events', async () => {
  const s = await startScheduler()
  await s.create({ schedule: { onEvent: { source: 'ci' } }, target: call('ok') })
  const mend = await refusing(s, 'update', 'trigger_event', "new.source_event_id = 'bad'")
  const { triggerEvent } = await publish(s, 'bad')
  await publish(s, 'good')
  await s.idle()
  expect(s.calls.map(({ input }) => input)).toEqual(['good'])
  await mend(triggerEvent.id)
  expect(s.calls.map(({ input }) => input)).toEqual(['good', 'bad'])
})

it("fires an event's other activities, and keeps the one's events in order", async () => {
  const s = await startScheduler()
  const { bad, outcomes } = await five(s, { schedule: { onEvent: { source: 'ci' } }, target: call('ok') })
  const mend = await refusing(s, 'insert', 'active_run', `new.activity_id = '${bad}'`)
  for (const id of ['1', '2']) await publish(s, id)
  await s.idle()
  expect(await outcomes()).toEqual(allBut('SUCCEEDED,SUCCEEDED', ''))
  await mend(bad)
  expect(await s.runs(bad)).toMatchObject([{ output: '1' }, { output: '2' }])
})

it('ends the other pauses', async () => {
  const s = await startScheduler()
  const { ids, bad } = await five(s, { schedule: never, target: call('ok') })
  for (const id of ids) await s.setEnabled(id, false, { until: iso(START + HOUR) })
  const mend = await refusing(s, 'update', 'activity_state', `new.id = '${bad}'`)
  const enabled = () => Promise.all(ids.map(async (id) => String((await s.activity(id)).enabled)))
  await s.advance(HOUR)
  expect(await enabled()).toEqual(allBut('true', 'false'))
  await mend(bad)
  expect(await enabled()).toEqual(allBut('true', 'true'))
})

/** Each of the five has a run, and the second one's cannot be changed. */
async function fiveRuns(s, input, prepare = async () => {}) {
  await s.must('registerAction', { input: { code: 'remote' } })
  const { ids, outcomes } = await five(s, { schedule: never, ...input })
  const runs = []
  for (const id of ids) runs.push(await s.runNow(id))
  await s.idle()
  await prepare()
  const mend = await refusing(s, 'update or delete', 'active_run', `old.id = '${runs[1].id}'`)
  return { outcomes, mend: () => mend(runs[1].id) }
}

it('times out the other runs', async () => {
  const s = await startScheduler()
  const { outcomes, mend } = await fiveRuns(s, { target: call('remote'), execution: { scheduleToStartTimeout: '1h' } })
  await s.advance(HOUR)
  expect(await outcomes()).toEqual(allBut('TIMED_OUT/SCHEDULE_TO_START', 'QUEUED'))
  await mend()
  expect((await outcomes())[1]).toBe('TIMED_OUT/SCHEDULE_TO_START')
})

it('lets the other runs into a node', async () => {
  const s = await startScheduler()
  const setState = (state) => s.must('saveNode', { input: { path: '/projects/default', state } })
  await setState('PAUSED')
  const { outcomes, mend } = await fiveRuns(s, { target: call('ok') })
  await setState('READY')
  await s.idle()
  expect(await outcomes()).toEqual(allBut('SUCCEEDED', 'QUEUED/NODE_PAUSED'))
  await mend()
  expect((await outcomes())[1]).toBe('SUCCEEDED')
})

it('claims the other retries', async () => {
  const s = await startScheduler()
  const execution = { retryPolicy: { initialInterval: '1h' } }
  const { outcomes, mend } = await fiveRuns(s, { target: call('fail', { until: 2 }), execution })
  await s.advance(HOUR)
  expect(await outcomes()).toEqual(allBut('SUCCEEDED', 'RETRYING'))
  await mend()
  expect((await outcomes())[1]).toBe('SUCCEEDED')
})

it('gives a worker the other runs', async () => {
  const s = await startScheduler()
  const { outcomes, mend } = await fiveRuns(s, { target: call('remote') })
  while ((await s.must('claim', { actions: ['remote'], limit: 10 })).claimed.length > 0);
  expect(await outcomes()).toEqual(allBut('RUNNING', 'QUEUED'))
  await mend()
})

it("recovers a dead server's other runs", async () => {
  const s = await startScheduler()
  const strand = () =>
    s.app.db.query(
      "update active_run set server_id = gen_random_uuid(), status = 'RUNNING', attempt = 1, attempt_started_at = fired_at",
    )
  const { outcomes, mend } = await fiveRuns(s, { target: call('remote') }, strand)
  s.app.engine['wake']('rescue')
  await s.idle()
  expect(await outcomes()).toEqual(allBut('RETRYING/WORKER_LOST', 'RUNNING'))
  await mend()
})

// Citus allows no trigger on a distributed table.
it.skipIf(onCitus)('removes the other old runs', async () => {
  const s = await startScheduler()
  const { id } = await s.create({ schedule: never, target: call('ok'), overlapPolicy: 'ALLOW' })
  const ids = []
  for (let n = 0; n < 15; n++) ids.push((await s.runNow(id)).id)
  await s.idle()
  const mend = await refusing(s, 'delete', 'run_history', `old.id = '${ids[1]}'`)
  await s.advance(31 * DAY)
  expect((await s.runs(id)).map((run) => run.id)).toEqual([ids[1], ...ids.slice(5)])
  await mend(ids[1])
})
