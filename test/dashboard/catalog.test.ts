import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest'
import { save } from '../api/scenery.js'
import { chromiumPath } from '../support/browser.js'
import { startReceiver } from '../support/receiver.js'
import { startTestServer } from '../support/server.js'
import {
  button,
  byKeys,
  call,
  choose,
  create,
  dialogOf,
  errorAt,
  fill,
  go,
  gone,
  hasFocus,
  must,
  press,
  rowOf,
  see,
  submit,
  unfold,
  useBrowser,
} from './visit.js'

const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true, timezoneId: 'Asia/Tokyo' }

describe.runIf(chromiumPath)('the catalog, on a phone', () => {
  const open = useBrowser()
  const visit = (path) => open(server, path, server.token, PHONE)
  let server
  beforeAll(async () => void (server = await startTestServer({ config: { actions: { echo: (input) => input } } })))
  afterAll(() => server?.close())

  const definitionOf = async (list, key) =>
    (await server.gql(`{ ${list} { definition } }`))[list]
      .map(({ definition }) => definition)
      .find(({ code, path }) => (code ?? path) === key)

  it('saves an endpoint and an action, and keeps what an edit does not touch', async () => {
    const page = await visit('/catalog/endpoints')
    await press(page, 'New endpoint')
    await fill(page, {
      Code: 'pager',
      URL: `${server.url}/healthz`,
      'Format of alerts': 'PagerDuty',
      'Integration key': 'k'.repeat(32),
    })
    await press(page, 'Save')
    await see(dialogOf(page), 'whsec_')
    await press(page, 'I have copied it')
    await press(page, 'Edit pager')
    await must(server, 'saveEndpoint(input: { code: "pager", groups: ["ops"] })')
    await submit(page, 'Save', { 'Price in credits': '3' })
    expect(await definitionOf('endpoints', 'pager')).toMatchObject({
      format: 'PAGERDUTY',
      price: 3,
      groups: ['ops'],
      enabled: true,
    })

    await go(page, '/catalog/actions')
    await press(page, 'New action')
    await submit(page, 'Save', { Code: 'far', 'Confirm it': true })
    await press(page, 'Edit far')
    await submit(page, 'Save', { Description: 'Far away' })
    expect((await server.gql('{ actions { description requires } }')).actions).toContainEqual({
      description: 'Far away',
      requires: ['CONFIRMATION'],
    })
  })

  it('sends a test alert, and says when it was not delivered', async () => {
    const receiver = await startReceiver()
    onTestFinished(receiver.close)
    await must(server, `saveEndpoint(input: { code: "tried", url: "${receiver.url}" })`)
    const page = await visit('/catalog/endpoints')
    async function sendByKeys() {
      await byKeys(button(page, 'Actions for tried'))
      await page.locator('[role=menuitem]:focus', { hasText: 'Send a test alert' }).waitFor()
      await page.keyboard.press('Enter')
    }
    await sendByKeys()
    await see(page, 'tried took the test alert')
    expect(receiver.requests).toHaveLength(1)
    receiver.answer(404)
    await sendByKeys()
    await see(page, /The sample alert was not delivered.*404/)
  })

  it("takes a project's remotes in a form", async () => {
    await must(server, `saveEndpoint(input: { code: "chat", url: "${server.url}/healthz" })`)
    const page = await visit('/catalog/nodes')
    await press(page, 'New node')
    await fill(page, { Path: '/projects/web', 'Alert endpoints': 'chat' })
    await press(page, 'Add a remote')
    await fill(page, { 'Remote’s name': 'origin', 'Remote’s URL': 'nonsense' })
    await press(page, 'Save')
    expect(await errorAt(page, 'Remote’s URL')).toMatch(/URL/)
    await submit(page, 'Save', { 'Remote’s URL': 'file:///nowhere.git' })
    expect(await definitionOf('projectNodes', '/projects/web')).toMatchObject({
      alertTo: ['chat'],
      gitRemotes: [{ name: 'origin', url: 'file:///nowhere.git' }],
    })
  })

  it('builds a workflow step by step, and opens the step that a refusal is about', async () => {
    const page = await visit('/catalog/workflows')
    await press(page, 'New workflow')
    await fill(page, { Code: 'release' })
    await press(page, 'Add a step')
    await fill(page, { 'Step’s name': 'nap', Does: 'Sleep', 'Sleeps for': '10' })
    await unfold(page, 'nap · Sleep')
    await press(page, 'Add a step')
    await fill(page, { 'Step’s name': 'ask', Does: 'Wait for approval', Question: 'Ship?', 'Gives up after': '1h' })
    await byKeys(button(page, 'Move step 2 up'))
    expect(await hasFocus(button(page, 'Move step 1 up'))).toBe(true)
    await press(page, 'Save')
    expect(await errorAt(page, 'Sleeps for')).toMatch(/has no unit/)
    await page.locator('[name="steps.1.target.sleep"]:focus').waitFor()
    await submit(page, 'Save', { 'Sleeps for': '10s' })
    expect((await definitionOf('workflows', 'release')).steps).toMatchObject([
      { id: 'ask', needs: [], target: { approval: { title: 'Ship?', timeout: 'PT1H' } } },
      { id: 'nap', needs: ['ask'], target: { sleep: 'PT10S' } },
    ])
  })

  it('keeps all that the other steps have when one is edited, and publishes over no version that it has not seen', async () => {
    const steps = [
      {
        id: 'a',
        target: { actionCall: { action: 'echo', input: { n: 1 }, literal: true } },
        continueOnFailure: true,
        execution: { retryPolicy: { backoffCoefficient: 1.5 }, headers: { tenant: 'x' } },
      },
      {
        id: 'b',
        needs: [],
        target: { waitForEvent: { source: 'shop', type: 'paid', match: { id: 1 }, timeout: '1h' } },
      },
      {
        id: 'c',
        needs: ['a', 'b'],
        if: "steps.a.status == 'SUCCEEDED'",
        target: { approval: { title: 'Go?', groups: ['ops'], timeout: '1d' } },
      },
      {
        id: 'd',
        target: { outbound: { url: `${server.url}/healthz`, method: 'GET', headers: { authorization: 'secret' } } },
      },
      { id: 'e', target: call('echo') },
    ]
    const publish = () =>
      save(server, 'publishWorkflow', 'PublishWorkflowInput', { code: 'rich', groups: ['ops'], steps })
    await publish()
    const before = await definitionOf('workflows', 'rich')
    const page = await visit('/catalog/workflows')
    await press(page, 'Edit rich')
    await press(page, 'Remove step 5')
    await submit(page, 'Save')
    expect(await definitionOf('workflows', 'rich')).toEqual({ ...before, steps: before.steps.slice(0, 4) })

    await page.getByRole('button', { name: '4 steps' }).waitFor()
    await press(page, 'Edit rich')
    await publish()
    await press(page, 'Save')
    await see(dialogOf(page).getByRole('alert'), 'somebody has changed it')
  })

  it('deletes what nothing uses, and names what uses the rest', async () => {
    for (const code of ['spare', 'needed']) await must(server, `saveCalendar(input: { code: "${code}" })`)
    await create(server, { key: 'payroll', calendars: [{ code: 'needed' }] })
    const page = await visit('/catalog/calendars')
    await choose(page, 'spare', 'Delete')
    await submit(page, 'Delete')
    await gone(rowOf(page, 'spare'))
    await choose(page, 'needed', 'Delete')
    await press(page, 'Delete')
    await see(dialogOf(page).getByRole('alert'), 'payroll')
  })

  it('takes a calendar from a file and a form, shows its year, and says what it left out', async () => {
    const page = await visit('/catalog/calendars')
    const ics =
      'BEGIN:VCALENDAR\r\nBEGIN:VTODO\r\nEND:VTODO\r\nBEGIN:VEVENT\r\nDTSTART:20301225\r\nRRULE:FREQ=YEARLY\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n'
    await press(page, 'New calendar')
    await press(page, 'Add a period')
    await fill(page, {
      Code: 'off',
      'Whole days': '2030-12-31',
      'From (Asia/Tokyo)': '2030-03-01T09:00',
      'To (Asia/Tokyo)': '2030-03-02T12:00',
    })
    const buffer = Buffer.from(`\uFEFF${ics}`, 'utf16le')
    await page.getByLabel('choose a file').setInputFiles({ name: 'holidays.ics', mimeType: 'text/calendar', buffer })
    await page.waitForFunction(() => document.querySelector('[name=ics]').value !== '')
    await press(page, 'Save')
    await see(dialogOf(page), 'Line 2: this "VTODO" was left out')
    for (const name of ['March: 1, part of 2', 'December: 25, 31']) await page.getByRole('img', { name }).waitFor()
    await byKeys(button(page, 'The year after'))
    await page.getByRole('img', { name: 'December: 25', exact: true }).waitFor()
    await press(page, 'Close')

    const before = await definitionOf('calendars', 'off')
    await press(page, 'Edit off')
    await fill(page, { Name: 'Days off' })
    await press(page, 'Save')
    await see(page, '3 whole days')
    expect(await definitionOf('calendars', 'off')).toEqual({ ...before, name: 'Days off' })
  })
})
