import { setTimeout as sleep } from 'node:timers/promises'

/** Resolves to whether `condition` came to hold in time. */
export async function eventually(condition, patience) {
  const deadline = performance.now() + patience
  while (!(await condition())) {
    if (performance.now() > deadline) return false
    await sleep(300)
  }
  return true
}

/** Things that were started and not awaited. One that throws ends the process, since that is the harness's own fault. */
export class Underway {
  #promises = new Set()

  get size() {
    return this.#promises.size
  }

  add(promise) {
    this.#promises.add(promise)
    promise.then(() => this.#promises.delete(promise))
  }

  done() {
    return Promise.all(this.#promises)
  }
}
