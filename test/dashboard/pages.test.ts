import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { runNow, save } from '../api/scenery.js'
import { chromiumPath } from '../support/browser.js'
import { startTestServer } from '../support/server.js'
import {
  agentFor,
  askAsAgent,
  go,
  byKeys,
  call,
  choose,
  create,
  dialogOf,
  errorAt,
  field,
  fill,
  NEVER,
  patiently,
  press,
  read,
  rowCount,
  rowOf,
  see,
  submit,
  tabTo,
  useBrowser,
} from './visit.js'

const HOUR = 3_600_000

describe.runIf(chromiumPath)("the dashboard's pages", { timeout: 120_000 }, () => {
  const visit = useBrowser()
  let server, talking
  const actions = {
    echo: (input) => input,
    fail() {
      throw Object.assign(new Error('The disk is full'), { retryable: false })
    },
    talk: (_input, context) =>
      new Promise((resolve) => {
        talking = context
        context.signal.addEventListener('abort', () => resolve(null))
      }),
  }
  beforeAll(async () => void (server = await startTestServer({ config: { actions } })))
  afterAll(() => server?.close())

  it('shows on the overview what fails and comes next, and counts down by the clock of the server', async () => {
    await create(server, { name: 'Doomed', schedule: { cron: '0 * * * *' }, target: call('fail'), maximumRunCount: 2 })
    const page = await visit(server, '/')
    const card = (name) => page.getByRole('region', { name, exact: true })
    await see(card('Next'), /^in (1h|59m.*)$/)
    await server.advance(HOUR)
    await see(card('Failing'), 'The disk is full')
    await page.getByRole('img', { name: 'Doomed: 0 succeeded, 1 failed, 1 to come' }).waitFor()
    await card('Runs by outcome').locator('.recharts-rectangle').first().waitFor()
    await card('Lateness').locator('.recharts-line-dot').first().waitFor()
    await press(page, '24h')
    await page.getByRole('link', { name: /^Failed 1 in the last 24 hours/ }).click()
    await rowOf(page, 'Doomed').waitFor()
  })

  it('searches, filters and pages activities by the address, and keeps the list live', async () => {
    const activities = Array.from({ length: 55 }, (_, n) => ({
      key: `bulk-${n}`,
      schedule: NEVER,
      target: call('echo'),
      enabled: n > 0,
    }))
    await save(server, 'applyScheduledActivities', 'ApplyScheduledActivitiesInput', { activities })
    const page = await visit(server, '/activities')
    await page.getByRole('searchbox').fill('BULK')
    await see(page, '55 activities')
    await press(page, 'Next page')
    await expect.poll(() => rowCount(page), patiently).toBe(5)
    await page.getByLabel('State').selectOption('disabled')
    await expect.poll(() => rowCount(page), patiently).toBe(1)
    expect(page.url()).toBe(`${server.url}/activities?search=BULK&state=disabled`)
    await page.reload()
    await rowOf(page, 'bulk-0').waitFor()
    await create(server, { key: 'bulk-new', enabled: false })
    await rowOf(page, 'bulk-new').waitFor()
    await page.getByRole('switch', { name: 'Enable bulk-0' }).click()
    await rowOf(page, 'bulk-0').waitFor({ state: 'detached' })
  })

  it('runs, pauses, enables and deletes from the list', async () => {
    const id = await create(server, { name: 'Chore', target: call('echo') })
    const page = await visit(server, '/activities?search=chore', server.token, { timezoneId: 'Asia/Tokyo' })
    await choose(page, 'Chore', 'Run now')
    await page.getByRole('img', { name: 'Newest first: Succeeded' }).waitFor()
    await choose(page, 'Chore', 'Run with input')
    await submit(page, 'Run now', { Input: '{"n": 1}' })
    await expect
      .poll(() => read(server, id, 'lastRun { output }'), patiently)
      .toEqual({ lastRun: { output: { n: 1 } } })
    await choose(page, 'Chore', 'Pause until')
    await submit(page, 'Pause', { 'Until (Asia/Tokyo)': '2030-02-01T09:00', Note: 'Away' })
    await see(page, 'until Feb 1, 09:00:00')
    expect(await read(server, id, 'disabledUntil disabledNote')).toEqual({
      disabledUntil: '2030-02-01T00:00:00.000Z',
      disabledNote: 'Away',
    })
    await page.locator('[aria-label="Actions for Chore"]:focus').waitFor()
    await press(page, 'Times in Asia/Tokyo')
    await see(page, 'until Feb 1, 00:00:00')
    await choose(page, 'Chore', 'Enable')
    await page.getByRole('switch', { checked: true }).waitFor()
    await choose(page, 'Chore', 'Delete')
    await submit(page, 'Delete')
    await see(page, 'No activity matches')
  })

  it('skips an occurrence, explains why it did not run, and backfills it', async () => {
    const id = await create(server, {
      name: 'Daily',
      schedule: { cron: '0 9 * * *' },
      target: call('echo'),
      maximumRunCount: 3,
    })
    const page = await visit(server, `/activities/${id}/upcoming`)
    await page.getByRole('button', { name: /^Skip Tue, Jan 8/ }).click()
    await page.getByRole('button', { name: /^Restore Tue, Jan 8/ }).click()
    await page.getByRole('button', { name: /^Skip Mon, Jan 7/ }).click()
    await page.getByRole('button', { name: /^Restore Mon, Jan 7/ }).waitFor()
    await page.getByRole('button', { name: /^Skip Tue, Jan 8/ }).waitFor()
    await server.setTime('2030-01-07T09:00:00Z')
    await server.advance(HOUR)

    const verdict = page.getByRole('region', { name: 'Why didn’t it run at…?' }).getByRole('status')
    await page.getByLabel('Time (UTC)').fill('2030-01-07T09:00')
    await press(page, 'Explain')
    await see(verdict, /^Skipped$/)
    await choose(page, 'Daily', 'Backfill')
    await submit(page, 'Backfill', { 'From (UTC)': '2030-01-07T08:00', 'To (UTC)': '2030-01-07T09:30' })
    await see(page, 'Queued 1 run')
    await see(verdict, /^Succeeded$/)
    await page.getByRole('link', { name: 'Changes' }).click()
    await rowOf(page, 'Backfill').waitFor()
    await page.getByRole('link', { name: 'Audit log' }).click()
    await see(rowOf(page, 'Backfill'), 'Daily')
  })

  it("draws the steps of a run's own workflow, and follows them", async () => {
    const steps = [
      { id: 'fetch', target: call('echo', 'fetched') },
      { id: 'wait', target: { sleep: '1m' } },
      { id: 'store', target: call('echo') },
    ]
    await save(server, 'publishWorkflow', 'PublishWorkflowInput', { code: 'flow', steps })
    const id = await create(server, { target: { workflow: { code: 'flow' } } })
    const run = await runNow(server, id)
    await server.idle()
    await server.gql(
      'mutation ($id: ID!) { updateScheduledActivity(id: $id, input: { target: { notify: { title: "x" } } }) { __typename } }',
      { id },
    )
    const page = await visit(server, `/runs/${run}`)
    const boxes = async () => (await page.locator('.step').allInnerTexts()).map((text) => text.replace(/\s+/g, ' '))
    await expect.poll(boxes, patiently).toEqual(['fetch Succeeded', 'wait Waiting', 'store Not started'])
    await server.advance(60_000)
    await expect.poll(boxes, patiently).toEqual(['fetch Succeeded', 'wait Succeeded', 'store Succeeded'])
    expect(await page.locator('.react-flow__edge').count()).toBe(2)
    await page.locator('.step').first().click()
    await page.getByRole('heading', { name: 'Step fetch' }).waitFor()
    await see(page.getByRole('region', { name: 'Output' }), '"fetched"')
    await page.goBack()
    await byKeys(page.getByRole('group', { name: 'wait, after fetch' }))
    await page.getByRole('heading', { name: 'Step wait' }).waitFor()
  })

  it('announces a notification, and answers a confirmation', async () => {
    const id = await create(server, { name: 'Reminder', target: { notify: { title: 'Water the plants' } } })
    await askAsAgent(server, 'helper', id)
    const page = await visit(server, '/confirmations')
    await see(page, 'helper asks to run Reminder')
    // Only what comes after its first reading is announced. The request to confirm is in that one.
    await page.getByRole('link', { name: /^Notifications \d/ }).waitFor()
    await press(page, 'Approve')
    await see(page, 'Nothing waits for your answer')
    await see(page, 'Water the plants')
    await page.getByRole('link', { name: /^Notifications \d/ }).click()
    await see(page.locator('.messages'), 'Water the plants')
    await page.getByRole('link', { name: 'Notifications', exact: true }).waitFor()
  })

  it('makes and revokes tokens and agents, marks the token in use, and rotates the signing secret', async () => {
    const page = await visit(server, '/tokens')
    await press(page, 'New agent')
    await submit(page, 'Create', { Name: 'planner' })
    await rowOf(page, 'planner').waitFor()
    await press(page, 'New token')
    await fill(page, { Name: 'Laptop', 'Signs in': 'Agent planner' })
    await press(page, 'Create')
    const secret = await page.getByRole('group', { name: 'the secret' }).innerText()
    await press(page, 'I have copied it')
    expect(await server.gql('{ me { agent { name } } }', {}, secret)).toEqual({ me: { agent: { name: 'planner' } } })
    await press(page, 'Revoke Laptop')
    await submit(page, 'Revoke')
    await expect(server.gql('{ serverTime }', {}, secret)).rejects.toThrow('UNAUTHENTICATED')
    await press(page, 'Delete planner')
    await submit(page, 'Delete')
    await rowOf(page, 'planner').waitFor({ state: 'detached' })

    const { me } = await server.gql('{ me { webhookSecret tokenId user { tokens { id name } } } }')
    await see(rowOf(page, 'In use here'), me.user.tokens.find(({ id }) => id === me.tokenId).name)
    await press(page, 'Rotate')
    await submit(page, 'Rotate')
    const { webhookSecret } = (await server.gql('{ me { webhookSecret } }')).me
    expect(webhookSecret).not.toBe(me.webhookSecret)
    await page.getByText('Show the secret').click()
    await see(page, webhookSecret)
  })

  it('manages users, their quotas, credits and tokens, and audits that', async () => {
    const page = await visit(server, '/users')
    await press(page, 'New user')
    await fill(page, { Username: 'admin' })
    await press(page, 'Save')
    expect(await errorAt(page, 'Username')).toMatch(/exists already/)
    await submit(page, 'Save', { Username: 'builder', Groups: 'ops , ci,' })
    await see(rowOf(page, 'builder'), 'ops, ci')
    await page.getByRole('searchbox').fill('UILD')
    await expect.poll(() => rowCount(page), patiently).toBe(1)
    await choose(page, 'builder', 'Quotas')
    await submit(page, 'Save', { 'Fires in 24 hours': '500' })
    await press(page, 'Default quotas')
    await submit(page, 'Save', { 'Enabled activities': '7' })
    await choose(page, 'builder', 'Add credits')
    await submit(page, 'Add', { Credits: '25' })
    await choose(page, 'builder', 'Tokens')
    await press(page, 'New token')
    await press(page, 'Create')
    const own = await visit(server, '/quotas', await page.getByRole('group', { name: 'the secret' }).innerText())
    for (const text of ['0 of 500', '0 of 7', '25 credits']) await see(own, text)
    await press(page, 'I have copied it')
    await rowOf(page, 'All of its user’s rights').waitFor()
    await go(page, '/audit')
    await press(rowOf(page, 'Add credits'), 'Details')
    await see(dialogOf(page), 'builder')
  })

  it("follows a run's log and progress, and cancels the run", async () => {
    const run = await runNow(server, await create(server, { target: call('talk', { topic: 'weather' }) }))
    const page = await visit(server, `/runs/${run}`)
    await see(page, '"topic": "weather"')
    await expect.poll(() => talking, patiently).toBeDefined()
    talking.log('first')
    talking.progress({ done: 7 })
    await server.advance(1000, { attempts: false })
    await see(page.getByRole('log'), /^first$/)
    await see(page, '"done": 7')
    await press(page, 'Cancel run')
    await submit(page, 'Stop the run')
    await see(page.locator('.page-head'), 'Cancelled')
  })

  it("gives an agent access to an activity, and sets that agent's quotas", async () => {
    const id = await create(server, { name: 'Shared' })
    const { token } = await agentFor(server, 'scribe', [])
    const page = await visit(server, `/activities/${id}`)
    await press(page, 'Change the access of scribe')
    await submit(page, 'Save', { Access: 'May see it and its runs' })
    await see(rowOf(page, 'scribe'), 'May see it and its runs')
    await go(page, '/users')
    await choose(page, 'admin', 'Agents')
    await press(page, 'Quotas of scribe')
    await fill(page, { 'Fires in 24 hours': '12' })
    await press(page, 'Save')
    await see(rowOf(page, 'scribe'), '0 of 12')
    expect(await server.gql('{ scheduledActivities { nodes { id } } }', {}, token)).toEqual({
      scheduledActivities: { nodes: [{ id }] },
    })
  })

  it('remembers its theme', async () => {
    const page = await visit(server, '/runs')
    await press(page, 'Dark theme')
    await page.reload()
    await see(page, 'Hold still')
    expect(await page.evaluate(() => getComputedStyle(document.documentElement).colorScheme)).toBe('dark')
  })

  it('creates, pauses and deletes an activity with the keyboard alone', async () => {
    const page = await visit(server, '/runs')
    const { keyboard } = page
    async function chooseByKey(letter, item) {
      await keyboard.press('Enter')
      await page.locator('[role=menuitem]:focus').waitFor()
      await keyboard.press(letter)
      await page.locator('[role=menuitem]:focus', { hasText: item }).waitFor()
      await keyboard.press('Enter')
    }
    const menu = page.getByRole('button', { name: 'Actions for Keyed' })
    await see(page, 'Hold still')
    await keyboard.press('n')
    await tabTo(field(page, 'Name'))
    await keyboard.insertText('Keyed')
    await tabTo(field(page, 'URL'))
    await keyboard.insertText(`${server.url}/healthz`)
    await keyboard.press('Enter')
    await tabTo(menu)
    await chooseByKey('p', 'Pause')
    await tabTo(field(page, 'Note'))
    await keyboard.insertText('By key')
    await keyboard.press('Enter')
    await see(page.locator('.notice'), 'By key')
    await menu.and(page.locator(':focus')).waitFor()
    await chooseByKey('d', 'Delete')
    await tabTo(dialogOf(page).getByRole('button', { name: 'Delete' }))
    await keyboard.press('Enter')
    await see(page.locator('.page-head'), 'Deleted')

    await dialogOf(page).waitFor({ state: 'detached' })
    await page.setViewportSize({ width: 360, height: 300 })
    await keyboard.press('/')
    await page.locator('[role=combobox]:focus').waitFor()
    await keyboard.press('ArrowUp')
    const last = page.getByRole('option', { name: 'New activity', selected: true })
    await expect.poll(async () => (await last.boundingBox()).y, patiently).toBeLessThan(300)
  })

  it('says so when an address names nothing', async () => {
    const page = await visit(server, '/nowhere')
    await see(page, 'There is no page at this address')
    await go(page, '/runs/00000000-0000-7000-8000-000000000000')
    await see(page, 'There is no such run')
    await go(page, '/activities/nonsense')
    await see(page.getByRole('alert'), 'nonsense')
  })
})
