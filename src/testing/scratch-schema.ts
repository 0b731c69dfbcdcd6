import { randomUUID } from 'node:crypto'
import type { Backend } from '../db/driver/backend.js'
import { Connection } from '../db/driver/connection.js'

export const scratchSchemaName = () => `punctual_test_${randomUUID().replaceAll('-', '')}`

/** The same backend, which drops the schema as it closes. */
export const droppingSchema = (backend: Backend, schema: string): Backend => ({
  ...backend,
  async close() {
    const connection = new Connection(backend.config)
    try {
      await connection.connect()
      // A test that failed may have left a transaction open.
      await connection.send({
        statements: [{ text: `set local lock_timeout = '5s'; drop schema if exists ${schema} cascade` }],
      })
    } finally {
      connection.hangUp()
      await backend.close()
    }
  },
})
