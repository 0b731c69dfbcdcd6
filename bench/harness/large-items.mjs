import { randomBytes } from 'node:crypto'
import { fire, recordLateness } from './firing.mjs'

/** Random, so that the database cannot compress it. */
export const tenKiB = () => randomBytes(7680).toString('base64')

/** Resolves to the contender, whose process has only fired. */
export async function fireLarge(trial, options) {
  const contender = await trial.start()
  const store = (items) => contender.addOneOffs(items, { batch: 200 })
  const sizes = { slowestStore: 2, warmUpCount: trial.size(1000) }
  recordLateness(trial, await fire(trial, contender, { store, cold: true, ...sizes, ...options }))
  return contender
}
