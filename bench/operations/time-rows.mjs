import { timed } from '../harness/clock.mjs'
import { median } from '../harness/lists.mjs'
import { nameOf } from './rows.mjs'

/** A slow row makes do with fewer calls. `spent` is in milliseconds. */
const isEnough = (calls, spent) => calls >= (spent < 500 ? 11 : spent < 2000 ? 3 : 1)

async function timeOnce(row, world) {
  const variables = await row.prepare?.(world)
  let value
  const took = await timed(async () => (value = await row.perform(world, variables)))
  if (!row.check(value, world)) throw new Error(`The answer is wrong: ${JSON.stringify(value).slice(0, 200)}`)
  return took
}

/** The row's median in each world, after one call to warm up. The worlds take turns, so that noise meets all alike. */
async function timeRow(row, worlds) {
  for (const world of worlds) await timeOnce(row, world)
  const samples = worlds.map(() => [])
  for (let calls = 0, spent = 0; !isEnough(calls, spent); calls++) {
    for (const [index, world] of worlds.entries()) {
      samples[index].push(await timeOnce(row, world))
      spent += samples[index].at(-1)
    }
  }
  return samples.map(median)
}

/** Calls `record(row, medians)` for each row. One that fails is a fault, and the others go on. */
export async function timeRows(trial, rows, worlds, record) {
  for (const row of rows) {
    try {
      record(row, await timeRow(row, worlds))
    } catch (error) {
      trial.fault(`${nameOf(row)}: ${error.message}`)
    }
  }
}
