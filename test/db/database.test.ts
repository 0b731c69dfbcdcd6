import fc from 'fast-check'
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest'
import { binaryArray } from '../../src/db/bulk/binary-array.js'
import { type Database, isDatabaseAway } from '../../src/db/database.js'
import { formatTimestamp } from '../../src/db/driver/timestamp-text.js'
import { Workflow } from '../../src/db/entities/config.js'
import { type FreshDatabase, migratedDatabase, postgresUrl } from '../support/database.js'
import { connect, failureOf } from './open.js'

let fresh: FreshDatabase
let db: Database

beforeAll(async () => {
  fresh = await migratedDatabase()
  db = await connect(fresh, 'one')
  await db.query('create table note (id int primary key, body text)')
})
afterAll(async () => {
  await db?.close()
  await fresh?.drop()
})
beforeEach(() => db.query('delete from note; delete from workflow'))

const noteIds = async () => (await db.query('select id from note order by id')).map(({ id }) => id)
const NOON = Date.UTC(2027, 0, 3, 12, 0, 0, 120)
const workflow = (code: string, publishedAt = NOON) => ({
  code,
  version: 1,
  name: null,
  inputSchema: null,
  groups: [],
  steps: [],
  publishedAt,
  changedIn: 2 ** 40,
})

describe('a query', () => {
  it('binds arrays, and reads big integers, instants and JSON as plain values', async () => {
    const rows = await db.query(
      `select n, $2::timestamptz as at, $3::jsonb as document, array[n, null] as ns, array[$2::timestamptz] as ats
       from unnest($1::int8[]) n`,
      [[2 ** 53 - 1], new Date(NOON), { a: [1, '?'] }],
    )
    expect(rows).toEqual([
      { n: 2 ** 53 - 1, at: NOON, document: { a: [1, '?'] }, ns: [2 ** 53 - 1, null], ats: [NOON] },
    ])
  })

  it.each(['UTC', 'Asia/Kolkata', 'America/St_Johns'])('reads any instant back exactly in the zone %s', (zone) =>
    db.transaction(async (tx) => {
      await tx.query(`set local timezone = '${zone}'`)
      const instants = [0, -1, NOON, ...fc.sample(fc.integer({ min: -8e13, max: 3e14 }), { seed: 1, numRuns: 2000 })]
      const rows = await tx.query('select unnest($1::timestamptz[]) as at', [instants.map(formatTimestamp)])
      expect(rows.map(({ at }) => at)).toEqual(instants)
    }),
  )

  it('cuts microseconds off, and never rounds an instant into the future', async () => {
    expect(await db.query(`select '2027-01-03 12:00:00.120999Z'::timestamptz as at`)).toEqual([{ at: NOON }])
  })

  it('runs under the name of its server, with JIT off and commits synced', async () => {
    const settings = `select current_setting('application_name') as name, current_setting('jit') as jit,
                             current_setting('synchronous_commit') as sync`
    expect(await db.query(settings)).toEqual([{ name: 'punctual:one', jit: 'off', sync: 'on' }])
  })

  it('is prepared once when it has a name', () =>
    db.transaction(async (tx) => {
      const double = { name: 'double', text: 'select $1::int * 2 as n' }
      expect([await tx.query(double, [2]), await tx.query(double, [3])]).toEqual([[{ n: 4 }], [{ n: 6 }]])
      expect(await tx.query(`select from pg_prepared_statements where name = 'double'`)).toHaveLength(1)
    }))

  it('is prepared again when its first preparation, sent with a BEGIN, failed', async () => {
    const count = { name: 'count_later', text: 'select count(*) as n from later' }
    await expect(db.transaction((tx) => tx.query(count))).rejects.toMatchObject({ code: '42P01' })
    await db.query('create table later ()')
    expect(await db.transaction((tx) => tx.query(count))).toEqual([{ n: 0 }])
  })

  it('with a value that cannot be sent fails, rolls its transaction back, and harms no other', async () => {
    const error = await failureOf(
      db.transaction(async (tx) => {
        await tx.query('insert into note values (1)')
        await tx.query('select $1::jsonb', [{ big: 1n }])
      }),
    )
    expect(error).toBeInstanceOf(TypeError)
    expect(isDatabaseAway(error)).toBe(false)
    expect(await noteIds()).toEqual([])
  })

  it('that nests too deeply is refused, and does not bring the database down', async () => {
    const tooComplex = { code: '54001' }
    // As deep as a document of 256 KiB can be.
    const depth = 128 * 1024
    await expect(db.query('select $1::jsonb', ['['.repeat(depth) + ']'.repeat(depth)])).rejects.toMatchObject(
      tooComplex,
    )
    await expect(db.query(`select ${'1+'.repeat(1e5)}1`)).rejects.toMatchObject(tooComplex)
    expect(await db.query('select $1::jsonb', ['['.repeat(200) + ']'.repeat(200)])).toHaveLength(1)
  })

  it('that fails leaves the database working, however often', async () => {
    for (let round = 0; round < 3000; round++) {
      expect(await failureOf(db.query('select 1 / $1', [0]))).toMatchObject({ code: '22012' })
    }
    expect(await noteIds()).toEqual([])
  })
})

