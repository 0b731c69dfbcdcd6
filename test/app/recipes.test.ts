import { MikroORM } from '@mikro-orm/postgresql'
import { sql } from 'drizzle-orm'
import { drizzle } from 'drizzle-orm/node-postgres'
import { CompiledQuery, Kysely, PostgresDialect } from 'kysely'
import pg from 'pg'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { defineAction } from '../../src/index.js'
import { createTestPunctual } from '../../src/testing/index.js'
import { administer, freshDatabase, postgresUrl } from '../support/database.js'
import { blocksOf } from '../support/doc-blocks.js'

const AsyncFunction = (async () => {}).constructor
const reminded = []
const remind = defineAction({ code: 'remind', handler: ({ userId }) => void reminded.push(userId) })

describe.runIf(postgresUrl)("the manual's recipes", () => {
  let database, punctual, pool, orm
  beforeAll(async () => {
    database = await freshDatabase()
    punctual = await createTestPunctual({ actions: [remind], databaseUrl: database.url })
    pool = new pg.Pool({ connectionString: database.url }).on('error', () => {})
    orm = await MikroORM.init({ clientUrl: database.url, entities: [], discovery: { warnWhenNoEntities: false } })
    await pool.query('create table trial (user_id text)')
  })
  afterAll(async () => {
    await Promise.all([punctual.stop(), pool.end(), orm.close()])
    const left = await administer(database.url, "select from pg_namespace where nspname like 'punctual%'")
    await database.drop()
    expect(left).toEqual([])
  })

  it.each([
    ['pg', 'pool.connect', () => ({ pool })],
    ['MikroORM', 'em.execute', () => ({ orm })],
    ['Drizzle', 'trx.execute(', () => ({ db: drizzle(pool), sql })],
    ['Kysely', 'CompiledQuery', () => ({ db: new Kysely({ dialect: new PostgresDialect({ pool }) }), CompiledQuery })],
  ])('schedule with %s only if the transaction commits', async (_name, mark, libraryOf) => {
    const recipe = blocksOf('app.md', 'js').find((block) => block.includes(mark))
    function follow(userId, schedule) {
      const scope = { ...libraryOf(), punctual: { schedule }, remind, userId }
      return new AsyncFunction(...Object.keys(scope), recipe)(...Object.values(scope))
    }
    const thenFail = (...call) => punctual.schedule(...call).then(() => Promise.reject(new Error('Changed my mind.')))
    const awkward = `o'brien \\ $1 ? {{ name }}`

    await expect(follow('rolled back', thenFail)).rejects.toThrow('Changed my mind.')
    await follow(awkward, punctual.schedule)
    await punctual.advance('3d')
    expect(reminded.splice(0)).toEqual([awkward])

    const elsewhere = (action, input, { tx, ...options }) => {
      const query = (text, values) => tx.query(text.replace(punctual.schema, 'missing'), values)
      return punctual.schedule(action, input, { ...options, tx: { query } })
    }
    await expect(follow('lost', elsewhere)).rejects.toThrow(/has no schema/)
  })

  it('schedule and cancel from SQL', async () => {
    const [schedule, cancel] = blocksOf('app.md', 'sql')[0].replaceAll('punctual.', `${punctual.schema}.`).split('\n')
    await pool.query(schedule + cancel)
    await punctual.advance('4d')
    expect(reminded).toEqual([])
    await pool.query(schedule)
    await punctual.advance('4d')
    expect(reminded).toEqual(['42'])
  })
})
