import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { member, save } from '../api/scenery.js'
import { chromiumPath } from '../support/browser.js'
import { startTestServer } from '../support/server.js'
import {
  call,
  create,
  dialogOf,
  errorAt,
  field,
  fill,
  patiently,
  press,
  read,
  see,
  submit,
  unfold,
  must,
  regionOf,
  useBrowser,
} from './visit.js'

describe.runIf(chromiumPath)('the activity dialog', { timeout: 120_000 }, () => {
  const visit = useBrowser()
  // What these activities call, should they fire.
  const ownUrl = () => `${server.url}/healthz`
  let server
  beforeAll(async () => {
    server = await startTestServer({ config: { actions: { work: { handler() {}, groups: ['*'] } } } })
    await save(server, 'saveEndpoint', 'SaveEndpointInput', { code: 'hook', url: ownUrl() })
    await save(server, 'saveCalendar', 'SaveCalendarInput', { code: 'holidays', dates: ['2030-01-08'] })
    await save(server, 'publishWorkflow', 'PublishWorkflowInput', {
      code: 'flow',
      steps: [{ id: 'a', target: call('work') }],
    })
    await save(server, 'saveProjectNode', 'SaveProjectNodeInput', {
      path: '/projects/default',
      gitRemotes: [{ name: 'origin', url: 'file:///nowhere.git' }],
    })
  })
  afterAll(() => server?.close())

  const kind = (page, name) => page.getByRole('radio', { name, exact: true }).click()
  const previewOf = (page) => regionOf(page, 'Preview')
  const definitionOf = async (id) => (await read(server, id, 'definition')).definition

  it.each([
    [
      'Cron',
      { 'Cron expression': ' 0  9 * * mon ' },
      { cron: '0 9 * * mon' },
      'HTTP request',
      { 'Saved endpoint': 'hook', Body: '\uFEFF{\r\n\t"a": 1\r\n}\r\n' },
      { outbound: { endpoint: 'hook', body: { a: 1 } } },
    ],
    [
      'Interval',
      { Every: '90 MIN' },
      { every: 'PT1H30M' },
      'Action',
      { Action: 'work', Input: '[1]' },
      call('work', [1]),
    ],
    [
      'Once',
      { 'Run at': '2030-07-01T09:00', 'Time zone': 'asia/tokyo' },
      { runAt: '2030-07-01T00:00:00.000Z' },
      'Workflow',
      { Workflow: 'flow', Version: '1' },
      { workflow: { code: 'flow', version: 1 } },
    ],
    [
      'RRULE',
      { Rule: 'FREQ=MONTHLY;BYDAY=-1FR' },
      { rrule: 'FREQ=MONTHLY;BYDAY=-1FR' },
      'Git change',
      {
        Action: 'work',
        'Git remote': 'origin',
        'Branch, tag or commit': 'main',
        'Only when there are new commits': true,
        'Paths that count': 'src/**\r\n\r\n *.{a,b} ',
      },
      {
        change: {
          action: 'work',
          gitRemote: 'origin',
          gitRev: 'main',
          newCommitsOnly: true,
          commitFilter: ['src/**', '*.{a,b}'],
        },
      },
    ],
    [
      'On event',
      { 'Event source': 'shop', 'Payload contains': '{"paid": true}' },
      { onEvent: { source: 'shop', match: { paid: true } } },
      'Notification',
      { Title: 'Paid' },
      { notify: { title: 'Paid' } },
    ],
  ])(
    'creates with a schedule of the kind %s, and saves it back unchanged',
    async (when, timing, schedule, what, doing, target) => {
      const page = await visit(server, '/activities/new')
      await kind(page, when)
      await kind(page, what)
      await submit(page, 'Create', { ...timing, ...doing })
      const id = page.url().split('/').at(-1)
      expect(await definitionOf(id)).toMatchObject({ schedule, target })
      await page.getByRole('link', { name: 'Edit' }).click()
      await submit(page, 'Save')
      expect(await read(server, id, 'revision')).toEqual({ revision: 1 })
    },
  )

  it('previews as one types, with clock changes and calendars marked', async () => {
    const page = await visit(server, '/activities/new')
    await see(previewOf(page), 'Every 5 minutes')
    await fill(page, { 'Cron expression': '30 2 * * *', 'Time zone': 'America/New_York' })
    await see(previewOf(page), 'Mon, Jan 7, 2030, 02:30:00 EST')
    await see(previewOf(page), 'Sun, Mar 10, 2030, 03:00:00 EDT')
    await see(previewOf(page), 'from 02:00 to 03:00')
    await page.getByText('Timing, overlap and calendars').click()
    await page.getByLabel('During holidays').selectOption('skip')
    await see(previewOf(page).locator('s'), 'Tue, Jan 8, 2030')
    await fill(page, { 'Cron expression': '0 0 9 * * *' })
    expect(await errorAt(page, 'Cron expression')).toMatch(/6 fields/)
    expect(await previewOf(page).locator('li').count()).toBe(0)
  })

  it('shows each refusal at its field, in a closed section too, and keeps what was typed', async () => {
    const page = await visit(server, '/activities/new')
    await press(page, 'Create')
    expect(await errorAt(page, 'URL')).toBe('Fill this in.')
    await fill(page, { Name: 'Kept', URL: ownUrl(), Body: '{\n"a": 1,\n}', 'Maximum run count': 'ten' })
    await press(page, 'Create')
    expect(await errorAt(page, 'Body')).toMatch(/not JSON.*line 3/)
    expect(await errorAt(page, 'Maximum run count')).toBe('Give a whole number that is not negative, such as 3.')
    await fill(page, { Body: '', 'Maximum run count': '0' })
    await press(page, 'Create')
    await expect.poll(() => errorAt(page, 'Maximum run count'), patiently).toMatch(/Give 1 or more/)

    await page.getByText('Retries and timeouts').click()
    await fill(page, { 'Maximum run count': '', 'First wait': '30' })
    await page.getByText('Retries and timeouts').click()
    await press(page, 'Create')
    expect(await errorAt(page, 'First wait')).toMatch(/^"30" has no unit/)
    expect(await field(page, 'First wait').evaluate((input) => input === document.activeElement)).toBe(true)
    await submit(page, 'Create', { 'First wait': '30s' })
    await page.getByRole('heading', { name: 'Kept' }).waitFor()
  })

  it('changes only what was edited, and keeps hidden header values', async () => {
    const id = await create(server, {
      schedule: { every: '1h' },
      startAt: '2030-11-03T06:30:00.123Z',
      timeZone: 'America/New_York',
      target: { outbound: { url: ownUrl(), headers: { authorization: 'secret' } } },
      execution: { retryPolicy: { maximumAttempts: 2 }, headers: { tenant: 'x' } },
      overlapPolicy: 'QUEUE',
      calendars: [{ code: 'holidays', defer: true }],
      metadata: { a: [null] },
    })
    const before = await definitionOf(id)
    const page = await visit(server, `/activities/${id}/edit`)
    await page.getByText('Retries and timeouts').click()
    await submit(page, 'Save', { Method: 'PUT', 'Maximum attempts': '' })
    expect(await definitionOf(id)).toEqual({
      ...before,
      target: { outbound: { ...before.target.outbound, method: 'PUT' } },
      execution: { headers: { tenant: null } },
    })
  })

  it('previews what an edit will do to an interval whose start nobody chose', async () => {
    const id = await create(server, { schedule: { every: '7d' } })
    await server.advance(3_600_000)
    const page = await visit(server, `/activities/${id}/edit`)
    const first = () => previewOf(page).locator('li time').first().getAttribute('datetime')
    expect(await field(page, 'Every').inputValue()).toBe('7d')
    await expect.poll(first, patiently).toBe('2030-01-14T00:00:00.000Z')
    await fill(page, { Every: '1d' })
    await expect.poll(first, patiently).toBe('2030-01-08T01:00:00.000Z')
    await submit(page, 'Save')
    expect(await read(server, id, 'nextRunAt')).toEqual({ nextRunAt: '2030-01-08T01:00:00.000Z' })
  })

  it('previews a shift in the activity’s zone, saves it, and marks a moved occurrence', async () => {
    await must(server, 'saveCalendar(input: { code: "weekends", crons: ["* * * * SAT,SUN"] })')
    const id = await create(server, { schedule: { cron: '0 9 * * FRI,SAT' }, timeZone: 'Europe/Paris' })
    const page = await visit(server, `/activities/${id}/edit`)
    await unfold(page, 'Timing')
    await page.getByLabel('During weekends').selectOption({ label: 'Move to the free day before' })
    await see(previewOf(page), 'moves it from Sat, Jan 12, 2030, 09:00:00 CET')
    await submit(page, 'Save')
    expect((await definitionOf(id)).calendars).toEqual([{ code: 'weekends', defer: false, shift: 'PREVIOUS_DAY' }])
    await page.getByRole('link', { name: 'Upcoming' }).click()
    await page.getByRole('button', { name: /^Skip Sat, Jan 12/ }).click()
    await page.getByRole('button', { name: /^Restore Sat, Jan 12/ }).waitFor()
  })

  it('takes notify rules in a form, places a refusal in its row, and keeps the options of others', async () => {
    const kept = {
      target: { actionCall: { action: 'work', input: '{{ a }}', literal: true } },
      alertTo: ['hook'],
      succeedWithin: 'PT1H',
    }
    const id = await create(server, {
      ...kept,
      notify: [
        { on: ['SKIPPED'], groups: ['old'] },
        { on: ['FAILED'], endpoint: 'hook' },
      ],
    })
    const page = await visit(server, `/activities/${id}/edit`)
    await unfold(page, 'Notifications')
    await press(page, 'Remove rule 1')
    await press(page, 'Add a rule')
    await fill(page, { Users: 'nobody', Groups: 'ops, dev', 'Timed out': true, Input: '"{{ b }}"' })
    await press(page, 'Save')
    expect(await errorAt(page, 'Users')).toBe('There is no user "nobody".')
    await submit(page, 'Save', { Users: 'admin' })
    expect(await definitionOf(id)).toMatchObject({
      ...kept,
      target: { actionCall: { input: '{{ b }}', literal: true } },
      notify: [
        { on: ['FAILED'], endpoint: 'hook' },
        { on: ['TIMED_OUT'], usernames: ['admin'], groups: ['ops', 'dev'] },
      ],
    })
  })

  it('does not overwrite a change that was made while it was open', async () => {
    const id = await create(server, { name: 'First' })
    const page = await visit(server, `/activities/${id}/edit`)
    await fill(page, { Name: 'Mine' })
    await server.gql(
      'mutation ($id: ID!) { updateScheduledActivity(id: $id, input: { name: "Theirs" }) { __typename } }',
      { id },
    )
    await expect.poll(() => page.title(), patiently).toBe('Theirs · Punctual')
    await press(page, 'Save')
    await see(dialogOf(page).getByRole('alert'), 'somebody has changed it')
    expect(await read(server, id, 'name')).toEqual({ name: 'Theirs' })
  })

  it('starts hourly for a member, whose quota refuses every five minutes', async () => {
    const page = await visit(server, '/activities/new', await member(server, 'member'))
    expect(await field(page, 'Cron expression').inputValue()).toBe('0 * * * *')
    await kind(page, 'Notification')
    await fill(page, { Title: 'Hi', 'Cron expression': '*/5 * * * *' })
    await press(page, 'Create')
    await see(dialogOf(page).getByRole('alert'), 'the limit is 200')
    await submit(page, 'Create', { 'Cron expression': '0 * * * *' })
    expect(await page.getByRole('link', { name: 'Audit log' }).count()).toBe(0)
    await page.goto(`${server.url}/users`)
    await see(page, 'Admins only')
  })

  it('starts at five minutes while a raised quota has room for that', async () => {
    const token = await member(server, 'roomy')
    await save(server, 'setQuota', 'SetQuotaInput', { username: 'roomy', kind: 'DAILY_FIRES', limit: 400 })
    const page = await visit(server, '/activities/new', token)
    const cron = () => field(page, 'Cron expression').inputValue()
    expect(await cron()).toBe('*/5 * * * *')
    await kind(page, 'Notification')
    expect(await cron()).toBe('0 * * * *')
    await kind(page, 'Action')
    expect(await cron()).toBe('*/5 * * * *')
    await submit(page, 'Create', { Action: 'work' })
    await page.keyboard.press('n')
    expect(await cron()).toBe('0 * * * *')
  })

  // British Columbia has stayed on UTC-7 since 2026, and a browser from before then puts its winters at UTC-8.
  describe("by the server's zone rules", () => {
    it("shows and takes times in the browser's zone", async () => {
      const id = await create(server, { schedule: { cron: '0 16 * * *' } })
      const page = await visit(server, `/activities/${id}`, server.token, { timezoneId: 'America/Vancouver' })
      await page.getByLabel('Time (America/Vancouver)').fill('2030-01-15T09:00')
      await press(page, 'Explain')
      await see(page, 'Not yet')
      await see(page.getByRole('status'), 'Jan 15, 09:00:00')
      expect(new URL(page.url()).searchParams.get('at')).toBe('2030-01-15T16:00:00Z')
    })

    it("shows and takes times in the activity's zone", async () => {
      const schedule = { runAt: '2030-01-15T16:00:00Z' }
      const id = await create(server, { schedule, timeZone: 'America/Vancouver' })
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
})
