import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { member, runNow, save, tokenFor } from '../api/scenery.js'
import { chromiumPath } from '../support/browser.js'
import { startTestServer } from '../support/server.js'
import {
  agentFor,
  button,
  byKeys,
  call,
  choose,
  create,
  dialogOf,
  doubleClick,
  fill,
  go,
  gone,
  must,
  patiently,
  press,
  read,
  regionOf,
  rowOf,
  see,
  submit,
  unfold,
  useBrowser,
} from './visit.js'

const PHONE = { width: 360, height: 740 }

describe.runIf(chromiumPath)('alerts, retries, selections, approvals and chains', { timeout: 120_000 }, () => {
  const visit = useBrowser()
  let server
  beforeAll(async () => {
    const fail = () => Promise.reject(Object.assign(new Error('The bank is closed.'), { retryable: false }))
    server = await startTestServer({ config: { actions: { fail, ok: { handler: () => 'done', groups: ['*'] } } } })
  })
  afterAll(() => server?.close())

  const shoot = (page, name) =>
    process.env.SCREENSHOTS && page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png` })
  const runsOf = async (id) =>
    (await read(server, id, 'runs { nodes { cause status } }')).runs.nodes.map(
      ({ cause, status }) => `${cause} ${status}`,
    )
  const mend = (id) =>
    must(server, `updateScheduledActivity(id: "${id}", input: { target: { actionCall: { action: "ok" } } })`)
  const publish = (code, steps) => save(server, 'publishWorkflow', 'PublishWorkflowInput', { code, steps })

  async function failing(name, times = 1) {
    const id = await create(server, { name, target: call('fail') })
    const runs = []
    while (runs.length < times) {
      runs.push(await runNow(server, id))
      await server.idle()
    }
    return { id, runs }
  }

  async function onPhone(page, name) {
    await shoot(page, name)
    await page.setViewportSize(PHONE)
    await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth), patiently).toBe(PHONE.width)
    await shoot(page, `${name}-phone`)
  }

  it('lists a failing activity once, leads from its alert to a retry, and shows that it has resolved', async () => {
    const { id, runs } = await failing('Payouts', 3)
    const page = await visit(server, '/')
    await see(regionOf(page, 'Failing'), 'The bank is closed.')
    expect(await regionOf(page, 'Failing').getByRole('listitem').count()).toBe(1)
    await shoot(page, 'overview')
    await regionOf(page, 'Failing').getByRole('link', { name: 'Payouts' }).click()
    await see(page, 'Failing since')
    await shoot(page, 'alerted')
    await page.getByRole('link', { name: 'Alerts 1' }).click()
    await see(page.getByRole('list', { name: 'Alerts' }), 'The bank is closed.')
    await onPhone(page, 'alerts')

    await mend(id)
    await byKeys(page.getByRole('link', { name: 'View the run of Payouts' }))
    await doubleClick(button(page, 'Retry'), () => see(page, 'Retry of'))
    await server.idle()
    expect(await runsOf(id)).toEqual(['RETRY SUCCEEDED', ...Array(3).fill('MANUAL FAILED')])
    await go(page, `/runs/${runs[0]}`)
    await see(page, 'This run has been retried.')
    expect(await button(page, 'Retry').count()).toBe(0)
    await go(page, '/alerts')
    await see(page, 'No alert is open')
    await page.getByLabel('State').selectOption('Resolved')
    await see(page, 'Payouts')
  })

  it("counts a list's failed runs before it retries them, once each", async () => {
    const [{ id }, other] = [await failing('Invoices', 2), await failing('Other')]
    await mend(id)
    const page = await visit(server, `/activities/${id}`)
    await byKeys(button(page, 'Retry many…'))
    await byKeys(button(page, 'Count them'))
    await see(page, 'Retry 2 runs?')
    await onPhone(page, 'retry-many')
    expect(await runsOf(id)).toHaveLength(2)
    await doubleClick(button(dialogOf(page), 'Retry'))
    await see(page, 'Retried 2 runs')
    await server.idle()
    expect(await runsOf(id)).toEqual(['RETRY SUCCEEDED', 'RETRY SUCCEEDED', 'MANUAL FAILED', 'MANUAL FAILED'])
    expect(await runsOf(other.id)).toEqual(['MANUAL FAILED'])
    await press(page, 'Retry many…')
    await press(dialogOf(page), 'Count them')
    await see(page, 'No run in this range is left to retry')
  })

  it("asks the user before an agent's retry", async () => {
    const { id, runs } = await failing('Digest')
    const page = await visit(server, `/runs/${runs[0]}`, (await agentFor(server, 'helper', [id])).token)
    await press(page, 'Retry')
    await see(page, 'Your user has been asked')
    await see(await visit(server, '/confirmations'), 'helper asks to retry a run of Digest')
  })

  it('pauses, enables and deletes the rows that are ticked, or all that match', async () => {
    const ids = []
    for (const name of ['Tick A', 'Tick B', 'Tick C']) ids.push(await create(server, { name }))
    const states = () => Promise.all(ids.map(async (id) => (await read(server, id, 'disabledReason')).disabledReason))
    const page = await visit(server, '/activities?search=Tick')
    for (const name of ['Tick C', 'Tick A']) await byKeys(page.getByLabel(`Select ${name}`), 'Space')
    await see(page, '2 selected')
    await onPhone(page, 'selection')
    await byKeys(button(page, 'Pause…'), 'Enter', 'Shift+Tab')
    await see(dialogOf(page), 'Tick C and Tick A')
    await submit(page, 'Pause', { Note: 'Audit' })
    expect(await states()).toEqual(['BY_USER', null, 'BY_USER'])

    await choose(page, 'all that match', 'Enable all that match…')
    await see(page, 'Enable 2 activities?')
    await submit(page, 'Enable')
    expect(await states()).toEqual([null, null, null])

    await page.getByLabel('Select all on this page').check()
    await page.getByLabel('Select Tick B').uncheck()
    await doubleClick(button(page, 'Delete…'), () => dialogOf(page).waitFor())
    expect(await states()).toEqual([null, null, null])
    await submit(page, 'Delete')
    await gone(rowOf(page, 'Tick A'))
    expect(await states()).toEqual(['DELETED', null, 'DELETED'])

    const reader = await visit(server, '/activities?search=Tick', await tokenFor(server, { readOnly: true }))
    await see(reader, 'Tick B')
    expect(await reader.getByRole('checkbox').count()).toBe(0)
  })

  it('lets an approver answer one question at a time, and see nothing else of the run', async () => {
    const approver = await member(server, 'ann', ['finance'])
    await publish('refund', [
      { id: 'ask', target: { approval: { title: 'Refund {{ input }}?', groups: ['finance'], timeout: '1d' } } },
    ])
    const id = await create(server, {
      name: 'Refunds',
      overlapPolicy: 'ALLOW',
      target: { workflow: { code: 'refund' } },
    })
    const page = await visit(server, '/approvals', approver)
    await see(page, 'Nothing waits for your approval')
    const runs = [await runNow(server, id, 'Bo'), await runNow(server, id, 'Cy')]
    await page.getByRole('link', { name: 'Approvals 2' }).waitFor()
    await see(page, 'Refund Cy?')
    expect(await page.getByText('Refunds').count()).toBe(0)
    await onPhone(page, 'approvals')

    const answers = (title) => page.getByRole('group', { name: title })
    await byKeys(button(answers('Refund Bo?'), 'Approve'))
    await fill(page, { Note: 'Fine' })
    await doubleClick(button(dialogOf(page), 'Approve'), () => gone(answers('Refund Bo?')))
    const stepOf = async (run) =>
      (await server.gql(`{ run(id: "${run}") { children { nodes { status output } } } }`)).run.children.nodes[0]
    expect(await stepOf(runs[0])).toEqual({ status: 'SUCCEEDED', output: { by: 'ann', note: 'Fine' } })
    expect((await stepOf(runs[1])).status).toBe('RUNNING')

    await press(answers('Refund Cy?'), 'Approve')
    await submit(await denying(runs[1]), 'Deny')
    await press(dialogOf(page), 'Approve')
    await see(dialogOf(page), 'It was already denied by admin.')
    await press(dialogOf(page), 'Cancel')

    async function denying(run) {
      const ofAdmin = await visit(server, `/runs/${run}`)
      await press(ofAdmin, 'Deny')
      return ofAdmin
    }
  })

  it('draws skipped and waiting steps, and cancels what waits', async () => {
    await publish('ship', [
      { id: 'check', target: call('ok') },
      { id: 'rebuild', if: 'steps.check.output == "stale"', target: call('ok') },
      { id: 'paid', target: { waitForEvent: { source: 'shop', timeout: '2h' } } },
      { id: 'sign', needs: ['rebuild'], target: { approval: { title: 'Ship it?', timeout: '1d' } } },
      { id: 'send', needs: ['paid', 'sign'], target: call('ok') },
    ])
    const id = await create(server, { name: 'Shipping', target: { workflow: { code: 'ship' } } })
    const page = await visit(server, `/runs/${await runNow(server, id)}`)
    const drawn = async () =>
      (await page.locator('.step').allInnerTexts()).map((text) => text.replace(/\s+/g, ' ').trim())
    await expect
      .poll(drawn, patiently)
      .toEqual(['check Succeeded', 'rebuild Skipped', 'paid Waiting', 'sign Waiting', 'send Not started'])
    await see(rowOf(page, 'Step paid'), 'Waits for an event, at most until')
    await onPhone(page, 'graph')

    await go(page, `/activities/${id}?status=active`)
    await press(page, 'Cancel all…')
    await submit(page, 'Stop the runs')
    await server.idle()
    expect(await runsOf(id)).toEqual(['MANUAL CANCELLED'])
  })

  it('creates a follower for another user, with the newer options, and links both ways', async () => {
    await member(server, 'bob')
    const source = await create(server, { name: 'Extract', key: 'extract', createdFor: 'bob', target: call('ok') })
    const page = await visit(server, '/activities/new')
    for (const name of ['After another', 'Action']) await dialogOf(page).getByRole('radio', { name }).click()
    for (const title of ['Timing', 'Notifications', 'Node']) await unfold(page, title)
    await submit(page, 'Create', {
      Name: 'Load',
      'Key of the activity': 'extract',
      Action: 'ok',
      Input: '"Hi {{ name }}"',
      'The input is data, with no templates': true,
      'Delete it when it is done': true,
      'Create it for': 'bob',
    })
    await see(regionOf(page, 'Details'), 'It is deleted')
    await shoot(page, 'follower')
    const [follower] = (await read(server, source, 'followers { createdBy definition }')).followers
    expect(follower).toMatchObject({
      createdBy: 'bob',
      definition: { target: { actionCall: { input: 'Hi {{ name }}', literal: true } } },
    })
    await regionOf(page, 'Details').getByRole('link', { name: 'Extract' }).click()
    await regionOf(page, 'Details').getByRole('link', { name: 'Load' }).waitFor()
    await go(page, '/activities?search=Load')
    await see(rowOf(page, 'Load'), 'After another')
  })

  it('previews and lists an occurrence that a calendar moves', async () => {
    await save(server, 'saveCalendar', 'SaveCalendarInput', { code: 'off', name: 'Holidays', dates: ['2030-01-31'] })
    const id = await create(server, { name: 'Payroll', schedule: { cron: '0 9 L * *' } })
    const page = await visit(server, `/activities/${id}/edit`)
    await unfold(page, 'Timing')
    await dialogOf(page).getByLabel('During Holidays').selectOption({ label: 'Move to the free day before' })
    const moved = (scope) =>
      scope.locator('.occurrence', { has: page.locator('time[datetime="2030-01-30T09:00:00.000Z"]') })
    await see(moved(regionOf(page, 'Preview')), /31/)
    await shoot(page, 'shift')
    await submit(page, 'Save', { 'Maximum run count': '12' })
    await page.getByRole('link', { name: 'Upcoming' }).click()
    await see(moved(page), /31/)
    expect((await read(server, id, 'nextRunAt')).nextRunAt).toBe('2030-01-30T09:00:00.000Z')
  })
})
