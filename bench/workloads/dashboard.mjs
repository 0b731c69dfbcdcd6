import { execFileSync } from 'node:child_process'
import { setTimeout as sleep } from 'node:timers/promises'
import { chromium } from 'playwright-core'
import { TOKEN } from '../contenders/punctual.mjs'
import { now, timed, until } from '../harness/clock.mjs'
import { median, times } from '../harness/lists.mjs'

/** Each run is FIRED, STARTED and SUCCEEDED, so these make 1,000 run events a second, besides those of activities. */
const BUSY_ACTIVITIES = 334
const OPENINGS = 5
const PERIODS = 10

/** Each page, with what is on it once it shows data, and a part that changes for as long as it is live. */
const PAGES = {
  overview: { path: '/', shown: '.brief li', moving: '.figure:nth-child(2) strong' },
  activities: { path: '/activities', shown: 'tbody tr', moving: 'tbody .outcomes' },
  runs: { path: '/runs', shown: 'tbody tr', moving: 'tbody a' },
}

function launch() {
  execFileSync('npm', ['run', '--silent', 'build:dashboard'], { cwd: `${import.meta.dirname}/../..` })
  return chromium.launch({ executablePath: execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim() })
}

/** In a new profile, so nothing is cached. The time runs from the navigation to the first frame with data. */
async function open(browser, url, { path, shown }) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } })
  await page.goto(`${url}${path}#token=${TOKEN}`, { waitUntil: 'commit' })
  const took = await page.evaluate(async (selector) => {
    while (!document.querySelector(selector)) await new Promise(requestAnimationFrame)
    return performance.now()
  }, shown)
  return { page, took }
}

async function heapOf(page) {
  const session = await page.context().newCDPSession(page)
  await session.send('HeapProfiler.collectGarbage')
  const { usedSize, embedderHeapUsedSize } = await session.send('Runtime.getHeapUsage')
  await session.detach()
  return (usedSize + embedderHeapUsedSize) / 1e6
}

export default {
  name: 'dashboard',
  group: 'long',
  title: 'the dashboard in Chromium, with 100,000 activities and 1,000 run events a second',
  async run(trial) {
    const browser = await launch()
    trial.defer(() => browser.close())
    const server = await trial.start()
    const activities = trial.size(100_000, 2000)
    await server.load({ activities, runs: 5 * activities })
    await server.settle()

    const start = Math.ceil(now() + 2000)
    const fields = { schedule: { every: '1s' }, overlapPolicy: 'ALLOW' }
    await server.addSchedules(times(BUSY_ACTIVITIES, (n) => ({ n, startAt: new Date(start + 3 * n), ...fields })))
    const countRuns = async () => (await server.takeHits()).numbers.length
    await until(async () => now() > start + 3000 && (await countRuns()) > 0, { every: 500 })

    for (const [name, view] of Object.entries(PAGES)) {
      const took = []
      for (let opening = 0; opening < OPENINGS; opening++) {
        const opened = await open(browser, server.url, view)
        took.push(opened.took)
        await opened.page.close()
      }
      const note = `each opening: ${took.map(Math.round).join(' ')}`
      trial.record(`${name}, first shown with an empty cache`, median(took), 'ms', { atMost: 1000, note })
    }

    const watched = []
    for (const [name, view] of Object.entries(PAGES)) {
      watched.push({ name, ...view, ...(await open(browser, server.url, view)), heaps: [], states: new Set() })
    }
    await countRuns()
    let runs = 0
    const took = await timed(async () => {
      for (let period = 0; period < PERIODS; period++) {
        await sleep(trial.size(30_000, 4000))
        for (const { page, moving, heaps, states } of watched) {
          heaps.push(await heapOf(page))
          states.add(await page.evaluate((selector) => document.querySelector(selector)?.outerHTML, moving))
        }
        runs += await countRuns()
      }
    })

    trial.record('run events', ((3 * runs) / took) * 1000, 'a second', { atLeast: 990 })
    for (const { name, heaps, states } of watched) {
      // A page that had stopped would have level memory too.
      if (states.size < PERIODS / 2) trial.fault(`${name} changed in only ${states.size} of ${PERIODS} periods`)
      const [before, last] = [median(heaps.slice(-6, -3)), median(heaps.slice(-3))]
      const note = `by half minute: ${heaps.map((heap) => heap.toFixed(1)).join(' ')}`
      trial.record(`${name}, script and DOM heap in the last 3 periods`, last, 'MB', { note })
      trial.record(`${name}, over that of the 3 before`, last / before, 'times', { atMost: 1.1 })
    }
  },
}
