import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { type Browser, type BrowserContextOptions, chromium } from 'playwright-core'

/** Undefined on a machine without one, where browser tests are skipped. */
export const chromiumPath = (process.env.PATH ?? '')
  .split(delimiter)
  .flatMap((folder) => ['chromium', 'chromium-browser'].map((name) => join(folder, name)))
  .find((path) => existsSync(path))

export const launchBrowser = () => chromium.launch({ executablePath: chromiumPath })

/** A page with storage of its own, as on a machine with no network: `problems` lists its errors and calls elsewhere. */
export async function openPage(browser: Browser, origin: string, options: BrowserContextOptions = {}) {
  const context = await browser.newContext({ viewport: { width: 1400, height: 850 }, ...options })
  const problems: string[] = []
  await context.route(
    (url) => url.origin !== origin,
    (route) => {
      problems.push(`It asked for ${route.request().url()}`)
      return route.abort()
    },
  )
  const page = await context.newPage()
  page.on('pageerror', (error) => problems.push(error.message))
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()))
  return { page, problems }
}
