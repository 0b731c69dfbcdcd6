// The usual way to fire on PostgreSQL is to prepare early, which the tests' clock turns off. Here it is on.
import { expect, it } from 'vitest'
import { play, sampleMix } from '../support/mix.js'
import { onPostgres, SECOND } from '../support/scheduler.js'

it.runIf(onPostgres).each([1, 2])('fires a mix that is prepared early as it does on time (seed %i)', async (seed) => {
  const activities = sampleMix(seed)
  const onTime = await play(activities)
  const early = await play(activities, SECOND)

  expect(early.seen).toEqual(onTime.seen)
  expect(onTime.prepared).toBe(0)
  expect(early.prepared).toBeGreaterThan(early.seen.runs.length / 2)
  const statuses = new Set(early.seen.runs.map((run) => JSON.parse(run).status))
  expect([...statuses]).toEqual(expect.arrayContaining(['SUCCEEDED', 'FAILED', 'SKIPPED', 'RUNNING']))
})