describe('a transaction', () => {
  it('commits when its work returns, and returns what that returned', async () => {
    const isolation = await db.transaction(async (tx) => {
      await Promise.all([1, 2, 3].map((id) => tx.query('insert into note values ($1)', [id])))
      return tx.query('show transaction_isolation')
    })
    expect(isolation).toEqual([{ transaction_isolation: 'read committed' }])
    expect(await noteIds()).toEqual([1, 2, 3])
  })

  it.each([
    ['insert into note values (1)', undefined],
    ['insert into note values ($1)', [1]],
  ])('rolls back "%s" when its work throws', async (text, values) => {
    const work = db.transaction(async (tx) => {
      await tx.query(text, values)
      throw new Error('changed my mind')
    })
    await expect(work).rejects.toThrow('changed my mind')
    expect(await noteIds()).toEqual([])
    expect(db.poolStats().waiting).toBe(0)
  })

  it.each(['select 1 / 0', 'not even sql'])('fails even if its work swallows the error of "%s"', async (text) => {
    const work = db.transaction(async (tx) => {
      await tx.query(text).catch(() => {})
      await tx.query('insert into note values (1)').catch(() => {})
    })
    await expect(work).rejects.toThrow(/division by zero|syntax error/)
    expect(await noteIds()).toEqual([])
  })

  it('commits with its last statements, and returns the rows of the very last', async () => {
    const rows = await db.transaction(async (tx) => {
      await tx.query('insert into note values (1)')
      tx.defer({ text: 'insert into note values ($1)', values: [3] })
      const last = await tx.commit({ text: 'insert into note values (2) returning id -- done' })
      expect(await noteIds()).toEqual([1, 2, 3])
      await expect(tx.query('select 1')).rejects.toThrow('has ended')
      return last
    })
    expect(rows).toEqual([{ id: 2 }])
  })

  it('commits nothing when its last statement fails, even if that error is swallowed', async () => {
    const work = db.transaction(async (tx) => {
      await tx.query('insert into note values (1)')
      tx.defer({ text: 'insert into note values ($1)', values: [1] })
      await tx.commit({ text: 'insert into note values (2)' }).catch(() => {})
    })
    const error = await failureOf(work)
    expect(error).toMatchObject({ code: '23505' })
    expect(isDatabaseAway(error)).toBe(false)
    expect(await noteIds()).toEqual([])
  })

  it('sends what is deferred before its next query, and fails there if that does', async () => {
    const work = db.transaction(async (tx) => {
      const add = { name: 'add_note', text: 'insert into note values ($1)' }
      for (const id of [1, 2]) tx.defer({ ...add, values: [id] })
      expect(await tx.query('select count(*) from note where id > $1', [0])).toEqual([{ count: 2 }])
      tx.defer({ ...add, values: [3] })
      expect(await tx.query('select 1; select count(*) from note')).toEqual([{ count: 3 }])
      tx.defer({ ...add, values: [3] })
      await tx.query('select $1::int', [1])
    })
    await expect(work).rejects.toMatchObject({ code: '23505' })
    expect(await noteIds()).toEqual([])
  })

  it('runs again after a deadlock error, but never once it has committed', async () => {
    const deadlock = `do $$ begin raise deadlock_detected; end $$`
    let tries = 0
    const work = db.transaction(async (tx) => {
      await tx.query('insert into note values ($1)', [++tries])
      if (tries < 3) await tx.query(deadlock)
      await tx.commit()
      await db.query(deadlock)
    })
    await expect(work).rejects.toMatchObject({ code: '40P01' })
    expect(await noteIds()).toEqual([3])
  })

  it.runIf(postgresUrl)('and its rival in a real deadlock both commit', async () => {
    await db.query(`insert into note values (1, ''), (2, '')`)
    let tries = 0
    let holding = 0
    const cross = (first: number, second: number) =>
      db.transaction(async (tx) => {
        tries++
        await tx.query(`update note set body = body || 'x' where id = $1`, [first])
        holding++
        await expect.poll(() => holding, { timeout: 30_000 }).toBeGreaterThan(1)
        await tx.query(`update note set body = body || 'x' where id = $1`, [second])
      })
    await Promise.all([cross(1, 2), cross(2, 1)])
    expect(tries).toBeGreaterThan(2)
    expect(await db.query('select body from note')).toEqual([{ body: 'xx' }, { body: 'xx' }])
  })
})

