import { expect, it } from 'vitest'
import { call, HOUR, iso, startScheduler } from '../support/scheduler.js'
import { note, terminal } from './punctual.js'

it('writes a file whose apply undoes neither a later pause, nor the end of a passing one', async () => {
  const s = await startScheduler()
  const { punctual, write } = await terminal(s)
  const running = await s.create(note('running'))
  const resting = await s.create(note('resting'))
  const failing = await s.create(
    note('failing', {
      schedule: { every: '1h' },
      target: call('fail'),
      pauseAfterFailures: 1,
      execution: { retryPolicy: { maximumAttempts: 1 } },
    }),
  )
  await s.setEnabled(resting.id, false, { until: iso(s.clock.now() + 2 * HOUR) })
  await s.advance(HOUR)
  expect((await s.activity(failing.id)).disabledReason).toBe('TOO_MANY_FAILURES')
  const file = await write('all.yaml', (await punctual('export')).stdout)

  await s.setEnabled(running.id, false, { note: 'Incident' })
  await s.advance(HOUR)
  await s.setEnabled(failing.id, true)
  expect((await punctual('apply', file)).stdout).toBe('0 created, 0 updated, 0 deleted, 3 unchanged.')
  expect(await s.activity(running.id)).toMatchObject({ enabled: false, disabledNote: 'Incident' })
})

it('writes a file that fires, on another server, nothing that was switched off or has already run', async () => {
  const [s, other] = [await startScheduler(), await startScheduler()]
  await s.create(note('done', { schedule: { runAt: iso(s.clock.now()) } }))
  await s.create(note('off', { schedule: { every: '1m' }, enabled: false }))
  await s.idle()
  const { stdout } = await (await terminal(s)).punctual('export')
  const { punctual, write } = await terminal(other)
  expect((await punctual('apply', await write('all.yaml', stdout))).stdout).toContain('2 created')
  await other.advance(HOUR)
  expect(await other.runs()).toEqual([])
})
