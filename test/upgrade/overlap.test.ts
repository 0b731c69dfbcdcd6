import { readFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { restore } from '../../src/db/backup/backup.js'
import { open, place } from '../db/open.js'
import { migratedDatabase } from '../support/database.js'
import { startScheduler } from '../support/scheduler.js'
import { config } from './config.js'
import { filesOf } from './fixtures.js'

it('makes the one-offs of 0.1.0 queue, and leaves the policy of the others', async () => {
  const { backup, facts } = filesOf('0.1.0')
  const database = await place(migratedDatabase)
  const db = await open(database)
  await restore(db, backup)
  await db.close()
  const { now, ids } = JSON.parse(readFileSync(facts, 'utf8'))
  const s = await startScheduler({ database, now, config })
  const policyOf = (id) => s.activity(id, 'scheduleKind overlapPolicy')
  expect(await policyOf(ids.retrying)).toEqual({ scheduleKind: 'ONCE', overlapPolicy: 'QUEUE' })
  expect(await policyOf(ids.cron)).toEqual({ scheduleKind: 'CRON', overlapPolicy: 'SKIP' })
})
