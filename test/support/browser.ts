import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { type Browser, type BrowserContextOptions, chromium } from 'playwright-core'

/** Undefined on a machine without one, where browser tests are skipped. */
export const chromiumPath = (process.env.PATH ?? '')
  .split(delimiter)
  .flatMap((folder) => ['chromium', 'chromium-browser'].map((name) => join(folder, name)))
  .find((path) => existsSync(path))

export const launchBrowser = () => chromium.launch({ executablePath: chromiumPath })

/** A page with storage of its own: `problems` lists its errors and calls elsewhere. */
export async function openPage(browser: Browser, origin: string, options: BrowserContextOptions = {}) {
  const context = await browser.newContext({ viewport: { width: 1400, height: 850 }, ...options })
  const problems: string[] = []
  // Watched, not routed, since a route turns the browser's cache off.
  context.on('request', (request) => {
    if (new URL(request.url()).origin !== origin) problems.push(`It asked for ${request.url()}`)
  })
  const page = await context.newPage()
  page.on('pageerror', (error) => problems.push(error.message))
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()))
  return { page, problems }
}
