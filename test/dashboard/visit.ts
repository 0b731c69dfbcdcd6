import { afterAll, afterEach, beforeAll, expect } from 'vitest'
import { create as createAny, tokenFor } from '../api/scenery.js'
import { launchBrowser, openPage } from '../support/browser.js'

export const patiently = { timeout: 30_000 }
export const NEVER = { cron: '0 0 29 2 *' }
export const call = (action, input?) => ({ actionCall: { action, input } })

export const create = (server, input) => createAny(server, { schedule: NEVER, ...input })

export const read = async (server, id, selection) =>
  (await server.gql(`query ($id: ID!) { scheduledActivity(id: $id) { ${selection} } }`, { id })).scheduledActivity

/** An agent of the admin that has asked to run the activity. */
export async function askAsAgent(server, name, activityId) {
  const { createAgent } = await server.gql('mutation ($name: String!) { createAgent(name: $name) { agent { id } } }', {
    name,
  })
  const agentId = createAgent.agent.id
  await server.gql(
    'mutation ($agentId: ID!, $activityId: ID!) { setGrant(agentId: $agentId, activityId: $activityId, access: WRITE) { __typename } }',
    { agentId, activityId },
  )
  const token = await tokenFor(server, { agentId })
  await server.gql('mutation ($activityId: ID!) { runNow(id: $activityId) { __typename } }', { activityId }, token)
}

/** One browser for a suite. After each test its pages are closed, and must have logged no error. */
export function useBrowser() {
  let browser
  const opened = []
  beforeAll(async () => void (browser = await launchBrowser()))
  afterAll(() => browser?.close())
  afterEach(async () => {
    const problems = []
    for (const each of opened.splice(0)) {
      problems.push(...each.problems)
      await each.page.context().close()
    }
    // The browser itself logs each refused request and lost connection.
    expect(problems.filter((text) => !/^(Failed to load resource|WebSocket connection)/.test(text))).toEqual([])
  })

  /** Signs in by a link to this path. A token of null does not sign in. */
  return async function visit(server, path, token = server.token, options = {}) {
    const { page, problems } = await openPage(browser, server.url, { timezoneId: 'UTC', ...options })
    opened.push({ page, problems })
    await page.goto(server.url + path + (token === null ? '' : `#token=${token}`))
    return page
  }
}

export const dialogOf = (page) => page.getByRole('dialog')
export const field = (page, label) => dialogOf(page).getByLabel(label, { exact: true })
export const press = (scope, name) => scope.getByRole('button', { name, exact: true }).click()
export const see = (scope, text) => scope.getByText(text).filter({ visible: true }).first().waitFor()
export const rowOf = (page, text) => page.getByRole('row').filter({ hasText: text })
export const rowCount = (page) => page.locator('tbody tr').count()

/** By label. A select takes the title of an option, and a checkbox a boolean. */
export async function fill(page, values) {
  for (const [label, value] of Object.entries(values)) {
    const control = field(page, label)
    if (typeof value === 'boolean') await control.setChecked(value)
    else if (await control.evaluate(({ tagName }) => tagName === 'SELECT')) await control.selectOption({ label: value })
    else await control.fill(value)
  }
}

export async function submit(page, button, values = {}) {
  await fill(page, values)
  await press(dialogOf(page), button)
  await dialogOf(page).waitFor({ state: 'detached' })
}

export async function choose(page, name, item) {
  await press(page, `Actions for ${name}`)
  await page.getByRole('menuitem', { name: item }).click()
}

/** The message that a screen reader would give with the field, once it is marked as wrong. */
export async function errorAt(page, label) {
  const control = field(page, label).and(page.locator('[aria-invalid=true]'))
  return control.evaluate((element) => document.getElementById(element.getAttribute('aria-describedby')).textContent)
}
