import { afterAll, afterEach, beforeAll, expect } from 'vitest'
import { create as createAny, tokenFor } from '../api/scenery.js'
import { launchBrowser, openPage } from '../support/browser.js'

export const patiently = { timeout: 30_000 }
export const NEVER = { cron: '0 0 29 2 *' }
export const call = (action, input?) => ({ actionCall: { action, input } })

export const create = (server, input) => createAny(server, { schedule: NEVER, ...input })

export const read = async (server, id, selection) =>
  (await server.gql(`query ($id: ID!) { scheduledActivity(id: $id) { ${selection} } }`, { id })).scheduledActivity

/** Calls a mutation whose arguments are written out, and gives its payload after checking that it was not refused. */
export async function must(server, call, selection = '', token?) {
  const { result } = await server.gql(`mutation { result: ${call} { ${selection} userErrors { message } } }`, {}, token)
  expect(result.userErrors).toEqual([])
  return result
}

/** An agent of the token's user, with this access to these activities. */
export async function agentFor(server, name, activityIds, access = 'WRITE', token?) {
  const { id } = (await must(server, `createAgent(name: ${JSON.stringify(name)})`, 'agent { id }', token)).agent
  for (const activityId of activityIds) {
    await must(server, `setGrant(agentId: "${id}", activityId: "${activityId}", access: ${access})`, '', token)
  }
  return { id, token: await tokenFor(server, { agentId: id }) }
}

/** An agent of the admin that has asked to run the activity. */
export async function askAsAgent(server, name, activityId) {
  await must(server, `runNow(id: "${activityId}")`, '', (await agentFor(server, name, [activityId])).token)
}

/**
 * One browser for a suite, whose tabs are used again, since a new one has to fetch and compile the whole dashboard.
 * After each test they are emptied, and must have logged no error.
 */
export function useBrowser() {
  let browser
  const tabs = []
  beforeAll(async () => void (browser = await launchBrowser()))
  afterAll(() => browser?.close())
  afterEach(async () => {
    const problems = []
    for (const tab of tabs.filter(({ isTaken }) => isTaken)) {
      const { page, origin, viewport } = tab
      problems.push(...tab.problems.splice(0))
      for (const other of page.context().pages()) if (other !== page) await other.close()
      await page.unrouteAll({ behavior: 'ignoreErrors' })
      await page.goto(`${origin}/healthz`)
      await page.evaluate(() => (localStorage.clear(), sessionStorage.clear()))
      if (page.viewportSize().width !== viewport.width) await page.setViewportSize(viewport)
      tab.isTaken = false
    }
    // The browser itself logs each refused request and lost connection.
    expect(problems.filter((text) => !/^(Failed to load resource|WebSocket connection)/.test(text))).toEqual([])
  })

  /** Signs in by a link to this path. A token of null does not sign in. */
  return async function visit(server, path, token = server.token, options = {}) {
    const kind = JSON.stringify([server.url, options])
    let tab = tabs.find((each) => each.kind === kind && !each.isTaken)
    if (!tab) {
      const { page, problems } = await openPage(browser, server.url, { timezoneId: 'UTC', ...options })
      tabs.push((tab = { page, problems, kind, origin: server.url, viewport: page.viewportSize() }))
    }
    tab.isTaken = true
    await tab.page.goto(server.url + path + (token === null ? '' : `#token=${token}`))
    return tab.page
  }
}

/** Goes to an address as a link would, without loading the page again. */
export const go = (page, path) => page.evaluate((to) => history.pushState(null, '', to), path)

export const dialogOf = (page) => page.getByRole('dialog')
export const field = (page, label) => dialogOf(page).last().getByLabel(label, { exact: true }).last()
export const button = (scope, name) => scope.getByRole('button', { name, exact: true })
export const press = (scope, name) => button(scope, name).click()
export const see = (scope, text) => scope.getByText(text).filter({ visible: true }).first().waitFor()
export const rowOf = (page, text) => page.getByRole('row').filter({ hasText: text })
export const rowCount = (page) => page.locator('tbody tr').count()

/** By label, in the last row that has it. A select takes the title of an option, and a checkbox a boolean. */
export async function fill(page, values) {
  for (const [label, value] of Object.entries(values)) {
    const control = field(page, label)
    if (typeof value === 'boolean') await control.setChecked(value)
    else if (await control.evaluate(({ tagName }) => tagName === 'SELECT')) await control.selectOption({ label: value })
    else await control.fill(value)
  }
}

export async function submit(page, name, values = {}) {
  await fill(page, values)
  await press(dialogOf(page), name)
  await dialogOf(page).waitFor({ state: 'detached' })
}

export async function choose(page, name, item) {
  await press(page, `Actions for ${name}`)
  await page.getByRole('menuitem', { name: new RegExp(`^${item}`) }).click()
}

export const hasFocus = (control) => control.evaluate((element) => element === document.activeElement)

export async function tabTo(control, way = 'Tab') {
  for (let presses = 0; !(await hasFocus(control)); presses++) {
    expect(presses).toBeLessThan(80)
    await control.page().keyboard.press(way)
  }
}

/** Reaches a control by the keyboard alone, and presses a key on it. */
export async function byKeys(control, key = 'Enter', way = 'Tab') {
  await tabTo(control, way)
  await control.page().keyboard.press(key)
}

/** The message that a screen reader would give with the field, once it is marked as wrong. */
export async function errorAt(page, label) {
  const control = field(page, label).and(page.locator('[aria-invalid=true]'))
  return control.evaluate((element) => document.getElementById(element.getAttribute('aria-describedby')).textContent)
}

export const unfold = (page, title) => dialogOf(page).locator('summary', { hasText: title }).last().click()
export const regionOf = (page, name) => page.getByRole('region', { name, exact: true })
export const gone = (locator) => locator.waitFor({ state: 'detached' })

/** Two clicks on one spot, whatever lies there by the second, which comes once `between` has happened. */
export async function doubleClick(locator, between = async () => {}) {
  const page = locator.page()
  await locator.hover()
  // The page's timers wait meanwhile, so the clicks are one double click however slow the machine is.
  await page.evaluate(() => {
    const start = window.setTimeout
    const held = []
    window.setTimeout = (run, ms, ...rest) => (ms >= 500 && ms < 1000 ? void held.push(run) : start(run, ms, ...rest))
    window.releaseTimers = () => ((window.setTimeout = start), held.forEach((run) => run()))
  })
  for (const step of [() => {}, between]) {
    await step()
    await page.mouse.down()
    await page.mouse.up()
  }
  await page.evaluate(() => window.releaseTimers())
}
