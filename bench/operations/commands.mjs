// The commands that are a server's clients, each timed from the start of its process to its end.
import { execFile } from 'node:child_process'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { BIN, TOKEN } from '../contenders/punctual.mjs'
import { makeFolder } from '../harness/processes.mjs'
import { BUSY_KEY } from '../seed.mjs'
import {
  definitionOf,
  newActivity,
  newApproval,
  newLease,
  newListeningEndpoint,
  newSleepingRun,
  newToken,
} from './makers.mjs'

const command = (name, prepare, check) => ({
  subject: `punctual ${name}`,
  atMost: 300,
  prepare,
  async perform({ server }, args = []) {
    const env = { PUNCTUAL_URL: server.url, PUNCTUAL_TOKEN: TOKEN }
    const { stdout } = await promisify(execFile)(process.execPath, [BIN, ...name.split(' '), ...args], { env })
    return stdout
  },
  check: (printed) => check.test(printed),
})

const atLeast = (count, pattern) => ({ test: (printed) => printed.match(pattern)?.length >= count })

const idOf = (make) => async (world) => [(await make(world)).id]

async function newFile(world) {
  const file = join(makeFolder('apply'), 'punctual.json')
  await writeFile(file, JSON.stringify({ activities: [definitionOf(world)] }))
  return [file]
}

async function newLog(world) {
  const { lease, run } = await newLease(world)
  await world.change(`heartbeatRun(lease: "${lease}", log: ["A line"])`)
  return [run.id]
}

async function newNode(world) {
  const nodePath = `/projects/${world.unique()}`
  await world.change(`saveProjectNode(input: {path: "${nodePath}"})`)
  await newActivity(world, { nodePath })
  return ['--node', nodePath]
}

export const COMMANDS = [
  command('list', undefined, atLeast(100, /\n/g)),
  command('runs', () => [BUSY_KEY], atLeast(20, /SUCCEEDED/gi)),
  command('alerts', () => ['--all'], atLeast(100, /FAILING/g)),
  command('test-endpoint', async (world) => [(await newListeningEndpoint(world)).code], /took a sample/),
  command('explain', ({ middleKey }) => [middleKey, '40d'], /Nothing was due/),
  command('logs', newLog, /A line/),
  command('run', idOf(newActivity), /[\da-f]{8}-/),
  command('approvals', (world) => newApproval(world).then(() => []), /Go\?/),
  command('approve', idOf(newApproval), /Approved/),
  command('deny', idOf(newApproval), /Denied/),
  command('pause', idOf(newActivity), /is paused/),
  command(
    'resume',
    idOf((world) => newActivity(world, { enabled: false })),
    /bench-/,
  ),
  command('cancel', idOf(newSleepingRun), /cancelled/i),
  command('apply', newFile, /created/i),
  command('export', newNode, /key: bench-/),
  command('next', () => ['0 9 * * MON', '--tz', 'Europe/Berlin'], atLeast(5, /09:00/g)),
  command('token create', undefined, /^\S{24,}$/m),
  command('token list', undefined, /[\da-f]{8}-/),
  command('token revoke', idOf(newToken), /is revoked/),
]
