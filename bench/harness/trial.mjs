import { mkdirSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { CONTENDERS } from '../contenders/index.mjs'

/** The set-up ran past the instant that it was for. The trial is repeated with more time. */
export class Overrun extends Error {}

/** One round of one workload for one contender: what it starts, and what it finds. */
export class Trial {
  figures = []
  faults = []
  #closers = []
  #numbered = 0

  /** `patience` multiplies the time that is allowed for a set-up. */
  constructor({ name, contender, postgres, scale, profile, warm, patience }) {
    Object.assign(this, { name, contender, postgres, scale, profile, warm, patience })
  }

  size(full, least = 1) {
    return Math.max(least, Math.round(full * this.scale))
  }

  /** The first of `count` item numbers that the trial has not used yet. */
  takeNumbers(count) {
    return (this.#numbered += count) - count
  }

  /** The contender, in a process of its own, and on a fresh database unless the options give one. */
  async start(options = {}) {
    const started = await CONTENDERS[this.contender](this, options)
    const profiled = this.profile && this.contender === 'punctual'
    const file = resolve(join('bench-profiles', `${this.name}-${this.#closers.length}.cpuprofile`))
    if (profiled) await started.startProfile()
    let stopped
    const stop = async () => {
      if (profiled) {
        mkdirSync('bench-profiles', { recursive: true })
        await started.saveProfile(file).catch((error) => this.fault(`No profile: ${error.message}`))
      }
      await started.disconnect?.()
      await started.stop()
    }
    const contender = {
      ...started,
      stop: () => (stopped ??= stop()),
      /** Puts a new process on the same database in its place. */
      restart: async () => {
        await contender.stop()
        Object.assign(contender, await this.start({ ...options, database: started.database }))
      },
      /** Comes between the set-up and what is measured. */
      async settle() {
        await started.database?.settle?.()
        if (profiled) await started.startProfile()
      },
    }
    this.defer(contender.stop)
    return contender
  }

  async freshDatabase() {
    const database = await this.postgres.freshDatabase()
    this.defer(database.drop)
    return database
  }

  /** A workload's first figure is the one that its goal is about. `bound` has `atMost` or `atLeast`, and a `note`. */
  record(label, value, unit, bound = {}) {
    this.figures.push({ label, value, unit, ...bound })
  }

  fault(text) {
    this.faults.push(text)
  }

  expect(what, found, expected) {
    if (found !== expected) this.fault(`${what}: ${found}, not ${expected}`)
  }

  defer(close) {
    this.#closers.unshift(close)
  }

  async close() {
    for (const close of this.#closers) await close()
  }
}
