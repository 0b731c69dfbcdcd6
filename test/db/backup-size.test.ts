import { createWriteStream } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { Readable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import { createGzip, gunzipSync } from 'node:zlib'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { dumpLines, LINE_BYTES } from '../../src/db/backup/dump-lines.js'
import { terminal } from '../cli/punctual.js'
import { migratedDatabase } from '../support/database.js'
import { filesOf } from '../upgrade/fixtures.js'
import { open, place } from './open.js'

/** One of that backup's runs that has no log. */
const RUN = JSON.parse(await readFile(filesOf('0.1.0').facts, 'utf8')).answer.runs.nodes.find(
  ({ log }) => log.length === 0,
).id
const MIB = 2 ** 20

/** What 0.1.0 wrote for 520 logs of one line and then 290 of 1 MiB: all the large ones are on one line. */
async function* releasedFile() {
  yield gunzipSync(await readFile(filesOf('0.1.0').backup))
  yield '{"kind":"rows","table":"log_chunk","columns":["run_id","end_offset","lines"],"rows":['
  for (let n = 0; n < 810; n++) {
    yield (n > 0 ? ',' : '') + JSON.stringify([RUN, String(n), JSON.stringify('x'.repeat(n < 520 ? 10 : MIB))])
  }
  yield ']}\n'
}

it(
  'restores, backs up and restores again 290 MiB of logs after many small ones, in a heap of 400 MB',
  { timeout: 600_000 },
  async () => {
    const { folder, withEnv } = await terminal(undefined, { NODE_OPTIONS: '--max-old-space-size=400' })
    const on = ({ url, dataDir }) => withEnv({ DATABASE_URL: url, PUNCTUAL_DATA_DIR: dataDir })
    await pipeline(releasedFile, createGzip({ level: 1 }), createWriteStream(join(folder, 'old.dump')))
    const [first, second] = [await place(migratedDatabase), await place(migratedDatabase)]
    expect(await on(first)('restore', 'old.dump')).toMatchObject({ exitCode: 0 })
    expect(await on(first)('backup', 'new.dump')).toMatchObject({ exitCode: 0 })
    expect(await on(second)('restore', 'new.dump')).toMatchObject({ exitCode: 0 })

    const totals = 'select count(distinct end_offset), sum(octet_length(lines::text)) from run_log where run_id = $1'
    expect(await (await open(second)).query(totals, [RUN])).toEqual([{ count: 810, sum: 520 * 12 + 290 * (MIB + 2) }])
  },
)

it('cuts long lines between rows, whatever the rows hold and wherever the chunks end', async () => {
  const text = fc.string({ unit: fc.constantFrom('"', '\\', '[', ']', '],[', '\n', '\u2028', '😀', 'a') })
  const row = fc.record({ values: fc.array(fc.option(text), { maxLength: 3 }), isWide: fc.boolean() })
  const property = fc.asyncProperty(text, fc.array(row, { maxLength: 5 }), fc.nat(), async (table, given, seed) => {
    const rows = given.map(({ values, isWide }) => (isWide ? [...values, 'x'.repeat(LINE_BYTES), ...values] : values))
    const head = { kind: 'rows', table, columns: [table] }
    const bytes = Buffer.from(`${JSON.stringify({ ...head, rows })}\n{"last":[]}`)
    const chunks = []
    for (let at = 0; at < bytes.length; at += chunks.at(-1).length) {
      const inPadding = bytes[at] === 120 && bytes[at + 4096] === 120
      chunks.push(bytes.subarray(at, at + (inPadding ? 4096 : 1 + (seed % 7))))
    }
    const entries = []
    for await (const line of dumpLines(Readable.from(chunks))) entries.push(JSON.parse(line))

    expect(entries.pop()).toEqual({ last: [] })
    expect(entries.flatMap(({ rows }) => rows)).toEqual(rows)
    for (const { rows, ...rest } of entries) {
      expect(rest).toEqual(head)
      expect(JSON.stringify(rows).length).toBeLessThan(2 * LINE_BYTES)
    }
  })
  await fc.assert(property, { seed: 1, numRuns: 20 })
})
