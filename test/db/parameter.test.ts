import { expect, it } from 'vitest'
import { runningDatabase } from '../support/warm-database.js'
import { open } from './open.js'

it('sends texts, lists and documents so that they come back as they were', async () => {
  const db = await open(await runningDatabase())
  const texts = ['', 'NULL', null, 'a,b', '{c}', 'say "hi"', 'back\\slash\\', ' $& ', "it's", 'é😀\n']
  const document = { texts, nested: { number: 1.5 } }
  const grid = [
    [1, 2],
    [3, null],
  ]
  const [row] = await db.query(
    `select $1::text[] as texts, $2::json as document, $3::int[] as grid, $4::bytea as bytes, $5::boolean as flag,
       $6::text as nothing, $7::text[] as none`,
    [texts, document, grid, Buffer.from([0, 255]), false, undefined, []],
  )
  expect(row).toEqual({ texts, document, grid, bytes: Buffer.from([0, 255]), flag: false, nothing: null, none: [] })
})
