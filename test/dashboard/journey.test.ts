import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { runNow, tokenFor } from '../api/scenery.js'
import { chromiumPath } from '../support/browser.js'
import { startServerProcess } from '../support/process.js'
import { startReceiver } from '../support/receiver.js'
import { create, field, fill, patiently, press, read, rowCount, rowOf, see, submit, useBrowser } from './visit.js'

describe.runIf(chromiumPath)('the dashboard of a real server', { timeout: 120_000 }, () => {
  const visit = useBrowser()
  let server, receiver
  beforeAll(async () => {
    ;[server, receiver] = await Promise.all([startServerProcess(), startReceiver()])
  })
  afterAll(() => Promise.all([server?.close(), receiver?.close()]))

  it('refuses a wrong token, takes a pasted one, and signs out', async () => {
    const page = await visit(server, '/runs?status=failing', null)
    await page.getByLabel('Token').fill('not-a-token')
    await press(page, 'Sign in')
    await see(page, 'did not accept that token')
    await page.getByLabel('Token').fill(`  ${server.token} `)
    await page.keyboard.press('Enter')
    await see(page, 'No run matches these filters')
    await press(page, 'Sign out')
    await see(page, 'Sign in to Punctual')
    expect(await page.evaluate(() => localStorage.getItem('punctual.token'))).toBeNull()
  })

  it('takes the token out of a link, and asks for another once it is revoked', async () => {
    const page = await visit(server, '/activities?search=x', await tokenFor(server, { name: 'Brief' }))
    await see(page, 'No activity matches')
    expect(page.url()).toBe(`${server.url}/activities?search=x`)
    const { id } = (await server.gql('{ me { user { tokens { id name } } } }')).me.user.tokens.find(
      ({ name }) => name === 'Brief',
    )
    await server.gql('mutation ($id: ID!) { revokeToken(id: $id) { __typename } }', { id })
    await see(page, 'did not accept that token')
  })

  it('creates an activity, shows its runs as they arrive, and edits it', async () => {
    const page = await visit(server, '/')
    await page.getByRole('link', { name: 'Create your first activity' }).click()
    expect(await field(page, 'Cron expression').inputValue()).toBe('*/5 * * * *')
    await page.getByRole('radio', { name: 'Interval' }).click()
    await submit(page, 'Create', {
      Name: 'Ping',
      Every: '1s',
      URL: receiver.url,
      'Maximum run count': '2',
      'Allow parallel execution': true,
    })
    await expect.poll(() => rowOf(page, 'Succeeded').count(), patiently).toBe(2)
    await see(page, 'Finished')
    expect(receiver.requests).toHaveLength(2)

    await page.getByRole('link', { name: 'Edit' }).click()
    expect(await field(page, 'Maximum run count').inputValue()).toBe('2')
    expect(await field(page, 'Allow parallel execution').isChecked()).toBe(true)
    await fill(page, { Name: 'Pong', 'Maximum run count': '3', 'Allow parallel execution': false })
    await submit(page, 'Save')
    await page.getByRole('heading', { name: 'Pong' }).waitFor()
    await expect.poll(() => rowOf(page, 'Succeeded').count(), patiently).toBe(3)
    expect(await read(server, page.url().split('/').at(-1), 'revision overlapPolicy')).toEqual({
      revision: 2,
      overlapPolicy: 'SKIP',
    })
  })

  it('says when the server is away, and afterwards shows what happened, and a page first opened meanwhile', async () => {
    const id = await create(server, { name: 'Survivor', overlapPolicy: 'ALLOW' })
    const runs = [await runNow(server, id)]
    const page = await visit(server, `/activities/${id}`)
    await rowOf(page, 'Succeeded').waitFor()
    await see(page, /^\s*Live$/)
    await page.evaluate(() => (window.sameDocument = true))

    const late = await visit(server, '/runs')
    await see(late, /^\s*Live$/)

    await server.kill()
    await see(page, 'The connection is lost')
    // This page's code has never been fetched.
    const failed = late.waitForEvent('requestfailed', (request) => request.url().includes('tokens-page'))
    await late.getByRole('link', { name: 'Tokens' }).click()
    await failed
    // The page is kept from the new server until it has something to miss.
    await page.context().setOffline(true)
    await server.restart()
    runs.unshift(await runNow(server, id))
    runs.unshift(await runNow(server, id))
    expect(await rowCount(page)).toBe(1)
    await page.context().setOffline(false)

    const shown = () => page.locator('tbody a').evaluateAll((links) => links.map(({ href }) => href.split('/').at(-1)))
    await expect.poll(shown, patiently).toEqual(runs)
    await see(late, 'In use here')
    await page.getByText('The connection is lost').waitFor({ state: 'detached' })
    runs.unshift(await runNow(server, id))
    await expect.poll(shown, patiently).toEqual(runs)
    expect(await page.evaluate(() => window.sameDocument)).toBe(true)
  })
})
