import { expect, it } from 'vitest'
import { lowestIdAt } from '../../src/db/ids.js'
import { runningDatabase } from '../support/warm-database.js'
import { open } from './open.js'

// A planner that takes a table for empty thinks any index as good as the key, and would read all of it for each row.
it.each(['active_run', 'activity_state'])('leaves a lookup by id in %s no index but the key', async (table) => {
  const db = await open(await runningDatabase())
  let plan
  const undone = db.transaction(async (tx) => {
    await tx.query(`alter table ${table} drop constraint ${table}_pkey`)
    await tx.query('set local enable_seqscan = off')
    plan = JSON.stringify(await tx.query(`explain select * from ${table} where id = '${lowestIdAt(0)}'`))
    throw new Error('Undone')
  })
  await expect(undone).rejects.toThrow('Undone')
  expect(plan).toContain(`Seq Scan on ${table}`)
})
