import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { chromiumPath } from '../support/browser.js'
import { startTestServer } from '../support/server.js'
import { create, dialogOf, field, fill, press, read, see, submit, useBrowser } from './visit.js'

// British Columbia has stayed on UTC-7 since 2026, and a browser from before then puts its winters at UTC-8.
describe.runIf(chromiumPath)("the dashboard goes by the server's zone rules", { timeout: 120_000 }, () => {
  const visit = useBrowser()
  const target = { notify: { title: 'Hello' } }
  let server
  beforeAll(async () => void (server = await startTestServer()))
  afterAll(() => server.close())

  it("shows and takes times in the browser's zone", async () => {
    const id = await create(server, { target, schedule: { cron: '0 16 * * *' } })
    const page = await visit(server, `/activities/${id}`, server.token, { timezoneId: 'America/Vancouver' })
    await page.getByLabel('Time (America/Vancouver)').fill('2030-01-15T09:00')
    await press(page, 'Explain')
    await see(page, 'Not yet')
    await see(page.getByRole('status'), 'Jan 15, 09:00:00')
    expect(new URL(page.url()).searchParams.get('at')).toBe('2030-01-15T16:00:00Z')
  })

  it("shows and takes times in the activity's zone", async () => {
    const schedule = { runAt: '2030-01-15T16:00:00Z' }
    const id = await create(server, { target, schedule, timeZone: 'America/Vancouver' })
    const page = await visit(server, `/activities/${id}`)
    await page.getByRole('link', { name: 'Edit' }).click()
    await see(dialogOf(page), 'Tue, Jan 15, 2030, 09:00:00 MST')
    expect(await field(page, 'Run at').inputValue()).toBe('2030-01-15T09:00')
    await submit(page, 'Save', { 'Run at': '2030-01-16T10:30:15' })
    expect(await read(server, id, 'nextRunAt')).toEqual({ nextRunAt: '2030-01-16T17:30:15.000Z' })
  })

  it('offers and previews the zones that the server has', async () => {
    const page = await visit(server, '/activities/new')
    await fill(page, { 'Cron expression': '0 9 * * *', 'Time zone': 'america/coyhaique' })
    await see(dialogOf(page), 'Mon, Jan 7, 2030, 09:00:00 UTC-03')
    const offered = await field(page, 'Time zone').evaluate(({ list }) => [...list.options].map(({ value }) => value))
    expect(offered).toEqual(expect.arrayContaining(['UTC', 'America/Coyhaique', 'Asia/Kolkata', 'Europe/Kyiv']))
    expect(offered).not.toContain('Asia/Calcutta')
  })
})
