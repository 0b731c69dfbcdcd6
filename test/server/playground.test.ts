import { execa } from 'execa'
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest'
import { holderOf } from '../access/people.js'
import { chromiumPath, launchBrowser, openPage } from '../support/browser.js'
import { freshDatabase } from '../support/database.js'
import { startTestServer, type TestServer } from '../support/server.js'

describe.runIf(chromiumPath)('the playground', () => {
  let server: TestServer
  let browser
  beforeAll(async () => {
    await execa('vite', ['build', 'src/playground'], { preferLocal: true, env: { NODE_ENV: 'production' } })
    ;[server, browser] = await Promise.all([startTestServer(), launchBrowser()])
  }, 180_000)
  afterAll(async () => {
    await browser?.close()
    await server?.close()
  })

  const patiently = { timeout: 30_000 }
  const resultOf = async (page) => (await page.locator('.result-window').innerText()).replace(/\s+/g, ' ')
  const runButton = (page) => page.getByRole('button', { name: /^(Run|Execute)\b(?!Now)/ }).first()

  async function openTab(page, name: string) {
    await page.locator('.graphiql-query-editor .view-line').first().waitFor()
    await page.getByRole('button', { name, exact: true }).first().click()
    await page.locator('.graphiql-query-editor').getByText(name).last().waitFor()
  }

  async function runTab(page, name: string, answer: RegExp) {
    await openTab(page, name)
    await runButton(page).click()
    await expect.poll(() => resultOf(page), patiently).toMatch(answer)
  }

  it('is signed in by the link, and runs every example with no network', async () => {
    const { page, problems } = await openPage(browser, server.url)
    await page.goto(`${server.url}/graphql#token=${server.token}`)
    await runTab(page, 'EveryMinute', /"nextRunAt": "2030-01-07T00:01:00.000Z"/)
    expect(page.url()).toBe(`${server.url}/graphql`)

    await openTab(page, 'WatchRuns')
    await runButton(page).click()
    await expect.poll(() => server.app.reader.subscribers, patiently).toBe(1)
    await server.advance(60_000)
    await expect.poll(() => resultOf(page), patiently).toMatch(/"type": "SUCCEEDED".*Hello, every minute/)
    if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/playground.png` })

    await runTab(page, 'Webhook', /"nextRunAt": "2030-01-07T00:01:10.000Z"/)
    await server.advance(10_000)
    await runTab(page, 'Activities', /"Call a URL".*?"status": "SUCCEEDED".*Hello/)
    const [, id] = /"id": "(.*?)"/.exec(await resultOf(page))!
    await runTab(page, 'Preview', /"local": "2030-01-07T09:30:00/)

    await openTab(page, 'RunNow')
    await page.locator('.graphiql-editor-tool .view-line').first().click()
    for (const key of ['End', 'ArrowLeft', 'ArrowLeft', 'ArrowLeft']) await page.keyboard.press(key)
    await page.keyboard.insertText(id)
    await runButton(page).click()
    await expect.poll(() => resultOf(page), patiently).toMatch(/"run": \{ "id".*"userErrors": \[\]/)

    await page.locator('.graphiql-editor-tool .view-line').first().click()
    for (const key of ['End', 'ArrowLeft']) await page.keyboard.press(key)
    await page.keyboard.insertText(', "order": 1234567890123456789')
    await runButton(page).click()
    await expect.poll(() => resultOf(page), patiently).toMatch(/order: 1234567890123456789 cannot be kept exactly/)
    expect(problems).toEqual([])
  }, 180_000)

  it('lists every event, catches up after a restart, and asks for a token when this one is revoked', async () => {
    const database = await freshDatabase()
    let own = await startTestServer({ database })
    const { clock, url } = own
    onTestFinished(async () => {
      await own.close()
      await database.drop()
    })
    const { token, tokenId } = await holderOf(own).withToken({})
    await holderOf(own).create({ schedule: { cron: '* * * * *' }, target: { notify: { title: 'Hello' } } })
    const { page } = await openPage(browser, url)
    onTestFinished(() => page.close())
    await page.goto(`${url}/graphql#token=${token}`)
    await page.locator('.graphiql-query-editor .view-line').first().click()
    await page.keyboard.press('ControlOrMeta+a')
    await page.keyboard.insertText('subscription { runEvents { type } }')
    await runButton(page).click()
    const shown = async () => (await resultOf(page)).match(/Listening|Reconnecting|\b[A-Z]{5,}\b|cursor/g)?.join(' ')
    await expect.poll(shown, patiently).toBe('Listening')
    await own.advance(60_000)
    const ONE_RUN = 'SUCCEEDED STARTED FIRED'
    await expect.poll(shown, patiently).toBe(`Listening ${ONE_RUN}`)

    await own.close()
    await expect.poll(shown, patiently).toBe(`Reconnecting ${ONE_RUN}`)
    // This fires as the server starts, before the page is back.
    clock.set(clock.now() + 60_000)
    own = await startTestServer({ database, clock, settings: { port: Number(new URL(url).port) } })
    await expect.poll(shown, patiently).toBe(`Listening ${ONE_RUN} ${ONE_RUN}`)
    if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/playground-events.png` })

    await holderOf(own).must('revokeToken', { id: tokenId })
    await page.getByText('The server did not accept that token.').waitFor()
  }, 180_000)

  it('asks for a token, says when it is refused, and keeps a good one for the dashboard', async () => {
    const { page } = await openPage(browser, server.url)
    const signIn = async (token: string) => {
      await page.getByLabel('Token').fill(token)
      await Promise.all([page.waitForEvent('load'), page.getByRole('button', { name: 'Sign in' }).click()])
    }
    await page.goto(`${server.url}/graphql`)
    await signIn('wrong')
    await page.getByText('The server did not accept that token.').waitFor()
    await signIn('wrong…')
    await page.getByText('The server did not accept that token.').waitFor()
    await signIn(server.token)
    await runTab(page, 'Preview', /"occurrences"/)
    expect(await page.evaluate(() => localStorage.getItem('punctual.token'))).toBe(server.token)
  }, 180_000)
})