describe('entities', () => {
  it('and raw SQL see each other in one transaction, and roll back together', async () => {
    const work = db.transaction(async (tx) => {
      tx.em.create(Workflow, workflow('nightly'))
      await tx.em.flush()
      expect(await tx.query('select code, published_at from workflow')).toEqual([
        { code: 'nightly', published_at: NOON },
      ])
      await tx.query(`update workflow set code = 'weekly'`)
      expect(await tx.em.count(Workflow, { code: 'weekly' })).toBe(1)
      throw new Error('changed my mind')
    })
    await expect(work).rejects.toThrow('changed my mind')
    expect(await db.em.count(Workflow)).toBe(0)
  })

  it('hold instants as numbers, are found by them, and are not changed by being read', async () => {
    const writer = db.em
    writer.create(Workflow, workflow(`it's $1 \\ ?`))
    writer.create(Workflow, workflow('later', NOON + 1))
    await writer.flush()
    const reader = db.em
    const early = { publishedAt: { $lt: NOON + 1 } }
    expect(await reader.find(Workflow, early)).toMatchObject([workflow(`it's $1 \\ ?`)])
    expect(await reader.find(Workflow, { publishedAt: { $in: [NOON, NOON + 1] } })).toHaveLength(2)
    reader.getUnitOfWork().computeChangeSets()
    expect(reader.getUnitOfWork().getChangeSets()).toEqual([])
  })

  it('can undo part of a transaction', async () => {
    await db.transaction(async (tx) => {
      await tx.em.insert(Workflow, workflow('kept'))
      const inner = tx.em.transactional(async (em) => {
        await em.insert(Workflow, workflow('undone'))
        await em.insert(Workflow, workflow('kept'))
      })
      await expect(inner).rejects.toMatchObject({ code: '23505' })
    })
    expect(await db.query('select code from workflow')).toEqual([{ code: 'kept' }])
  })

  it('keep their values out of error messages', async () => {
    const secretive = { ...workflow('twice'), name: 'a secret' }
    await db.em.insert(Workflow, secretive)
    expect((await failureOf(db.em.insert(Workflow, secretive))).message).not.toContain('a secret')
  })
})

describe('a binary array', () => {
  const text = fc.string({ unit: fc.constantFrom('"', '\\', ',', '{', 'NULL', 'é', '😀', 'x'.repeat(70)) })
  const document = fc.record({ text, list: fc.array(fc.integer()) }, { noNullPrototype: true })
  it.each(
    Object.entries({
      uuid: fc.uuid(),
      int: fc.integer(),
      bigint: fc.maxSafeInteger(),
      boolean: fc.boolean(),
      timestamptz: fc.integer({ min: -8e13, max: 3e14 }),
      text,
      json: document,
      jsonb: document,
    }),
  )('carries any values of %s, with nulls and repeats', async (type, arbitrary) => {
    const runs = fc.sample(fc.tuple(fc.option(arbitrary), fc.nat(3)), { seed: 1, numRuns: 500 })
    const values = runs.flatMap(([value, repeats]) => Array(repeats).fill(value))
    const rows = await db.query(`select unnest($1::${type}[]) as value`, [binaryArray(type, values)])
    expect(rows.map(({ value }) => value)).toEqual(values)
  })

  it.each(['', 'x'.repeat(36), '00000000-0000-0000-0000-00000000000é'])('refuses "%s" as a UUID', (id) => {
    expect(() => binaryArray('uuid', [id])).toThrow('no UUID')
  })
})
