import { randomUUID } from 'node:crypto'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { isStaleWrite } from '../../src/db/bulk/table.js'
import { tables } from '../../src/db/bulk/tables.js'
import { newRunRow } from '../../src/engine/unit-of-work/open-run.js'
import { runningDatabase } from '../support/warm-database.js'
import { open } from './open.js'

const NOW = Date.UTC(2027, 0, 4)

// A large batch sends what its rows share once, and a small one does not.
it.each([1, 3, 250])('inserts and updates %d rows, whatever they have in common', async (count) => {
  const db = await open(await runningDatabase())
  const stored = () => db.query(`select ${tables.run.select('run')} from active_run run order by scheduled_at`)
  const rows = Array.from({ length: count }, (_, n) => ({
    ...newRunRow({
      ...{ id: randomUUID(), activityId: randomUUID(), revision: 1, nodePath: '/projects/é' },
      ...{ cause: 'SCHEDULE', scheduledAt: NOW + n, firedAt: NOW },
    }),
    message: n % 2 ? 'only some' : null,
    queue: '',
    readyAt: NOW,
    released: false,
    logBytes: 2 ** 40,
  }))
  await db.transaction(async (tx) => tables.run.insert(tx, rows))
  expect(await stored()).toEqual(rows)

  const output = { same: 'for all' }
  const changed = rows.map((row, n) => ({ ...row, readyAt: null, output, attempt: n + 1, version: 1 }))
  const update = () => db.transaction(async (tx) => tables.run.update(tx, changed, rows, 'version'))
  await update()
  expect(await stored()).toEqual(changed)
  await expect(update()).rejects.toSatisfy(isStaleWrite)
})

it('reads only its own rows of a queue whose statistics say that it is empty', async () => {
  const db = await open(await runningDatabase())
  const birth = { revision: 1, nodePath: '/projects/a', cause: 'SCHEDULE', scheduledAt: NOW, firedAt: NOW }
  const rows = Array.from({ length: 1000 }, () => newRunRow({ id: randomUUID(), activityId: randomUUID(), ...birth }))
  const insert = () => db.transaction(async (tx) => tables.run.insert(tx, rows))
  await insert()
  await db.query('delete from active_run')
  await db.query('vacuum analyze active_run')
  await insert()

  const READ = `select sum(pg_stat_get_xact_tuples_returned(indexrelid))::int as entries,
    sum(pg_stat_get_xact_numscans(indexrelid)) filter (where not indisprimary)::int as "otherScans"
    from pg_index where indrelid = 'active_run'::regclass`
  await db.transaction(async (tx) => {
    await tx.query('set local enable_seqscan = off')
    const [before] = await tx.query(READ)
    const some = rows.slice(0, 3)
    const changed = some.map((row) => ({ ...row, attempt: 1, version: 1 }))
    tables.run.update(tx, changed, some, 'version')
    const [after] = await tx.query(READ)
    expect(after.entries - before.entries).toBeLessThan(10)
    expect(after.otherScans).toBe(before.otherScans)
  })
})

it('compares and copies rows with its compiled loops as plain ones would', () => {
  const { columns, differs, copy } = tables.run
  const row = fc.record(Object.fromEntries(columns.map(({ property }) => [property, fc.constantFrom(null, 1)])))
  const change = fc.dictionary(fc.constantFrom(...columns.map(({ property }) => property)), fc.constantFrom(null, 1), {
    maxKeys: 2,
  })
  const agrees = (pairs) => {
    const before = pairs.map(([old]) => old)
    const rows = pairs.map(([old, changes]) => ({ ...old, ...changes }))
    const changed = columns.map(({ property }) => rows.some((each, at) => each[property] !== before[at][property]))
    expect(tables.run['compare'](rows, before)).toEqual(changed)
    expect(rows.some((each, at) => differs(each, before[at]))).toBe(changed.includes(true))
    expect(copy({ ...rows[0], other: 1 })).toEqual(rows[0])
    for (const { property, valuesIn } of columns) expect(valuesIn(rows)).toEqual(rows.map((each) => each[property]))
  }
  fc.assert(fc.property(fc.array(fc.tuple(row, change), { minLength: 1, maxLength: 3 }), agrees), { seed: 1 })
})
