import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { startProxy } from '../../chaos/stage/proxy.mjs'
import { member, save } from '../api/scenery.js'
import { chromiumPath } from '../support/browser.js'
import { postgresUrl } from '../support/database.js'
import { startServerProcess } from '../support/process.js'
import { startTestServer } from '../support/server.js'
import {
  agentFor,
  call,
  choose,
  create,
  dialogOf,
  doubleClick,
  errorAt,
  field,
  fill,
  go,
  gone,
  must,
  patiently,
  press,
  read,
  rowCount,
  rowOf,
  see,
  submit,
  unfold,
  useBrowser,
} from './visit.js'

/** Two servers that take connections in turns. `doomed` is the one that a test kills. */
async function startTwoServers() {
  const doomed = await startServerProcess()
  const survivor = await startServerProcess({ database: doomed.database })
  let alive = [doomed, survivor]
  let turn = 0
  const balancer = await startProxy(() => Number(new URL(alive[turn++ % alive.length].url).port))
  return {
    ...survivor,
    url: `http://127.0.0.1:${balancer.port}`,
    doomed: { url: doomed.url, kill: () => ((alive = [survivor]), doomed.kill()) },
    async close() {
      balancer.close()
      for (const link of balancer.links()) link.cut()
      await survivor.close()
      await doomed.close()
    },
  }
}

