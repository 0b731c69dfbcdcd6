import { resolve } from 'node:path'
import { execa } from 'execa'
import { build } from 'vite'
import { expect, it, onTestFinished } from 'vitest'
import { createClient } from '../../src/client/index.js'
import { chromiumPath, launchBrowser, openPage } from '../support/browser.js'
import { blocksOf } from '../support/doc-blocks.js'
import { startScheduler } from '../support/scheduler.js'

const target = { notify: { title: 'x' } }

it('throws refusals with their code and field', async () => {
  const s = await startScheduler()
  const client = createClient({ url: `${s.url}/graphql/`, token: async () => s.token })
  await expect(client.createActivity({ schedule: { cron: '61 * * * *' }, target })).rejects.toMatchObject({
    name: 'PunctualError',
    code: 'INVALID',
    userErrors: [{ field: ['input', 'schedule', 'cron'] }],
  })
  await expect(client.createActivity({ schedule: { every: 'often' }, target })).rejects.toMatchObject({
    code: 'BAD_USER_INPUT',
    userErrors: [{ field: ['input', 'schedule', 'every'] }],
  })
  await expect(createClient({ url: s.url, token: 'wrong' }).runs()).rejects.toMatchObject({ code: 'UNAUTHENTICATED' })
  expect(() => createClient({ url: 'localhost:4000', token: 't' })).toThrow('URL cannot be used')
  const gone = () => Promise.reject(new TypeError('fetch failed', { cause: new Error('no route') }))
  await expect(createClient({ ...s, fetch: gone }).runs()).rejects.toMatchObject({
    code: 'UNREACHABLE',
    message: expect.stringContaining('no route'),
  })
})

it('runs the examples of docs/client.md, with Apollo Client too', async () => {
  const s = await startScheduler({ realClock: true })
  const env = { PUNCTUAL_URL: s.url, PUNCTUAL_TOKEN: s.token }
  const printed = []
  for (const input of blocksOf('client.md', 'js'))
    printed.push((await execa(process.execPath, ['--input-type=module'], { input, env })).stdout)
  expect(printed).toEqual(['FIRED\nSTARTED\nSUCCEEDED', 'Hello from Apollo'])
})

async function bundle() {
  const lib = { entry: resolve('src/client/index.ts'), formats: ['iife'], name: 'punctual' }
  const [{ output }] = await build({ configFile: false, logLevel: 'silent', build: { lib, write: false } })
  return output[0]
}

it('bundles for a browser, small and with nothing of the server', async () => {
  const { moduleIds, code } = await bundle()
  const shared = /\/src\/(client\/|authoring\/|time\/(civil|duration|time-error)\.)/
  const others = moduleIds.filter((id) => !shared.test(id) && !/\/graphql-ws\/|\/ws\/browser\.js|^\0/.test(id))
  expect(others).toEqual([])
  expect(code.length).toBeLessThan(50_000)
})

it.runIf(chromiumPath)('subscribes and mutates in a browser', async () => {
  const s = await startScheduler()
  const browser = await launchBrowser()
  onTestFinished(() => browser.close())
  const { page } = await openPage(browser, s.url)
  await page.goto(`${s.url}/healthz`)
  await page.evaluate(`${(await bundle()).code}; globalThis.punctual = punctual`)
  const title = await page.evaluate(async (token) => {
    const client = globalThis.punctual.createClient({ url: location.origin, token })
    const notifications = client.notifications()
    const { id } = await client.createActivity({
      schedule: { every: '1h' },
      target: { notify: { title: 'In a page' } },
    })
    await client.runNow(id)
    return (await notifications.next()).value.title
  }, s.token)
  expect(title).toBe('In a page')
})
