import { expect, it } from 'vitest'
import { administer, postgresUrl } from '../support/database.js'
import { startTestServer } from '../support/server.js'
import { open, place } from './open.js'

// A standby refuses a write with the same SQLSTATE.
it.runIf(postgresUrl).each(['new', 'migrated'])(
  'asks for the primary when a %s database is read-only',
  async (kind) => {
    const database = await place()
    if (kind === 'migrated') await (await open(database)).close()
    const name = new URL(database.url).pathname.slice(1)
    await administer(postgresUrl, `alter database ${name} set default_transaction_read_only = on`)
    await expect(startTestServer({ database })).rejects.toThrow(/is a standby.*Point DATABASE_URL at the primary/)
  },
)
