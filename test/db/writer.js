// A process that commits numbered rows for ever, and prints each number once its commit is acknowledged.
// Arguments: the data folder, the bytes in each row, and PostgreSQL's URL if it is not to be embedded.
import { randomBytes } from 'node:crypto'
import { writeSync } from 'node:fs'
import { pino } from 'pino'
import { openDatabase } from '../../dist/src/db/database.js'

const [dataDir, bytes, url] = process.argv.slice(2)
try {
  const db = await openDatabase({ url, dataDir, serverId: 'writer', log: pino({ level: 'silent' }) })
  await db.query('create table if not exists written (n int, half int, padding bytea, primary key (n, half))')
  let [{ n }] = await db.query('select coalesce(max(n), 0) as n from written')
  for (;;) {
    n++
    await db.transaction(async (tx) => {
      await tx.query('insert into written values ($1, 1, $2)', [n, randomBytes(Number(bytes))])
      await tx.commit({ text: `insert into written values (${n}, 2)` })
    })
    writeSync(1, `${n}\n`)
    if (n % 50 === 0) await db.query('checkpoint')
  }
} catch (error) {
  writeSync(2, error.message)
  process.exit(1)
}
