import { setTimeout as sleep } from 'node:timers/promises'
import { timed } from './clock.mjs'
import { memoryOf } from './processes.mjs'

/** The highest resident memory of the server's whole life. */
export const recordPeakMemory = (trial, server, bound) =>
  trial.record('peak memory', memoryOf(server.child.pid).peak, 'MB', bound)

/** The processor time of all the server's threads, once it has made both passes over the stored times that follow a start. */
export async function recordIdleCpu(trial, server) {
  await sleep(20_000)
  const before = await server.cpuTime()
  // V8 collects once or twice when a process falls quiet, which alone is over 1% of ten seconds.
  const took = await timed(() => sleep(60_000))
  trial.record('idle', (((await server.cpuTime()) - before) / took) * 100, '% of a core', { atMost: 1 })
}
