import { randomBytes } from 'node:crypto'
import { fire, recordLateness } from './firing.mjs'
import { memoryOf } from './processes.mjs'

/** Random, so that the database cannot compress it. */
export const tenKiB = () => randomBytes(7680).toString('base64')

export async function fireLarge(trial, options) {
  const contender = await trial.start()
  let storing
  async function store(items) {
    await contender.addOneOffs(items, { batch: 200 })
    storing = memoryOf(contender.child.pid).peak
  }
  const sizes = { slowestStore: 2, warmUpCount: trial.size(1000) }
  recordLateness(trial, await fire(trial, contender, { store, cold: true, ...sizes, ...options }))
  const bound = trial.contender === 'punctual' ? { atMost: 300 } : {}
  trial.record('peak memory while firing', memoryOf(contender.child.pid).peak, 'MB', bound)
  trial.record('peak memory while storing', storing, 'MB')
  return contender
}
