// Faults of a server on the embedded database. Its data folder lies on a small file system of its own.
import { rm, statfs, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { eventually } from '../waiting.mjs'
import { kill, onServer } from './processes.mjs'

/** Kills it after `delay`. Resolves to whether it was still starting. */
async function killWhileStarting(server, delay) {
  const ready = await Promise.race([server.launch(), sleep(delay, false)])
  await server.end('SIGKILL')
  return !ready
}

/** Kills each start a little later than the last, until one gets as far as serving. */
export async function killFirstStarts({ servers: [server], random, struck }) {
  const steps = random.stream('first starts')
  for (let delay = 150; await killWhileStarting(server, delay); delay *= steps.between(120, 150) / 100)
    struck.push('server: kill -9 in its first start')
}

/** Once it has acknowledged something in this life, so that there is something to lose. */
async function killAtWork(server, random, stage) {
  const enough = stage.callers.answered + random.between(1, 5)
  await eventually(() => stage.callers.answered >= enough, stage.patience)
  await sleep(random.between(0, 300))
  await kill(server)
}

async function killInRecovery(server, random) {
  await server.end('SIGKILL')
  await killWhileStarting(server, (server.startTime * random.between(40, 100)) / 100)
  await server.start()
}

/** Fills the disk, and holds it so until a write has failed and `meanwhile` is done. */
const withFullDisk = (meanwhile) =>
  onServer(async (server, random, stage) => {
    const ballast = join(stage.disk, 'ballast')
    const { bavail, bsize } = await statfs(stage.disk)
    const before = server.linesAboutSpace
    await writeFile(ballast, Buffer.alloc(bavail * bsize)).catch((error) => {
      if (error.code !== 'ENOSPC') throw error
    })
    const failed = await eventually(() => server.linesAboutSpace > before, 30_000)
    await sleep(random.between(1000, 5000))
    await meanwhile(server)
    await rm(ballast)
    if (!server.up) await server.start()
    return failed
  })

export const EMBEDDED_FAULTS = [
  { name: 'server: kill -9', weight: 12, strike: onServer(killAtWork) },
  { name: 'server: kill -9, and again as it recovers', weight: 6, strike: onServer(killInRecovery) },
  { name: 'disk: full', weight: 1, strike: withFullDisk(() => {}) },
  {
    name: 'disk: full, with kill -9 and a start',
    weight: 1,
    strike: withFullDisk((server) => server.end('SIGKILL').then(() => server.launch())),
  },
]
