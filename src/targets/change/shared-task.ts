import { setImmediate } from 'node:timers/promises'

interface Round {
  done: Promise<void>
  waiters: number
  controller: AbortController
}

/** Runs a task one round at a time. Callers share the next round, and never one that began before they asked. */
export class SharedTask {
  private next: Round | null = null
  private last: Promise<unknown> = Promise.resolve()

  constructor(private readonly task: (signal: AbortSignal) => Promise<void>) {}

  /** An abort ends this caller's wait. The round itself is stopped only when nobody waits for it any more. */
  async join(signal: AbortSignal): Promise<void> {
    signal.throwIfAborted()
    const round = (this.next ??= this.plan())
    round.waiters++
    await new Promise<void>((resolve, reject) => {
      const leave = () => {
        reject(signal.reason)
        if (--round.waiters > 0) return
        if (this.next === round) this.next = null
        round.controller.abort()
      }
      signal.addEventListener('abort', leave)
      void round.done.then(resolve, reject).finally(() => signal.removeEventListener('abort', leave))
    })
  }

  private plan(): Round {
    const controller = new AbortController()
    const done = this.last.then(async () => {
      // Lets the rest of a burst join.
      await setImmediate()
      controller.signal.throwIfAborted()
      this.next = null
      await this.task(controller.signal)
    })
    this.last = done.catch(() => {})
    return { done, waiters: 0, controller }
  }
}
