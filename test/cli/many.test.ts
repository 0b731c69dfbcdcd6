import { expect, it } from 'vitest'
import { brief, call, HOUR, startScheduler } from '../support/scheduler.js'
import { note, terminal } from './punctual.js'

const ONCE = { execution: { retryPolicy: { maximumAttempts: 1 } } }

it('replays an outage, and says how many before it does', async () => {
  const s = await startScheduler()
  const { id } = await s.create({ key: 'sync', schedule: { cron: '0 * * * *' }, target: call('fail'), ...ONCE })
  for (let hours = 0; hours < 4; hours++) await s.advance(HOUR)
  await s.update(id, { target: call('ok') })
  const { punctual, json } = await terminal(s)
  const counted = '2 runs since 2030-01-07T02:30:00Z'
  const [listed, dry, unasked] = await Promise.all([
    json('runs', '--since', '90m'),
    punctual('retry', '--since', '90m', '--dry-run'),
    punctual('retry', '--since', '90m'),
  ])
  expect(listed).toHaveLength(2)
  expect(dry.stdout).toContain(`${counted} would be retried.`)
  expect(unasked).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(`^${counted} will be retried.\n.*Add --yes`),
  })
  expect(await s.runs(id)).toHaveLength(4)
  expect(await punctual('retry', '--since', '90m', '--yes')).toMatchObject({
    exitCode: 0,
    stdout: `${counted} were retried.`,
  })
  await s.idle()
  const [first] = await s.runs(id)
  expect(await json('retry', first.id, '--wait')).toMatchObject({ cause: 'RETRY', status: 'SUCCEEDED' })
  expect(brief(await s.runs(id))).toEqual([...Array(4).fill('FAILED'), ...Array(3).fill('SUCCEEDED')])
})

it('pauses and resumes many, backfills what they missed, and deletes', async () => {
  const s = await startScheduler()
  const hourly = { schedule: { cron: '0 * * * *' } }
  const [{ id }] = await s.apply([note('bill-a', hourly), note('bill-b', hourly), note('other', hourly)])
  const { punctual, json } = await terminal(s)
  expect((await punctual('pause', '--search', 'bill', '--yes')).stdout).toBe('2 activities were paused.')
  await s.advance(2 * HOUR)
  expect(await json('resume', '--node', '/projects/default', '-y')).toMatchObject({ count: 2 })
  expect((await punctual('backfill', 'bill-a', '--since', '90m', '--yes')).stdout).toMatch(
    /^2 occurrences of bill-a .* were backfilled.$/,
  )
  expect(await s.runs(id)).toHaveLength(2)
  expect((await punctual('delete', 'bill-a')).stdout).toBe('bill-a in /projects/default was deleted. Its runs stay.')
  expect(await s.activity(id)).toMatchObject({ disabledReason: 'DELETED' })
})

it('takes no blank, and no lack of options, to mean everything', async () => {
  const { punctual } = await terminal()
  const cases = [
    [['retry', '--yes'], 'Name a run, or choose many with --since'],
    [['pause', '--search', ' ', '--yes'], '--search is blank'],
    [['pause', 'one', '--dry-run'], '--dry-run is for acting on many'],
  ] as const
  for (const [args, words] of cases)
    expect(await punctual(...args)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(words) })
})
