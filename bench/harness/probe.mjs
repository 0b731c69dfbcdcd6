// The harness's ear inside another process: it notes when each item is done, and answers calls over the IPC channel.
import { writeFile } from 'node:fs/promises'
import { Session } from 'node:inspector/promises'
import { now } from './clock.mjs'

let numbers = []
let instants = []
let awaited = null
let profiler

/** All that a handler does. */
export function hit(number) {
  instants.push(now())
  if (numbers.push(number) === awaited?.count) awaited.resolve()
}

const probe = {
  /** Resolves to the number of hits, as soon as it is `count`, or else after a while. */
  async reach(count) {
    if (numbers.length < count)
      await new Promise((resolve) => {
        awaited = { count, resolve }
        setTimeout(resolve, 250)
      })
    return numbers.length
  },
  takeHits() {
    const hits = { numbers, instants }
    numbers = []
    instants = []
    return hits
  },
  cpuTime() {
    const { user, system } = process.cpuUsage()
    return (user + system) / 1000
  },
  /** Drops what was profiled before. */
  async startProfile() {
    if (profiler) await profiler.post('Profiler.stop')
    else (profiler = new Session()).connect()
    await profiler.post('Profiler.enable')
    await profiler.post('Profiler.start')
  },
  async saveProfile(file) {
    await writeFile(file, JSON.stringify((await profiler.post('Profiler.stop')).profile))
  },
}

/** Lets the harness call these methods and the probe's own, and tells it `facts`. */
export function offer(methods = {}, facts = {}) {
  const offered = { ...probe, ...methods }
  process.on('message', async ({ id, method, args }) => {
    try {
      process.send({ id, result: await offered[method](...args) })
    } catch (error) {
      process.send({ id, error: error.stack })
    }
  })
  process.on('disconnect', () => process.exit(1))
  process.send({ methods: Object.keys(offered), facts })
}
