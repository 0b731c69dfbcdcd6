import { buildClientSchema, getIntrospectionQuery } from 'graphql'
import { recordIdleCpu, recordPeakMemory } from '../harness/footprint.mjs'
import { formatNumber } from '../harness/report.mjs'
import { ROWS, fieldsWithNoRow, nameOf } from '../operations/rows.mjs'
import { timeRows } from '../operations/time-rows.mjs'
import { furnish, startSeeded } from '../operations/world.mjs'

const SMALL = 10_000
const LARGE = 1_000_000
/** What two calls of a few milliseconds may differ by, for no reason but where their rows are cached. */
const NOISE = 5

async function openWorld(trial, activities, embedded) {
  const server = await startSeeded(trial, { activities, embedded })
  const schema = buildClientSchema(JSON.parse(await server.send(getIntrospectionQuery())).data)
  for (const field of fieldsWithNoRow(schema)) trial.fault(`${field} has no row. Add one in bench/operations.`)
  return furnish(server, activities)
}

async function timeSmall(trial, embedded) {
  const world = await openWorld(trial, SMALL, embedded)
  await timeRows(trial, ROWS, [world], (row, [took]) => trial.record(nameOf(row), took, 'ms', { atMost: row.atMost }))
}

export async function compare(trial, rows, worlds) {
  const factor = worlds[1].activities / worlds[0].activities
  await timeRows(trial, rows, worlds, (row, [small, large]) => {
    const atMost = row.grows ? factor * small : 2 * small + (row.strict ? 0 : NOISE)
    const note = `${formatNumber(small)} ms when small${row.grows ? '; it reads more rows' : ''}`
    trial.record(nameOf(row), large, 'ms', { atMost: row.atMost ?? atMost, note })
  })
}

async function timeLarge(trial, embedded) {
  const large = await openWorld(trial, SMALL * trial.size(LARGE / SMALL), embedded)
  const small = await openWorld(trial, SMALL, embedded)
  await recordIdleCpu(trial, large.server)
  await compare(trial, ROWS, [small, large])
  recordPeakMemory(trial, large.server, embedded ? {} : { atMost: 300 })
}

export default [false, true].flatMap((embedded) => {
  const [suffix, where] = embedded ? ['-embedded', 'on the embedded database'] : ['', 'on PostgreSQL']
  return [
    {
      name: `operations${suffix}`,
      group: 'quick',
      title: `every operation and command ${where}, with 10,000 activities and 50,000 runs`,
      run: (trial) => timeSmall(trial, embedded),
    },
    {
      name: `scale${suffix}`,
      group: 'long',
      title: `every operation and command ${where}, with 1,000,000 activities and 5,000,000 runs`,
      run: (trial) => timeLarge(trial, embedded),
    },
  ]
})
