import { expect, it } from 'vitest'
import { ZONE_DATA_VERSION } from '../../src/time/zone-data.js'
import { startScheduler } from '../support/scheduler.js'

it('has every series from the first scrape, so that the first failure is an increase', async () => {
  const { url, token } = await startScheduler()
  const answer = await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${token}` } })
  const lines = (await answer.text()).split('\n')
  expect(lines.filter((line) => line.startsWith('punctual_runs_total'))).toEqual(
    ['SUCCEEDED', 'FAILED', 'TIMED_OUT', 'CANCELLED', 'SKIPPED', 'REJECTED'].map(
      (status) => `punctual_runs_total{status="${status}"} 0`,
    ),
  )
  const declared = lines.filter((line) => line.startsWith('# TYPE')).map((line) => line.split(' ')[2])
  expect(declared.filter((name) => !lines.some((line) => line.startsWith(name)))).toEqual([])
  expect(lines).toContain(`punctual_zone_data_info{version="${ZONE_DATA_VERSION}"} 1`)
})
