// The system's resolver takes its settings from /etc alone, so the server gets a mount namespace with files of its own.
import { spawn, spawnSync } from 'node:child_process'
import { randomInt } from 'node:crypto'
import { createSocket } from 'node:dgram'
import { once } from 'node:events'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { clientOf } from '../support/client.js'
import { migratedDatabase } from '../support/database.js'
import { BIN } from '../support/process.js'
import { schedulingOn } from './scheduling.js'

/** That, and port 53, take root on Linux. */
export const canServeNames = process.getuid?.() === 0 && spawnSync('unshare', ['--mount', 'true']).status === 0

const A = 1
const NO_SUCH_NAME = 3

/** Gives the `known` names as 127.0.0.1, and never answers for one that begins with "slow". */
export async function startNameServer(known: string[]) {
  const asked = new Set<string>()
  const socket = createSocket('udp4').on('message', (query, from) => {
    const labels = []
    let at = 12
    for (; query[at] > 0; at += query[at] + 1) labels.push(query.toString('latin1', at + 1, at + 1 + query[at]))
    const name = labels.join('.')
    asked.add(name)
    if (name.startsWith('slow')) return
    const hasRecord = known.includes(name) && query.readUInt16BE(at + 1) === A
    const header = [0x81, 0x80 | (known.includes(name) ? 0 : NO_SUCH_NAME), 0, 1, 0, hasRecord ? 1 : 0, 0, 0, 0, 0]
    const record = hasRecord ? [0xc0, 12, 0, A, 0, 1, 0, 0, 0, 0, 0, 4, 127, 0, 0, 1] : []
    const reply = [...query.subarray(0, 2), ...header, ...query.subarray(12, at + 5), ...record]
    socket.send(Buffer.from(reply), from.port, from.address)
  })
  const address = `127.53.${randomInt(256)}.${randomInt(1, 255)}`
  await once(socket.bind(53, address), 'listening')
  onTestFinished(() => void socket.close())
  return { address, asked }
}

/** A server process that asks this name server alone, searches `corp.test`, and has these lines as /etc/hosts. */
export async function startResolvingWith(nameServer: { address: string }, hosts: string) {
  const database = await migratedDatabase()
  const files = {
    'host.conf': 'multi on\n',
    'resolv.conf': `nameserver ${nameServer.address}\nsearch corp.test\noptions timeout:30\n`,
    'nsswitch.conf': 'hosts: files dns\n',
    hosts: `127.0.0.1 localhost\n${hosts}\n`,
    'punctual.config.mjs': `import { lookup } from 'node:dns/promises'
      export default { actions: { lookup: (name) => lookup(name) } }`,
  }
  for (const [name, text] of Object.entries(files)) await writeFile(join(database.dataDir, name), text)
  const script =
    'for name in host.conf resolv.conf nsswitch.conf hosts; do mount --bind $name /etc/$name || exit; done; exec "$@"'
  const token = 'the-admin-token-of-a-server-with-its-own-names'
  const child = spawn('unshare', ['--mount', 'sh', '-c', script, 'sh', process.execPath, BIN, 'serve'], {
    cwd: database.dataDir,
    env: {
      PATH: process.env.PATH,
      PORT: '0',
      DATABASE_URL: database.url,
      PUNCTUAL_DATA_DIR: database.dataDir,
      PUNCTUAL_ADMIN_TOKEN: token,
    },
  })
  const exited = once(child, 'exit')
  onTestFinished(async () => {
    child.kill('SIGKILL')
    await exited
    await database.drop()
  })
  let printed = ''
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (printed += text))
  await expect.poll(() => printed, { timeout: 60_000 }).toContain('serving at')
  return { pid: child.pid, user: schedulingOn({ ...clientOf(/serving at (\S+),/.exec(printed)[1], token), token }) }
}
