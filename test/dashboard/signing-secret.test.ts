import { describe, expect, it } from 'vitest'
import { chromiumPath } from '../support/browser.js'
import { startScheduler } from '../support/scheduler.js'
import { press, see, submit, useBrowser } from './visit.js'

describe.runIf(chromiumPath)('the signing secret', () => {
  const visit = useBrowser()

  it('is rotated on the page of tokens, which then shows the new one', async () => {
    const server = await startScheduler()
    const read = async () => (await server.gql('{ me { webhookSecret } }')).me.webhookSecret
    const old = await read()
    const page = await visit(server, '/tokens')
    await press(page, 'Rotate')
    await submit(page, 'Rotate')
    expect(await read()).not.toBe(old)
    await page.getByText('Show the secret').click()
    await see(page, await read())
  })
})
