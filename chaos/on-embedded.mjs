// One server on the embedded database.
import { join } from 'node:path'
import { pino } from 'pino'
import { openDatabase } from '../dist/src/db/database.js'
import { readHistory } from './checks/history.mjs'
import { killFirstStarts } from './faults/embedded.mjs'
import { mountSmallDisk } from './stage/small-disk.mjs'
import { makeServer } from './stage/stage.mjs'

export { EMBEDDED_FAULTS as faults } from './faults/embedded.mjs'

const folderOf = ({ disk }) => join(disk, 'data')

export async function start(stage) {
  stage.disk = mountSmallDisk()
  stage.servers = [await makeServer(stage, 'server', { folder: folderOf(stage) })]
  await killFirstStarts(stage)
  await stage.servers[0].start()
}

export async function read(stage) {
  await stage.servers[0].end('SIGKILL')
  const database = await openDatabase({ dataDir: folderOf(stage), serverId: 'chaos', log: pino() })
  return readHistory(database, stage)
}
