import axe from 'axe-core'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { runNow, save, tokenFor } from '../api/scenery.js'
import { chromiumPath } from '../support/browser.js'
import { startTestServer } from '../support/server.js'
import { askAsAgent, call, create, patiently, see, useBrowser } from './visit.js'

const MARKUP = `<img src=x id=injected><b>"'&amp;${'W'.repeat(60)}`
const CATALOG = ['nodes', 'actions', 'workflows', 'endpoints', 'calendars'].map((tab) => `/catalog/${tab}`)

async function violationsOf(page) {
  await page.evaluate(axe.source)
  const found = []
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme })
    const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ['violations'] }))
    found.push(
      ...violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${colorScheme} ${id}: ${html.slice(0, 200)}`)),
    )
  }
  return found
}

describe.runIf(chromiumPath)('every page', { timeout: 120_000 }, () => {
  const visit = useBrowser()
  let server
  const ids = {}
  beforeAll(async () => {
    const shout = (input, { log }) => {
      log(input)
      throw Object.assign(new Error(input), { retryable: false })
    }
    server = await startTestServer({
      config: { actions: { shout: { handler: shout, description: MARKUP }, echo: (input) => input } },
    })
  })
  afterAll(() => server?.close())

  /** Accessible in both themes, with users' text as text, and no wider than a phone. */
  async function check(path, text, token?) {
    const page = await visit(server, path, token)
    await see(page, text)
    await expect.poll(() => page.locator('[role=progressbar], .charts-placeholder').count(), patiently).toBe(0)
    expect(await violationsOf(page)).toEqual([])
    expect(await page.locator('#injected, b').count()).toBe(0)
    await page.setViewportSize({ width: 360, height: 740 })
    await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth), patiently).toBe(360)
  }

  describe('empty', () => {
    it('/ before signing in', () => check('/', 'Sign in to Punctual', null))
    it.each([
      ['/', 'Nothing is scheduled yet'],
      ['/runs', 'No runs yet'],
      ['/activities/new', 'Every 5 minutes'],
    ])('%s', (path, text) => check(path, text))
  })

  describe('full of markup', () => {
    beforeAll(async () => {
      await save(server, 'saveUser', 'SaveUserInput', { username: MARKUP, groups: [MARKUP] })
      await save(server, 'saveProjectNode', 'SaveProjectNodeInput', { path: '/projects/web', groups: [MARKUP] })
      await save(server, 'saveCalendar', 'SaveCalendarInput', { code: 'off', name: MARKUP, dates: ['2030-01-08'] })
      await save(server, 'saveEndpoint', 'SaveEndpointInput', { code: 'hook', url: `${server.url}/healthz` })
      const steps = [
        { id: 'a', target: call('echo', MARKUP) },
        { id: 'b', target: call('shout', MARKUP) },
        { id: 'c', target: call('echo') },
      ]
      await save(server, 'publishWorkflow', 'PublishWorkflowInput', { code: 'flow', name: MARKUP, steps })
      await tokenFor(server, { name: MARKUP })
      ids.activity = await create(server, {
        name: MARKUP,
        key: MARKUP,
        schedule: { cron: '0 * * * *' },
        target: call('shout', MARKUP),
      })
      ids.run = await runNow(server, ids.activity)
      ids.workflow = await runNow(server, await create(server, { target: { workflow: { code: 'flow' } } }))
      await runNow(
        server,
        await create(server, {
          enabled: false,
          target: { notify: { title: MARKUP, message: MARKUP, url: server.url } },
        }),
      )
      await server.idle()
      await server.advance(3_600_000)
      await askAsAgent(server, MARKUP, ids.activity)
    })

    it.each([
      ...[
        '/',
        '/activities',
        '/runs',
        '/runs/:run',
        '/notifications',
        '/confirmations',
        '/quotas',
        '/tokens',
        '/users',
      ],
      ...['?at=2030-01-07T01:00:00Z', '/upcoming', '/definition', '/changes', '/edit'].map(
        (rest) => `/activities/:activity${rest}`,
      ),
      ...CATALOG.filter((path) => !path.endsWith('endpoints')),
    ])('%s', (path) =>
      check(
        path.replace(/:(run|activity)/, (_, name) => ids[name]),
        MARKUP,
      ),
    )

    it('a workflow’s run', () => check(`/runs/${ids.workflow}`, 'Not started'))
    it('/catalog/endpoints', () => check('/catalog/endpoints', 'hook'))
    it('/audit', () => check('/audit', 'publishWorkflow'))
  })
})