describe.runIf(chromiumPath)(
  `no work is wrong or lost${postgresUrl ? ', behind two servers' : ''}`,
  { timeout: 120_000 },
  () => {
    const visit = useBrowser()
    let server
    beforeAll(async () => {
      server = await (postgresUrl ? startTwoServers() : startTestServer())
      await must(server, 'registerAction(input: { code: "far" })')
    })
    afterAll(() => server?.close())

    const statusesOf = async (id) =>
      (await read(server, id, 'runs { nodes { status } }')).runs.nodes.map(({ status }) => status)
    const userNamed = async (name, fields) =>
      (await server.gql(`{ users(search: "${name}") { nodes { ${fields} } } }`)).users.nodes[0]
    const question = (page) => page.getByRole('alertdialog')

    /** Has `handle` deal with the page's next call of this operation. */
    async function atNext(page, operation, handle) {
      let met = false
      await page.route('**/graphql', (route) => {
        if (met || !route.request().postData().includes(`mutation ${operation}(`)) return route.fallback()
        met = true
        return handle(route)
      })
    }

    it('queues five events for a cron that was edited into an event activity', async () => {
      const id = await create(server, { target: call('far') })
      const page = await visit(server, `/activities/${id}/edit`)
      await page.getByRole('radio', { name: 'On event' }).click()
      await submit(page, 'Save', { 'Event source': 'shop' })
      for (const n of [1, 2, 3, 4, 5]) {
        await must(server, `publishEvent(input: { projectCode: "default", source: "shop", sourceEventId: "${n}" })`)
      }
      await expect.poll(() => statusesOf(id), patiently).toEqual(Array(5).fill('QUEUED'))
    })

    it('approves one request on a double click, though the next has slid under the pointer', async () => {
      const ids = [await create(server, { name: 'First' }), await create(server, { name: 'Other' })]
      const { token } = await agentFor(server, 'helper', ids)
      for (const id of ids) await must(server, `deleteScheduledActivity(id: "${id}")`, '', token)
      const page = await visit(server, '/confirmations')
      const approve = page.getByRole('button', { name: 'Approve' })
      await doubleClick(approve.first(), () => gone(approve.nth(1)))
      await press(page, 'Deny')
      await see(page, 'Nothing waits')
      const deleted = await Promise.all(ids.map(async (id) => (await read(server, id, 'deletedAt')).deletedAt !== null))
      expect(deleted.sort()).toEqual([false, true])
    })

    it('runs once on a double click, or on Enter pressed twice', async () => {
      const id = await create(server, { name: 'Once', overlapPolicy: 'ALLOW' })
      const page = await visit(server, `/activities/${id}`)
      const button = page.getByRole('button', { name: 'Run now' })
      await doubleClick(button, async () => {
        await see(page, 'Fired Once')
        await page.keyboard.press('Enter')
      })
      await button.and(page.locator('[aria-disabled=false]')).waitFor()
      expect(await statusesOf(id)).toHaveLength(1)
    })

    it('refuses a new node or endpoint that exists, however it is spelled and however lately it was made', async () => {
      const node = {
        path: '/projects/site',
        groups: ['web'],
        maxRunning: 2,
        gitRemotes: [{ name: 'origin', url: 'file:///nowhere.git' }],
      }
      await save(server, 'saveProjectNode', 'SaveProjectNodeInput', node)
      const page = await visit(server, '/catalog/nodes')
      await press(page, 'New node')
      await fill(page, { Path: '/projects/site/' })
      await press(page, 'Save')
      expect(await errorAt(page, 'Path')).toMatch(/exists already/)
      await press(page, 'Cancel')

      await go(page, '/catalog/endpoints')
      await press(page, 'New endpoint')
      await fill(page, { Code: 'hook', URL: `${server.url}/mine` })
      const endpoint = { code: 'hook', url: `${server.url}/theirs`, groups: ['ops'] }
      await save(server, 'saveEndpoint', 'SaveEndpointInput', endpoint)
      await press(page, 'Save')
      expect(await errorAt(page, 'Code')).toMatch(/exists already/)
      expect(await server.gql('{ projectNodes { definition } endpoints { definition } }')).toMatchObject({
        projectNodes: [{}, { definition: node }],
        endpoints: [{ definition: endpoint }],
      })
    })

    it('sends only the groups of a user who was demoted meanwhile', async () => {
      await must(server, 'saveUser(input: { username: "ada", role: ADMIN })')
      const page = await visit(server, '/users')
      await choose(page, 'ada', 'Edit')
      await fill(page, { Groups: 'ops' })
      await must(server, 'saveUser(input: { username: "ada", role: MEMBER })')
      await submit(page, 'Save')
      expect(await userNamed('ada', 'role groups')).toEqual({ role: 'MEMBER', groups: ['ops'] })
    })

    it('shows a pause when its form is opened again, and keeps its end', async () => {
      const id = await create(server, { name: 'Resting' })
      await must(server, `setEnabled(id: "${id}", enabled: false, until: "2099-02-01T09:00:00.250Z", note: "Away")`)
      const page = await visit(server, `/activities/${id}`)
      await choose(page, 'Resting', 'Pause until')
      expect(await field(page, 'Until (UTC)').inputValue()).toBe('2099-02-01T09:00')
      expect(await field(page, 'Note').inputValue()).toBe('Away')
      await submit(page, 'Pause', { Note: 'Still away' })
      expect(await read(server, id, 'disabledUntil disabledNote')).toEqual({
        disabledUntil: '2099-02-01T09:00:00.250Z',
        disabledNote: 'Still away',
      })
    })

    it('creates one activity and fires one run when answers are lost, and the server that gave them dies', async () => {
      const page = await visit(server, '/activities/new')
      await page.getByRole('radio', { name: 'Notification' }).click()
      await fill(page, {
        Name: 'Unanswered',
        Title: 'Hi',
        'Cron expression': '0 0 29 2 *',
        'Allow parallel execution': true,
      })
      await atNext(page, 'CreateActivity', async (route) => {
        await route.fetch({ url: `${(server.doomed ?? server).url}/graphql` })
        await server.doomed?.kill()
        await route.abort()
      })
      await press(page, 'Create')
      await see(dialogOf(page), 'may or may not have been done')
      await submit(page, 'Create', { Name: 'Unanswered, and corrected' })
      const { nodes } = (
        await server.gql('{ scheduledActivities(filter: { search: "Unanswered" }) { nodes { id name } } }')
      ).scheduledActivities
      expect(nodes).toEqual([{ id: page.url().split('/').at(-1), name: 'Unanswered, and corrected' }])

      await atNext(page, 'RunNow', (route) => route.fetch().then(() => route.abort()))
      await press(page, 'Run now')
      await see(page, 'may or may not have been done')
      await press(page, 'Run now')
      await see(page, 'Your earlier try had gone through')
      expect(await statusesOf(nodes[0].id)).toHaveLength(1)
      await must(server, `runNow(id: "${nodes[0].id}")`)
      await expect.poll(() => rowCount(page), patiently).toBe(2)
    })

    it('moves no instant when only the zone changes, and shows each in the new zone', async () => {
      const times = {
        schedule: { runAt: '2099-07-01T09:00:00.000Z' },
        startAt: '2099-06-01T00:00:00.500Z',
        endAt: '2099-08-01T00:00:00.000Z',
      }
      const id = await create(server, times)
      const page = await visit(server, `/activities/${id}/edit`)
      await unfold(page, 'Timing')
      await fill(page, { 'Time zone': 'Asia/Tokyo' })
      expect(await field(page, 'Run at').inputValue()).toBe('2099-07-01T18:00')
      expect(await field(page, 'Not after').inputValue()).toBe('2099-08-01T09:00')
      await submit(page, 'Save')
      expect((await read(server, id, 'definition')).definition).toMatchObject({ ...times, timeZone: 'Asia/Tokyo' })
    })

    it('saves all quotas or none, and the default for a conversation holds', async () => {
      const agent = await agentFor(server, 'talker', [], 'READ', await member(server, 'max'))
      const limits = () => userNamed('max', 'quotas { kind limit }')
      const before = await limits()
      const page = await visit(server, '/users')
      await choose(page, 'max', 'Quotas')
      await fill(page, { 'Enabled activities': '5', 'Fires in 24 hours': '99999999999' })
      await press(page, 'Save')
      expect(await errorAt(page, 'Fires in 24 hours')).toBe('Give 2,147,483,647 or less.')
      expect(await limits()).toEqual(before)
      await press(page, 'Cancel')

      await press(page, 'Default quotas')
      expect(await field(page, 'Fires of one conversation in 24 hours').inputValue()).toBe('50')
      await submit(page, 'Save', { 'Fires of one conversation in 24 hours': '3' })
      const quotas = async () =>
        (await server.gql('{ me { agent { quotas { kind limit } } } }', {}, agent.token)).me.agent.quotas
      await expect.poll(quotas, patiently).toContainEqual({ kind: 'DAILY_CONVERSATION_FIRES', limit: 3 })
    })

    it('keeps a secret through a double click, a click beside it, and Esc', async () => {
      const page = await visit(server, '/tokens', await member(server, 'tom'))
      const secret = page.getByRole('group', { name: 'the secret' })
      await press(page, 'New token')
      await doubleClick(page.getByRole('button', { name: 'Create' }), () => secret.waitFor())
      await page.mouse.click(5, 800)
      await page.keyboard.press('Escape')
      await press(question(page), 'Keep it open')
      const { me } = await server.gql('{ me { user { tokens { id } } } }', {}, await secret.innerText())
      expect(me.user.tokens).toHaveLength(2)
    })

    it('signs every tab out, also one with a filled form', async () => {
      const page = await visit(server, '/activities/new')
      await fill(page, { Name: 'Half done' })
      const other = await page.context().newPage()
      await other.goto(`${server.url}/runs`)
      await press(other, 'Sign out')
      for (const tab of [page, other]) await see(tab, 'Sign in to Punctual')
    })

    it('asks before Esc or the back button throws away what was typed', async () => {
      const page = await visit(server, '/runs')
      await page.getByRole('heading', { name: 'Runs' }).waitFor()
      await page.keyboard.press('n')
      await fill(page, { Name: 'Precious' })
      for (const leave of [() => page.keyboard.press('Escape'), () => page.goBack()]) {
        await leave()
        await press(question(page), 'Keep editing')
        expect(await field(page, 'Name').inputValue()).toBe('Precious')
      }
      await page.keyboard.press('Escape')
      await press(question(page), 'Discard')
      await gone(page.locator('.dialog').first())

      await page.keyboard.press('n')
      await field(page, 'Name').waitFor()
      await page.goBack()
      await gone(dialogOf(page))
      expect(page.url()).toBe(`${server.url}/runs`)
    })

    it('leaves a second dialog alone when a slow save ends, and still shows its secret', async () => {
      const page = await visit(server, '/tokens')
      let answer
      const slow = new Promise((resolve) => (answer = resolve))
      await atNext(page, 'CreateToken', (route) => slow.then(() => route.fallback()))
      await press(page, 'New token')
      await fill(page, { Name: 'Slow' })
      await press(page, 'Create')
      await page.keyboard.press('Escape')
      await press(question(page), 'Close it')
      await press(page, 'New agent')
      await fill(page, { Name: 'Typed meanwhile' })
      answer()
      await press(page, 'I have copied it')
      await submit(page, 'Create')
      await rowOf(page, 'Typed meanwhile').waitFor()
    })
  },
)
