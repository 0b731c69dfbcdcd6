import { BIN, TOKEN } from '../contenders/punctual.mjs'
import { timed } from '../harness/clock.mjs'
import { median } from '../harness/lists.mjs'
import { announcement, makeFolder, startProcess } from '../harness/processes.mjs'

const STARTS = 5

/** With no config module and no probe, as `npm start` is. */
async function timeStart(trial, { url, folder }) {
  const env = { PORT: '0', DATABASE_URL: url, PUNCTUAL_DATA_DIR: folder, PUNCTUAL_ADMIN_TOKEN: TOKEN }
  let server, address
  const took = await timed(async () => {
    server = startProcess(process.execPath, [BIN, 'serve'], { cwd: folder, env, stdio: ['ignore', 'pipe', 'ignore'] })
    ;[, address] = await server.whileAlive(announcement(server.child.stdout, /serving at (\S+),/))
  })
  trial.expect('/readyz', (await fetch(`${address}/readyz`)).status, 200)
  await server.stop()
  return took
}

async function record(trial, label, atMost, place) {
  const took = []
  while (took.length < STARTS) took.push(await timeStart(trial, place()))
  trial.record(label, median(took), 'ms', { atMost })
}

export default {
  name: 'start',
  group: 'quick',
  title: 'from the start of the process until it serves',
  async run(trial) {
    const postgres = { url: (await trial.freshDatabase()).url, folder: makeFolder('start') }
    const embedded = { folder: makeFolder('start') }
    for (const place of [postgres, embedded]) await timeStart(trial, place)
    await record(trial, 'on PostgreSQL', 700, () => postgres)
    await record(trial, 'embedded', 1000, () => embedded)
    await record(trial, 'embedded, for the first time', 2850, () => ({ folder: makeFolder('start') }))
  },
}
