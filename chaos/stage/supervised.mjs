import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import { startProcess } from '../../bench/harness/processes.mjs'

const WRONG_CLOCK = new URL('wrong-clock.mjs', import.meta.url).href
const PINO_ERROR = 50

/** A Node program that faults stop and start. What it must never do, such as exit unasked, goes into `complaints`. */
export class Supervised {
  /** It has said that it is ready, and no fault has it stopped or frozen. */
  up = false
  /** A fault is at work on the process, so that others leave it alone. */
  taken = false
  /** How often it has said that its disk is full, which is no fault of its own. */
  linesAboutSpace = 0
  kills = 0
  /** How long its latest whole start took. */
  startTime = 0
  #clockOffset = 0
  #process
  #asked = false

  constructor({ name, args, env, ready, complaints, log }) {
    Object.assign(this, { name, args, env, ready, complaints, log })
  }

  /** Resolves to whether it became ready before it exited. */
  launch() {
    const started = (this.#process = startProcess(process.execPath, ['--import', WRONG_CLOCK, ...this.args], {
      env: { PATH: process.env.PATH, ...this.env, CLOCK_OFFSET: this.#clockOffset },
      stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
    }))
    const { child } = started
    const began = performance.now()
    this.#asked = false
    return new Promise((resolve) => {
      for (const input of [child.stdout, child.stderr]) {
        createInterface({ input }).on('line', (line) => {
          this.#heard(line)
          if (this.#asked || !this.ready.test(line)) return
          this.startTime = performance.now() - began
          resolve((this.up = true))
        })
      }
      child.once('exit', (code, signal) => {
        if (this.up) this.complaints.push(`${this.name} exited unasked with ${signal ?? code}: ${this.lastLine}`)
        this.up = false
        resolve(false)
      })
    })
  }

  /** As a supervisor would: a server that starts while its database is away says so and exits. */
  async start() {
    for (let tries = 1; !(await this.launch()); tries++) {
      if (tries === 60) throw new Error(`${this.name} does not start: ${this.lastLine}`)
      await sleep(1000)
    }
  }

  /** Resolves to the exit code, which is null after a kill. */
  async end(signal) {
    const { child } = this.#process
    this.up = false
    this.#asked = true
    await this.#process.stop(signal)
    if (child.signalCode === 'SIGKILL') this.kills++
    return child.exitCode
  }

  async freezeFor(duration) {
    const { child } = this.#process
    this.up = false
    child.kill('SIGSTOP')
    await sleep(duration)
    this.up = child.kill('SIGCONT')
  }

  /** Sets its wall clock, for this life and the next. */
  setClock(offset) {
    this.#clockOffset = offset
    this.#process.child.send(offset, () => {})
  }

  #heard(line) {
    this.lastLine = line
    this.log.write(`${new Date().toISOString()} ${this.name} ${line}\n`)
    if (/no space left/i.test(line)) this.linesAboutSpace++
    else if (/^{"level":(\d+)/.exec(line)?.[1] >= PINO_ERROR)
      this.complaints.push(`${this.name} logged an error: ${line}`)
  }
}
