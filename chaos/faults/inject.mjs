import { setTimeout as sleep } from 'node:timers/promises'
import { isServing } from '../stage/stage.mjs'
import { Underway } from '../waiting.mjs'

const GAP = 350
/** Faults that meet a system which is doing nothing find nothing, so only so many are under way at once. */
const MOST_AT_ONCE = 6

/** Starts faults without waiting for the earlier ones to end. Each kind is tried once, and then they are drawn by weight. */
export class Injector {
  #unused
  #deadline
  #drawn = 0

  constructor(stage, faults, minutes = Infinity) {
    this.#deadline = performance.now() + minutes * 60_000
    this.stage = stage
    this.faults = faults
    this.#unused = [...faults]
  }

  get isOutOfTime() {
    return performance.now() > this.#deadline
  }

  /** Resolves to how many have struck, once they are over. */
  async inject(count) {
    const underway = new Underway()
    let struck = 0
    while (struck < count && !this.isOutOfTime) {
      const random = this.stage.random.stream(`fault ${this.#drawn++}`)
      if (isServing(this.stage) && struck + underway.size < count && underway.size < MOST_AT_ONCE)
        underway.add(this.#strike(random).then((hit) => (struck += hit)))
      await sleep(random.between(0, 2 * GAP))
    }
    await underway.done()
    return struck
  }

  async #strike(random) {
    const [unused] = this.#unused.splice(random.between(0, this.#unused.length - 1), 1)
    const fault = unused ?? random.weighted(this.faults)
    this.stage.log.write(`${new Date().toISOString()} fault ${fault.name}\n`)
    if ((await fault.strike(this.stage, random)) === false) return 0
    this.stage.struck.push(fault.name)
    return 1
  }
}
