import { readFile } from 'node:fs/promises'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { member, runNow, save, tokenFor } from '../api/scenery.js'
import { chromiumPath } from '../support/browser.js'
import { DAY, HOUR, iso, MINUTE } from '../support/scheduler.js'
import { START, startTestServer } from '../support/server.js'
import {
  agentFor,
  call,
  create,
  dialogOf,
  errorAt,
  fill,
  go,
  must,
  NEVER,
  patiently,
  press,
  regionOf,
  rowCount,
  rowOf,
  see,
  submit,
  useBrowser,
} from './visit.js'

describe.runIf(chromiumPath)('the dashboard says only what is so', { timeout: 120_000 }, () => {
  const visit = useBrowser()
  let server, talking
  const actions = {
    echo: { handler: (input) => input, groups: ['*'] },
    fail() {
      throw new Error('The disk is full')
    },
    talk: (_input, context) =>
      new Promise((resolve) => {
        talking = context
        context.signal.addEventListener('abort', () => resolve(null))
      }),
  }
  const once = { execution: { retryPolicy: { maximumAttempts: 1 } } }
  const settle = (ms = 0) => server.advance(ms, { attempts: false })
  const today = () => Math.floor(server.clock.now() / DAY) * DAY
  beforeAll(async () => void (server = await startTestServer({ config: { actions } })))
  afterAll(() => server?.close())

  async function startTalking(more = {}) {
    talking = undefined
    const id = await create(server, { target: call('talk'), ...more })
    const run = await runNow(server, id)
    await expect.poll(() => talking, patiently).toBeDefined()
    return { id, run, stop: () => must(server, `cancelRun(id: "${run}")`) }
  }

  it('counts exactly its range, lists what failed in it and what runs, and begins days at local midnight', async () => {
    const id = await create(server, { name: 'Doomed', schedule: { cron: '0 12 * * *' }, target: call('fail'), ...once })
    await server.setTime(START + 2 * MINUTE)
    await runNow(server, id)
    await server.idle()
    await server.setTime(START + 6 * HOUR + 5 * MINUTE)
    await must(server, `backfill(id: "${id}", from: "2030-01-01T00:00:00Z", to: "2030-01-04T00:00:00Z")`)
    await server.idle()
    const busy = await startTalking({ name: 'Busy', overlapPolicy: 'QUEUE' })
    for (let n = 0; n < 6; n++) await runNow(server, busy.id)

    const page = await visit(server, '/', server.token, { timezoneId: 'America/Los_Angeles' })
    await page.getByRole('link', { name: /^Failed 3 in the last 6 hours/ }).waitFor()
    await see(regionOf(page, 'Failing'), 'The disk is full')
    await see(regionOf(page, 'Running').locator('li').first(), /^Running$/)
    await press(page, '7d')
    // Midnight of January 8 there is 08:00 UTC, and the axis runs from three and a half days ago.
    const left = await page
      .locator('.axis small', { hasText: 'Tue, Jan 8' })
      .evaluate(({ style }) => parseFloat(style.left))
    expect(left).toBeCloseTo(50 + (100 * (START + 32 * HOUR - server.clock.now())) / (7 * DAY), 1)
    await must(server, `deleteScheduledActivity(id: "${busy.id}")`)
    await must(server, `deleteScheduledActivity(id: "${id}")`)
    await busy.stop()
  })

  it('counts down to the next occurrence that will run, and previews the others as skipped', async () => {
    const [marked, holiday, next] = [1, 2, 3].map((days) => iso(today() + days * DAY))
    await must(server, `saveCalendar(input: { code: "holidays", dates: ["${holiday.slice(0, 10)}"] })`)
    const id = await create(server, {
      name: 'Nightly',
      schedule: { cron: '0 0 * * *' },
      calendars: [{ code: 'holidays' }],
    })
    await must(server, `skipOccurrence(id: "${id}", at: "${marked}")`)
    const page = await visit(server, '/activities?search=nightly')
    await rowOf(page, 'Nightly').locator(`time[datetime="${next}"]`).waitFor()
    await go(page, '/')
    await see(regionOf(page, 'Next').locator('li').first(), /^Skipped$/)
    await go(page, `/activities/${id}/edit`)
    const struck = () =>
      regionOf(page, 'Preview')
        .locator('s time')
        .evaluateAll((times) => times.map(({ dateTime }) => dateTime))
    await expect.poll(struck, patiently).toEqual([marked, holiday])
    await page.locator(`.facts time[datetime="${next}"]`).waitFor()
  })

  it('shows the groups and the pause that a node inherits, and closes the default project when its groups are emptied', async () => {
    await must(server, 'saveProjectNode(input: { path: "/projects/web", groups: ["devs"], state: PAUSED })')
    await must(server, 'saveProjectNode(input: { path: "/projects/web/environments/dev" })')
    const page = await visit(server, '/catalog/nodes')
    await see(rowOf(page, 'web / dev'), 'with web')
    expect(await rowOf(page, 'web / dev').innerText()).toMatch(/Paused\s+with web\s+devs\s+through web/)
    await press(page, 'Edit /projects/default')
    await submit(page, 'Save', { 'Groups that may use it': '' })
    await see(rowOf(page, '/projects/default'), 'Admins')
    expect(await server.gql('{ projectNodes { path } }', {}, await member(server, 'outsider'))).toEqual({
      projectNodes: [],
    })
    await must(server, 'saveProjectNode(input: { path: "/projects/default", groups: ["*"] })')
  })

  it('tells what became of each request, names subjects in the audit log, and filters it', async () => {
    await must(server, 'saveProjectNode(input: { path: "/projects/old", groups: ["*"] })')
    const id = await create(server, { name: 'Wanted', nodePath: '/projects/old' })
    const { token } = await agentFor(server, 'helper', [id])
    for (const request of ['deleteScheduledActivity', 'runNow'])
      await must(server, `${request}(id: "${id}")`, '', token)
    await must(server, 'saveProjectNode(input: { path: "/projects/old", state: ARCHIVED })')
    await server.gql('mutation { saveUser(input: { username: "starred", groups: ["*"] }) { __typename } }')

    const page = await visit(server, '/confirmations')
    await press(page.locator('.messages li', { hasText: 'to delete' }), 'Deny')
    await press(page.locator('.messages li', { hasText: 'to run' }), 'Approve')
    await see(page, 'Approved. The run of Wanted was rejected')
    await go(page, '/audit')
    for (const text of ['Approved, then rejected', 'Denied a delete']) await see(rowOf(page, 'Answer an agent'), text)
    await see(rowOf(page, 'Delete an activity').filter({ hasText: 'Wanted' }), 'Only asked')
    await see(rowOf(page, 'Create a token').first(), /^admin$/)
    await page.getByRole('link', { name: '/projects/old' }).first().click()
    await expect.poll(() => rowCount(page), patiently).toBe(2)
    await go(page, '/audit?user=admin')
    await page.getByLabel('Operation').selectOption({ label: 'Save a user' })
    await page.getByLabel('Result').selectOption('refused')
    await expect
      .poll(() => page.locator('tbody tr').allInnerTexts(), patiently)
      .toEqual([expect.stringMatching(/starred\s+Refused: invalid/)])
  })

  it('keeps the place in a live log, shows it as a terminal would, and says where it was cut', async () => {
    const { run, stop } = await startTalking()
    const page = await visit(server, `/runs/${run}`)
    const log = page.getByRole('log')
    const say = (lines) => (lines.forEach((line) => talking.log(line)), settle(1000))
    await say([
      '\x1b]0;title\x07\x1b[?25l10%\r\x1b[2K\x1b[1;32mdonx\be\x1b(B\x1b[m\x07',
      ...Array.from({ length: 60 }, (_, n) => `early ${n}`),
    ])
    await see(log, 'early 59')
    expect(await log.locator('span').first().textContent()).toBe('done')
    await log.evaluate(
      (box) => new Promise((resolve) => (box.addEventListener('scrollend', resolve), box.scrollTo(0, 100))),
    )

    await say([...Array(20).fill('x'.repeat(60_000)), ...Array.from({ length: 1001 }, (_, n) => `late ${n}`)])
    await page.getByRole('button', { name: 'Show new lines' }).waitFor()
    expect(await log.evaluate(({ scrollTop, children }) => [scrollTop, children.length])).toEqual([100, 61])
    await press(page, 'Show new lines')
    await see(page, 'the download has more. Only the last 1 MiB of a log is kept, so its start was cut.')
    const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Download')])
    const lines = (await readFile(await download.path(), 'utf8')).trimEnd().split('\n')
    expect(lines[0]).toMatch(/^\[The first 180,\d{3} bytes of this log were cut/)
    expect(lines).toHaveLength(1 + 17 + 1001)
    await stop()
  })

  it('gives the cancelling as the reason of a run that was cancelled between retries', async () => {
    const run = await runNow(
      server,
      await create(server, { target: call('fail'), execution: { retryPolicy: { initialInterval: '90s' } } }),
    )
    await settle()
    const page = await visit(server, `/runs/${run}`)
    await see(page.locator('.notice'), 'The disk is full')
    await press(page, 'Cancel run')
    await submit(page, 'Stop the run')
    await see(page.locator('.notice'), 'It was cancelled by admin.')
  })

  it('draws a workflow whose first child is a notice', async () => {
    await must(server, 'saveProjectNode(input: { path: "/projects/late", state: PAUSED })')
    await must(server, `saveEndpoint(input: { code: "hook", url: "${server.url}/healthz" })`)
    await save(server, 'publishWorkflow', 'PublishWorkflowInput', {
      code: 'told',
      steps: [{ id: 'only', target: call('echo') }],
    })
    const id = await create(server, {
      nodePath: '/projects/late',
      target: { workflow: { code: 'told' } },
      notify: [{ on: ['FIRED'], endpoint: 'hook' }],
    })
    const page = await visit(server, `/runs/${await runNow(server, id)}`)
    await must(server, 'saveProjectNode(input: { path: "/projects/late", state: READY })')
    await see(page.locator('.step'), 'only')
    await see(page.locator('tbody tr').first(), 'Notice to an endpoint')
  })

  it('holds a list still when its tab comes back, and catches up once updates resume', async () => {
    const id = await create(server, { name: 'Latecomer' })
    await server.idle()
    const page = await visit(server, '/runs')
    await page.locator('tbody').waitFor()
    await press(page, 'Hold still')
    await runNow(server, id)
    const asked = []
    const note = (request) => asked.push(/query (\w+)/.exec(request.postData())?.[1])
    page.on('request', note)
    await page.evaluate(() => document.dispatchEvent(new Event('visibilitychange', { bubbles: true })))
    // Every view that is not held reads again, and one that watches events does so a step later than this one.
    await expect.poll(() => asked, patiently).toEqual(expect.arrayContaining(['Me', 'LatestNotifications']))
    page.off('request', note)
    expect(asked).not.toContain('Runs')
    await press(page, 'Resume updates')
    await see(page.locator('tbody'), 'Latecomer')
  })

  it('keeps Users, Catalog and Quotas live', async () => {
    const token = await member(server, 'quinn')
    const [users, catalog, quotas] = [
      await visit(server, '/users'),
      await visit(server, '/catalog/calendars'),
      await visit(server, '/quotas', token),
    ]
    await Promise.all([
      see(users, 'quinn'),
      catalog.locator('.card > :not(.loading)').first().waitFor(),
      see(quotas, '0 of 20'),
    ])
    await must(server, 'saveUser(input: { username: "newcomer" })')
    await must(server, 'saveCalendar(input: { code: "brand-new" })')
    await must(server, 'setQuota(input: { username: "quinn", kind: ACTIVE, limit: 77 })')
    await Promise.all([see(users, 'newcomer'), see(catalog, 'brand-new'), see(quotas, '0 of 77')])
  })

  it('finds "Sync 1" among many that hold it, and an unnamed activity by the one name that it has', async () => {
    const first = await create(server, { name: 'Sync 1' })
    const activities = Array.from({ length: 22 }, (_, n) => ({
      key: `s${n}`,
      name: `${n % 2 ? 'A sync' : 'Sync'} ${178 + n}`,
      schedule: NEVER,
      target: call('echo'),
    }))
    await save(server, 'applyScheduledActivities', 'ApplyScheduledActivitiesInput', { activities })
    const unnamed = await create(server, { target: call('fail'), ...once })
    await runNow(server, unnamed)
    const page = await visit(server, '/notifications')
    await see(page.locator('.messages'), unnamed)
    for (const [text, id] of [
      ['Sync 1', first],
      [unnamed, unnamed],
    ]) {
      await page.keyboard.press('/')
      await page.keyboard.insertText(text)
      await page.getByRole('option', { name: text, exact: true }).waitFor()
      await page.keyboard.press('Enter')
      await page.getByRole('heading', { name: text, exact: true }).waitFor()
      expect(page.url()).toContain(id)
    }
  })

  it('words refusals and verdicts for people, with times in their zone', async () => {
    const page = await visit(server, '/activities/new', await member(server, 'mia'), {
      timezoneId: 'America/Los_Angeles',
    })
    await page.getByRole('radio', { name: 'Notification' }).click()
    await fill(page, { Title: 'Hi', 'Cron expression': '*/5 * * * *', 'Maximum run count': '1.5' })
    await press(page, 'Create')
    expect(await errorAt(page, 'Maximum run count')).toMatch(/^Give a whole number/)
    await fill(page, { 'Maximum run count': '' })
    await press(page, 'Create')
    expect(await dialogOf(page).getByRole('alert').innerText()).toMatch(
      /^Over the quota “Fires in 24 hours” of the user "mia": .* from \w{3} \d+, \d\d:\d\d:00, and .* under Users\.$/,
    )

    const at = (Math.floor(server.clock.now() / HOUR) + 1) * HOUR
    await server.setTime(at - 1000)
    const { id, stop } = await startTalking({ schedule: { cron: '0 * * * *' } })
    await settle(1000)
    const admin = await visit(server, `/activities/${id}?at=${iso(at)}`)
    await see(admin.locator('.verdict'), /^Another run stood in$/)
    expect(await admin.locator('main').innerText()).not.toMatch(
      /Deduplicated|\d{4}-\d\d-\d\dT|\b[a-z]+[A-Z]\w+|\b[A-Z]{4,}\b/,
    )
    await stop()
    await must(server, `deleteScheduledActivity(id: "${id}")`)
  })

  it('offers a token nothing that it may not do', async () => {
    const [seen, own] = [await create(server, { name: 'Seen' }), await create(server, { name: 'Writable' })]
    const reader = await visit(server, '/', await tokenFor(server, { readOnly: true }))
    const CHANGING = /^(New|Edit|Run|Revoke|Delete|Skip|Change|Default|Actions for Seen)\b/
    for (const path of [
      '/activities?search=seen',
      `/activities/${seen}/upcoming`,
      '/tokens',
      '/users',
      '/catalog/nodes',
    ]) {
      await go(reader, path)
      await reader.locator('tbody').first().waitFor()
      const names = await reader
        .locator('main .button')
        .evaluateAll((all) => all.map((each) => (each.ariaLabel ?? each.textContent).trim()))
      expect(
        names.filter((name) => CHANGING.test(name)),
        path,
      ).toEqual([])
      expect(await reader.locator('[role=switch]:enabled').count()).toBe(0)
    }

    const agent = await agentFor(server, 'bot', [own])
    await must(server, `setGrant(agentId: "${agent.id}", activityId: "${seen}", access: READ)`)
    const page = await visit(server, '/activities', agent.token)
    await see(page, /^\s*Live$/)
    await press(page, 'Actions for Writable')
    expect((await page.getByRole('menuitem').allInnerTexts()).join()).toMatch(/^(?!.*Backfill).*Run now.*Delete/s)
    expect(
      await page
        .getByRole('button', { name: 'Actions for Seen' })
        .or(page.getByRole('link', { name: /Tokens|Notifications/ }))
        .count(),
    ).toBe(0)
  })
})
