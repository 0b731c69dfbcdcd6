import { describe, expect, it } from 'vitest'
import { chromiumPath } from '../support/browser.js'
import { call, HOUR, iso, startScheduler } from '../support/scheduler.js'
import { START } from '../support/server.js'
import { fill, see, submit, useBrowser } from './visit.js'

describe.runIf(chromiumPath)('timing in the activity dialog', { timeout: 120_000 }, () => {
  const visit = useBrowser()

  it('previews a shift, saves it, and marks a moved occurrence', async () => {
    const s = await startScheduler()
    await s.must('saveCalendar', { input: { code: 'weekends', crons: ['* * * * SAT,SUN'] } })
    const { id } = await s.create({ schedule: { cron: '0 9 * * FRI,SAT' }, target: call('ok') })
    const page = await visit(s, `/activities/${id}`)
    await page.getByRole('link', { name: 'Edit' }).click()
    await page.getByText('Timing, overlap and calendars').click()
    await fill(page, { 'Cron expression': '0 9 * * FRI,SAT' })
    await page.getByLabel('During weekends').selectOption({ label: 'Move to the free day before' })
    await see(page.getByRole('region', { name: 'Preview' }), 'moves it from 2030-01-12T09:00:00.000Z')
    await submit(page, 'Save')
    expect((await s.activity(id)).definition.calendars).toEqual([
      { code: 'weekends', defer: false, shift: 'PREVIOUS_DAY' },
    ])

    const upcoming = await visit(s, `/activities/${id}/upcoming`)
    await upcoming.getByRole('button', { name: /^Skip Sat, Jan 12/ }).click()
    await upcoming.getByRole('button', { name: /^Restore Sat, Jan 12/ }).waitFor()
  })

  it('keeps the instant of a finished one-off whose zone is changed', async () => {
    const s = await startScheduler()
    const schedule = { runAt: iso(START + HOUR) }
    const { id } = await s.create({ schedule, target: call('ok') })
    await s.advance(2 * HOUR)
    const page = await visit(s, `/activities/${id}`)
    await page.getByRole('link', { name: 'Edit' }).click()
    await submit(page, 'Save', { 'Time zone': 'Asia/Tokyo' })
    await s.idle()
    expect((await s.activity(id)).definition).toMatchObject({ schedule, timeZone: 'Asia/Tokyo' })
    expect(s.calls).toHaveLength(1)
  })
})
