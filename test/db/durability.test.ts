import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { readdir, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { execa, type ResultPromise } from 'execa'
import { describe, expect, it, onTestFinished } from 'vitest'
import type { Database } from '../../src/db/database.js'
import { migratedDatabase, postgresUrl } from '../support/database.js'
import { emptyFolder, open, place } from './open.js'

const WRITER = join(import.meta.dirname, 'writer.js')
const KILLS = Number(process.env.TEST_KILLS ?? 3)

function run(command: string, args: string[]) {
  const child = execa(command, args, { reject: false })
  onTestFinished(() => void child.kill('SIGKILL'))
  return child
}

const startWriter = ({ dataDir, url }: { dataDir: string; url?: string }) =>
  run('node', [WRITER, dataDir, '2000', ...(url ? [url] : [])])

const lastAcknowledged = (stdout: unknown) => Number(String(stdout).split('\n').at(-1))

async function firstCommit(writer: ResultPromise) {
  const exit = await Promise.race([once(writer.stdout, 'data').then(() => undefined), writer])
  if (exit) throw new Error(`The writer stopped: ${exit.stderr}`)
}

async function kill(writer: ResultPromise) {
  writer.kill('SIGKILL')
  const { signal, stdout, stderr } = await writer
  expect({ signal, stderr }).toEqual({ signal: 'SIGKILL', stderr: '' })
  return lastAcknowledged(stdout)
}

async function expectWholeUpTo(db: Database, acknowledged: number) {
  const [{ last, rows }] = await db.query('select max(n) as last, count(*) as rows from written')
  expect(acknowledged).toBeGreaterThan(0)
  expect(last).toBeGreaterThanOrEqual(acknowledged)
  expect(rows).toBe(last * 2)
}

it('kill -9 loses no acknowledged commit, and leaves no half of one', { timeout: KILLS * 30_000 }, async () => {
  const fresh = await place(migratedDatabase)
  let acknowledged = 0
  for (let round = 0; round < KILLS; round++) {
    const writer = startWriter(fresh)
    await firstCommit(writer)
    await sleep((round * 137) % 400)
    const last = await kill(writer)
    // A writer goes on from the last row that it finds, so it would write a lost number again.
    expect(Number.parseInt(String((await writer).stdout))).toBeGreaterThan(acknowledged)
    acknowledged = last
  }
  await expectWholeUpTo(await open(fresh), acknowledged)
})

describe.skipIf(postgresUrl)('the embedded database', { timeout: 180_000 }, () => {
  it('opens after its first start was killed with the database half made, and then half migrated', async () => {
    const dataDir = await emptyFolder()
    // Unpacking is over too soon to be caught from outside.
    const killer = join(await emptyFolder(), 'killer.cjs')
    await writeFile(
      killer,
      `const fs = require('node:fs')
       const { openSync } = fs
       let files = 0
       fs.openSync = (path, ...rest) => {
         if (String(path).includes('database.new') && ++files === 100) process.kill(process.pid, 'SIGKILL')
         return openSync(path, ...rest)
       }`,
    )
    expect((await run('node', ['--require', killer, WRITER, dataDir, '10'])).signal).toBe('SIGKILL')
    expect(await readdir(dataDir)).toEqual(['database.new', 'lock'])

    const writer = startWriter({ dataDir })
    await expect.poll(() => existsSync(join(dataDir, 'database/postmaster.pid')), { interval: 2 }).toBe(true)
    await kill(writer)
    const db = await open({ dataDir })
    expect(await db.query('select path from project_node')).toEqual([{ path: '/projects/default' }])
    expect(await readdir(dataDir)).toEqual(['database', 'lock'])
  })

  it('refuses a second process while the first lives, even frozen, and not once it is killed', async () => {
    const fresh = await place(migratedDatabase)
    const writer = startWriter(fresh)
    await firstCommit(writer)
    writer.kill('SIGSTOP')
    await expect(open(fresh)).rejects.toThrow(`Another server holds the data folder ${fresh.dataDir}.`)
    const acknowledged = await kill(writer)
    await expectWholeUpTo(await open(fresh), acknowledged)
  })

  it.runIf(process.platform === 'linux')('syncs its log before it acknowledges each commit', async () => {
    const fresh = await place(migratedDatabase)
    const trace = join(fresh.dataDir, 'trace')
    const spy = join(fresh.dataDir, 'spy.cjs')
    // Loaded in every thread. It notes, in order, writes to the log, syncs of it, and acknowledgements.
    await writeFile(
      spy,
      `const fs = require('node:fs')
       const { writeSync, fdatasyncSync } = fs
       const trace = fs.openSync(${JSON.stringify(trace)}, 'a')
       const isLog = (fd) => fs.readlinkSync('/proc/self/fd/' + fd).includes('pg_wal/0')
       fs.writeSync = (fd, ...rest) => (writeSync(trace, fd === 1 ? 'A' : isLog(fd) ? 'w' : ''), writeSync(fd, ...rest))
       fs.fdatasyncSync = (fd) => (fdatasyncSync(fd), void writeSync(trace, isLog(fd) ? 's' : 'd'))`,
    )
    const writer = run('env', [`NODE_OPTIONS=--require ${spy}`, 'node', WRITER, fresh.dataDir, '10'])
    const beforeEachAck = async () => (await readFile(trace, 'utf8')).split('A').slice(0, -1)
    await firstCommit(writer)
    await expect.poll(async () => (await beforeEachAck()).length, { timeout: 60_000 }).toBeGreaterThan(60)
    await kill(writer)
    const steps = await beforeEachAck()
    expect(steps.filter((step) => !step.endsWith('ws'))).toEqual([])
    expect(steps[50], 'a checkpoint syncs the tables').toContain('d')
  })

  it('says so when there is no room for its first start, and starts once there is', async () => {
    const dataDir = await emptyFolder()
    const { stderr } = await run('sh', ['-c', 'ulimit -f 2048 && exec node "$@"', 'sh', WRITER, dataDir, '10'])
    expect(stderr).toMatch(/^Cannot open the embedded database.*file too large.*\. Free some space[^\n]*$/)
    expect((await open({ dataDir })).kind).toBe('embedded')
  })

  // In blocks of 512 bytes. The first is within the log's segments of 16 MiB, and only a table can reach the second.
  it.each([
    ['its log', 28 * 1024],
    ['a table', 36 * 1024],
  ])('says so when %s cannot grow, and loses nothing', async (_what, blocks) => {
    const fresh = await place(migratedDatabase)
    await (await open(fresh)).close()
    const limited = `ulimit -f ${blocks} && exec node "$@"`
    const { exitCode, stdout, stderr } = await run('sh', ['-c', limited, 'sh', WRITER, fresh.dataDir, '20000'])
    expect(exitCode).toBe(1)
    expect(stderr).toMatch(/^[^\n]*(file too large|disk space)[^\n]*$/i)
    await expectWholeUpTo(await open(fresh), lastAcknowledged(stdout))
  })
})
