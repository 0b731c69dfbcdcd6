import { pino } from 'pino'
import { onTestFinished } from 'vitest'
import { openDatabase, type DatabaseOptions } from '../../src/db/database.js'
import { freshDatabase, removeFolder, temporaryFolder } from '../support/database.js'
import { openWarmBackend } from '../support/warm-database.js'

export const log = pino({ level: 'silent' })

type Place = Pick<DatabaseOptions, 'url' | 'dataDir'>

export async function connect({ url, dataDir }: Place, serverId = 'test') {
  const options = { url, dataDir, serverId, log }
  return openDatabase(options, await openWarmBackend(options))
}

/** Opens a database until the end of the test. */
export async function open(place: Place, serverId?: string) {
  const db = await connect(place, serverId)
  onTestFinished(() => db.close())
  return db
}

/** A database that is dropped at the end of the test. */
export async function place(make = freshDatabase) {
  const fresh = await make()
  onTestFinished(() => fresh.drop())
  return fresh
}

export function failureOf(promise: Promise<unknown>): Promise<Error> {
  return promise.then(
    () => Promise.reject(new Error('It should have failed.')),
    (error) => error,
  )
}

export async function emptyFolder() {
  const folder = await temporaryFolder()
  onTestFinished(() => removeFolder(folder))
  return folder
}
