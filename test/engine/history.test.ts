// How a run gets from the active runs into the history, and that a reader sees it once on the way.
import fc from 'fast-check'
import { describe, expect, it, onTestFinished } from 'vitest'
import { archive } from '../../src/engine/maintenance/archiver.js'
import { onCitus } from '../support/citus.js'
import { brief, call, HOUR, iso, startScheduler } from '../support/scheduler.js'
import { START } from '../support/server.js'

const counts = async (s) =>
  (
    await s.app.db.query(
      'select (select count(*) from active_run) as active, (select count(*) from run_history) as ended',
    )
  )[0]

it('holds a run among the active ones until it ends, and then in the history alone', async () => {
  const s = await startScheduler()
  await s.create({ schedule: { every: '1h' }, target: call('hold') })
  await s.settle(HOUR)
  expect(await counts(s)).toEqual({ active: 1, ended: 0 })
  await s.release(0, 'done')
  expect(await counts(s)).toEqual({ active: 0, ended: 1 })
  expect(await s.runs()).toMatchObject([{ status: 'SUCCEEDED', output: 'done', startedAt: iso(START + HOUR) }])
})

it('takes a large input along that the ending transaction never read', async () => {
  const s = await startScheduler()
  await s.must('registerAction', { input: { code: 'remote' } })
  const { id } = await s.create({ schedule: { every: '1h' }, target: call('remote') })
  const input = 'x'.repeat(100_000)
  const run = await s.runNow(id, { input })
  await s.cancel(run.id)
  await s.idle()
  expect(await s.run(run.id, 'status input')).toEqual({ status: 'CANCELLED', input })
})

describe("an activity's sole run", () => {
  const versionOf = async (s) => (await s.app.db.query('select version from activity_state'))[0].version

  it('succeeds without a write to the state', async () => {
    const s = await startScheduler()
    await s.create({ schedule: { every: '1h' }, target: call('hold') })
    await s.settle(HOUR)
    const before = await versionOf(s)
    await s.release(0)
    expect([brief(await s.runs()), await versionOf(s)]).toEqual([['SUCCEEDED'], before])
  })

  it('leaves the same records, notifications and state as one that ends under the lock', async () => {
    const input = fc.constantFrom({ until: 1 }, { until: 2 }, { until: 9 }, { error: { retryable: false } })
    const activity = fc.record({
      input,
      overlapPolicy: fc.constantFrom('SKIP', 'QUEUE', 'REPLACE'),
      pauseAfterFailures: fc.constantFrom(2, null),
    })
    const activities = fc.sample(activity, { seed: 2, numRuns: 20 }).map(({ input, ...fields }, index) => ({
      ...fields,
      key: `${index}`,
      schedule: { every: '1h' },
      target: call('fail', input),
      execution: { retryPolicy: { maximumAttempts: 2, initialInterval: index % 2 ? '90m' : '1s' } },
    }))
    async function play(locking: boolean) {
      const s = await startScheduler()
      const { completer } = s.app.engine['dispatcher']
      const deliver = completer['deliver'].bind(completer)
      let unlocked = 0
      completer['deliver'] = (entries, wouldLock = true) => {
        if (!wouldLock) unlocked += entries.length
        return deliver(entries, locking || wouldLock)
      }
      await s.apply(activities)
      for (let step = 0; step < 16; step++) await s.advance(step % 2 ? 1001 : HOUR / 2)
      expect(unlocked).toBeGreaterThan(activities.length)
      const { scheduledActivities } = await s.gql(`{ scheduledActivities { nodes {
        key disabledReason runCount runs { nodes { status reason attempt scheduledAt finishedAt output } } } } }`)
      return [scheduledActivities, (await s.notifications()).map(({ title }) => title).sort()]
    }
    expect(await play(false)).toEqual(await play(true))
  })
})

// The statements for a distributed history work on ordinary tables too, so every database can test them.
describe.skipIf(onCitus)('a history that is archived in batches', () => {
  async function archiving() {
    const s = await startScheduler()
    await s.app.db.query(
      'update archive_head set is_distributed = true; update log_head set config_version = config_version + 1',
    )
    await s.idle()
    const { id } = await s.create({ schedule: { every: '1h' }, target: call('ok') })
    const seen = async () => {
      const { runs, scheduledActivity } = await s.gql(
        'query ($id: ID!) { runs { totalCount nodes { status } } scheduledActivity(id: $id) { runs { totalCount nodes { status } } } }',
        { id },
      )
      expect(scheduledActivity.runs).toEqual(runs)
      return [runs.totalCount, ...brief(runs.nodes)]
    }
    return { s, seen }
  }

  it('shows each run once at every step, also when a batch is cut off and repeated', async () => {
    const { s, seen } = await archiving()
    await s.app.engine['loops'].archive.stop()
    await s.advance(HOUR)
    expect([await counts(s), await seen()]).toEqual([{ active: 1, ended: 0 }, [1, 'SUCCEEDED']])

    await s.app.db.query(
      `create function cut() returns trigger language plpgsql as $$ begin raise 'It is cut off.'; end $$;
       create trigger cut before delete on active_run execute function cut()`,
    )
    onTestFinished(() => s.app.db.query('drop function cut cascade').then(() => {}))
    await expect(archive(s.app)).rejects.toThrow('It is cut off.')
    expect([await counts(s), await seen()]).toEqual([{ active: 1, ended: 1 }, [1, 'SUCCEEDED']])

    await s.app.db.query('drop trigger cut on active_run')
    await s.advance(HOUR)
    await archive(s.app)
    expect([await counts(s), await seen()]).toEqual([{ active: 1, ended: 1 }, [2, 'SUCCEEDED', 'SUCCEEDED']])
    await archive(s.app)
    expect([await counts(s), await seen()]).toEqual([{ active: 0, ended: 2 }, [2, 'SUCCEEDED', 'SUCCEEDED']])
  })

  it('is archived by itself', async () => {
    const { s } = await archiving()
    await s.advance(HOUR)
    expect(await counts(s)).toEqual({ active: 0, ended: 1 })
  })
})
