// An application that schedules from SQL in its own transactions, each of which also writes a row of its own.
import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import pg from 'pg'
import { randomOf } from '../random.mjs'
import { executionOf, iso, MOST_ATTEMPTS } from '../work/catalog.mjs'

const { DATABASE_URL: connectionString, RECEIVER_URL: url, SEED } = process.env
const pool = new pg.Pool({ connectionString }).on('error', () => {})
pool.on('connect', (client) => client.on('error', () => {}))

async function order(tx, random) {
  const key = `order-${randomUUID()}`
  const options = { key, at: iso(Date.now() + random.between(-500, 7000)), execution: executionOf(MOST_ATTEMPTS) }
  await tx.query('begin')
  await tx.query('insert into app_order values ($1)', [key])
  await tx.query("select schedule_action('chaos.local', $1, $2)", [{ url }, options])
  // Now and then far longer than a lease.
  await sleep(random.chance(0.05) ? 10_000 : random.between(0, 600))
  if (random.chance(0.7)) return tx.query('commit')
  await tx.query('select cancel_action(key) from app_order where key <> $1 limit 1', [key])
  return tx.query('rollback')
}

async function keepOrdering(random) {
  for (;;) {
    const tx = await pool.connect().catch(() => null)
    const isSound = await (tx && order(tx, random).catch(complain))
    tx?.release(!isSound)
    await sleep(random.between(0, 600))
  }
}

/** Only the database's crashes may fail a call. */
function complain({ code, message }) {
  if (/^[0-9P]/.test(code ?? '') && !code.startsWith('57')) console.log(JSON.stringify({ level: 50, code, message }))
}

console.log('Ordering')
for (const name of ['a', 'b']) keepOrdering(randomOf(`${SEED} ${name}`))
