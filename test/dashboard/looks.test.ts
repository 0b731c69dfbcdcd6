import axe from 'axe-core'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { runNow, save, tokenFor } from '../api/scenery.js'
import { chromiumPath } from '../support/browser.js'
import { startTestServer } from '../support/server.js'
import { askAsAgent, call, create, go, patiently, press, see, unfold, useBrowser } from './visit.js'

const MARKUP = `<img src=x id=injected><b>"'&amp;${'W'.repeat(60)}`

/** A theme changes only colours. */
async function violationsOf(page) {
  const found = []
  for (const [colorScheme, runOnly] of [['dark', ['color-contrast', 'link-in-text-block']], ['light']]) {
    await page.emulateMedia({ colorScheme })
    const { violations } = await page.evaluate(
      (runOnly) => window.axe.run({ resultTypes: ['violations'], ...(runOnly && { runOnly }) }),
      runOnly,
    )
    found.push(
      ...violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${colorScheme} ${id}: ${html.slice(0, 200)}`)),
    )
  }
  return found
}

/** Accessible in both themes, with users' text as text, and no wider than a phone. */
async function check(page, text, what) {
  await see(page.locator('main, .dialog'), text)
  await expect.poll(() => page.locator('[role=progressbar], .charts-placeholder').count(), patiently).toBe(0)
  expect(await violationsOf(page), what).toEqual([])
  expect(await page.locator('#injected, b').count(), what).toBe(0)
  const desktop = page.viewportSize()
  await page.setViewportSize({ width: 360, height: 740 })
  const overflow = () =>
    Math.max(
      ...[document.documentElement, ...document.querySelectorAll('.dialog-body')].map(
        (each) => each.scrollWidth - each.clientWidth,
      ),
    )
  await expect.poll(() => page.evaluate(overflow), { ...patiently, message: what }).toBe(0)
  await page.setViewportSize(desktop)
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

  async function open(path, token?) {
    const page = await visit(server, path, token)
    await page.evaluate(axe.source)
    return page
  }

  /** In one tab, which has to read the checker only once. */
  async function checkAll(texts) {
    const page = await open('/nowhere')
    for (const [path, text] of Object.entries(texts)) {
      // By way of an empty page, so that no text is left over from the one before.
      await go(page, '/nowhere')
      await see(page, 'There is no page')
      await go(page, path)
      await check(page, text, path)
    }
  }

  it('before signing in', async () => check(await open('/', null), 'Sign in to Punctual', 'sign-in'))
  it('while empty', () => checkAll({ '/': 'Nothing is scheduled yet', '/runs': 'No runs yet' }))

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
      const asking = [{ id: 'ask', target: { approval: { title: MARKUP, timeout: '1d' } } }]
      await save(server, 'publishWorkflow', 'PublishWorkflowInput', { code: 'ask', steps: asking })
      ids.asking = await runNow(server, await create(server, { name: MARKUP, target: { workflow: { code: 'ask' } } }))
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

    const withMarkup = (paths) => Object.fromEntries(paths.map((path) => [path, MARKUP]))

    it('of activities and runs', () =>
      checkAll({
        ...withMarkup(['/', '/activities', '/runs', '/alerts', `/runs/${ids.run}`]),
        ...withMarkup(
          ['?at=2030-01-07T01:00:00Z', '/upcoming', '/definition', '/edit'].map(
            (rest) => `/activities/${ids.activity}${rest}`,
          ),
        ),
        [`/runs/${ids.workflow}`]: 'Not started',
        [`/runs/${ids.asking}`]: 'Waits for an approval',
      }))

    it('of a user and of an admin', () =>
      checkAll({
        ...withMarkup(['/notifications', '/approvals', '/confirmations', '/quotas', '/tokens', '/users', '/audit']),
        ...withMarkup(['nodes', 'actions'].map((tab) => `/catalog/${tab}`)),
        '/catalog/endpoints': 'hook',
      }))

    it('with a dialog of the catalog', async () => {
      const page = await open('/catalog/workflows')
      await press(page, 'Edit flow')
      await unfold(page, 'b · Action')
      await check(page, 'Only if', 'steps')
      await go(page, '/catalog/calendars')
      await press(page, 'The year of off')
      await check(page, '1 whole day', 'year')
    })
  })
})
