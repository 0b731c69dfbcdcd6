// How an application calls a scheduler that runs in its process, alone or from its own transactions.
import pg from 'pg'
import { timed } from '../harness/clock.mjs'
import { inParallel } from '../harness/lists.mjs'

const pool = new pg.Pool({ connectionString: process.env.STORE_URL }).on('error', () => {})

export async function inTransaction(work) {
  const tx = await pool.connect()
  await tx.query('begin')
  await work(tx)
  await tx.query('commit')
  tx.release()
}

/** `send` takes an item and perhaps a transaction. The time includes `finish`, for work that a call leaves behind. */
export const sending = (send, finish = () => {}) => ({
  send: (items, { callers, transactions }) =>
    timed(async () => {
      await inParallel(callers, items, (item) => (transactions ? inTransaction((tx) => send(item, tx)) : send(item)))
      await finish()
    }),
})
