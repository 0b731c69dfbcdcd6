import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { mkdir, mkdtemp, readdir, rename, rm, symlink } from 'node:fs/promises'
import { connect, createServer, type Server } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { checkPlatform } from '../../model/platform.js'
import { errorCode, UnusableDatabaseError } from '../errors.js'

// The lock is a listening socket, because the system closes it however its process ends. Unlike a process id, it
// cannot be taken for another program's, and means the same in every container that mounts the folder.

export type Unlock = () => Promise<void>

const TRIES = 5
/** A socket's whole path may have 103 bytes on macOS, and is silently cut after that. */
const LONGEST_SOCKET_FOLDER = 80

async function listen(path: string): Promise<Server> {
  const server = createServer((socket) => socket.destroy()).unref()
  await once(server.listen(path), 'listening')
  return server
}

async function isListening(path: string): Promise<boolean> {
  const socket = connect(path)
  try {
    await once(socket, 'connect')
    return true
  } catch (error) {
    return !['ECONNREFUSED', 'ENOENT', 'ENOTSOCK'].includes(errorCode(error) ?? '')
  } finally {
    socket.destroy()
  }
}

/** Each contender shows its own socket and then looks for others, so of two that race, at least one sees the other. */
async function contend(folder: string, shortPath: string): Promise<Unlock | undefined> {
  const id = randomBytes(6).toString('hex')
  const own = `${id}.sock`
  const server = await listen(join(shortPath, id))
  const unlock = async () => {
    server.close()
    await rm(join(folder, own), { force: true })
  }
  try {
    // It gets its name only once it listens, or another contender could clear it away as a dead one.
    await rename(join(folder, id), join(folder, own))
    for (const name of await readdir(folder)) {
      if (name === own || !name.endsWith('.sock')) continue
      if (await isListening(join(shortPath, name))) return void (await unlock())
      await rm(join(folder, name), { force: true })
    }
    return unlock
  } catch (error) {
    await unlock()
    throw error
  }
}

async function lockWithSocket(dataDir: string): Promise<Unlock | undefined> {
  const folder = join(dataDir, 'lock')
  await mkdir(folder, { recursive: true, mode: 0o700 })
  if (Buffer.byteLength(folder) <= LONGEST_SOCKET_FOLDER) return contend(folder, folder)
  const shortcut = await mkdtemp(join(tmpdir(), 'punctual-'))
  try {
    await symlink(folder, join(shortcut, 'l'))
    return await contend(folder, join(shortcut, 'l'))
  } finally {
    await rm(shortcut, { recursive: true })
  }
}

/** Takes the data folder, given by its absolute path, for this process alone. */
export async function lockFolder(dataDir: string): Promise<Unlock> {
  checkPlatform()
  for (let tries = 0; tries < TRIES; tries++) {
    const unlock = await lockWithSocket(dataDir)
    if (unlock) return unlock
    // Two that start together may both have stepped back.
    await sleep(Math.random() * 100)
  }
  throw new UnusableDatabaseError(
    `Another server holds the data folder ${dataDir}. Only one process can open the embedded database, so stop that server first. Several can share a PostgreSQL, by DATABASE_URL.`,
  )
}
