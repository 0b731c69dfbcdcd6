import { Migration } from '@mikro-orm/migrations'
import { expect, it } from 'vitest'
import { migrations } from '../../migrations/index.js'
import { postgresUrl } from '../support/database.js'
import { open, place } from './open.js'

it('refuses a database that a newer version has migrated', async () => {
  const fresh = await place()
  const db = await open(fresh)
  await db.query(`insert into punctual_breaking_migration (name) values ('9999-future')`)
  await db.close()
  await expect(open(fresh)).rejects.toThrow(/^The database comes from a newer version.*9999-future.*Upgrade/)
})

it('keeps nothing of a migration that fails, and lets go of the database', async () => {
  const fresh = await place()
  class Faulty extends Migration {
    up() {
      this.addSql('create table half_done ()')
      this.addSql('select 1 / 0')
    }
  }
  migrations.push({ name: '9999-faulty', load: async () => Faulty })
  const opening = open(fresh).finally(() => migrations.pop())
  await expect(opening).rejects.toThrow(/^Cannot set up the database's tables: [^\n]*division by zero$/)
  expect(await (await open(fresh)).query(`select to_regclass('half_done') as found`)).toEqual([{ found: null }])
})

it.runIf(postgresUrl)('lets several servers start at once on an empty database, and migrates once', async () => {
  const fresh = await place()
  const servers = await Promise.all(['a', 'b', 'c', 'd', 'e', 'f'].map((id) => open(fresh, id)))
  expect(await servers[0].query('select name from punctual_migration order by id')).toEqual(
    migrations.map(({ name }) => ({ name })),
  )
})
