// The built `punctual/app` with its default settings, called from its own process.
import { setTimeout as sleep } from 'node:timers/promises'
import pg from 'pg'
import { defineAction } from '../../dist/bundle/index.js'
import { createPunctual } from '../../dist/bundle/app.js'
import { z } from 'zod'
import { now, until } from '../harness/clock.mjs'
import { offer } from '../harness/probe.mjs'
import { inTransaction, sending } from './sending.mjs'

let onStart
const note = defineAction({ code: 'note', input: z.object({ n: z.number() }), handler: () => onStart(now()) })
const databaseUrl = process.env.STORE_URL
const punctual = await createPunctual({ actions: [note], databaseUrl, schema: 'punctual' })
const watcher = new pg.Pool({ connectionString: databaseUrl }).on('error', () => {})
const count = async (source) => (await watcher.query(`select count(*)::int from punctual.${source}`)).rows[0].count

offer({
  ...sending(
    ({ n, at, key }, tx) => punctual.schedule(note, { n }, { at: new Date(at), key, tx }),
    () => until(async () => (await count('stored_call')) === 0),
  ),
  countOneOffs: () => count('activity'),

  /** For each of so many calls that are due, the milliseconds from sending its COMMIT to its handler's start. */
  async timeStarts(calls, gap) {
    const times = []
    for (let n = 0; n < calls; n++) {
      const started = new Promise((resolve) => (onStart = resolve))
      let committing
      await inTransaction(async (tx) => {
        await punctual.schedule(note, { n }, { key: `due-${n}`, in: '0s', tx })
        committing = now()
      })
      times.push((await started) - committing)
      await sleep(gap + (n % 7))
    }
    return times
  },

  /** Makes a call in a transaction that never ends. */
  leaveOpen: () =>
    new Promise((resolve) =>
      inTransaction(async (tx) => {
        await punctual.schedule(note, { n: 0 }, { key: 'open', in: '0s', tx })
        resolve()
        await new Promise(() => {})
      }),
    ),
})
