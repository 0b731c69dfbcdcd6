import { setTimeout as sleep } from 'node:timers/promises'
import { isStaleWrite } from '../../db/bulk/table.js'
import { isDatabaseAway } from '../../db/errors.js'
import type { Json } from '../../model/json.js'
import type { Outcome } from '../../model/outcome.js'
import { roughSize } from '../../model/rough-size.js'
import { STREAM_GAP } from '../runs/attempts.js'
import { LogBuffer } from '../runs/log-buffer.js'
import type { Runtime } from '../runtime.js'
import { BATCH_BYTES } from '../unit-of-work/documents.js'
import { transact } from '../unit-of-work/transact.js'
import { applyToCopies, applyUnderLock, type Entry, type Found, needsNoLock } from './apply-results.js'
import type { HeldRun, Report } from './held-run.js'

const BATCH = 1000
/** So many reports are worth a transaction of their own, beside another. */
const MANY = 500
/** A write may be waiting for a lock, which must not stop the firing. */
const LONGEST_CATCH_UP = 200
const GATHER = 1
/** While more runs wait to start, writing results would only make those later. */
const GATHER_IN_BURST = 500

/** Gathers what happens to held runs, and writes it in batches. */
export class Completer {
  /** No Set, for the reason that `held-runs.ts` gives. */
  private due: HeldRun[] = []
  private timer?: NodeJS.Timeout
  private immediate?: NodeJS.Immediate
  private urgent = false
  /** Since when something has been due without a break. */
  private dueSince = 0
  private readonly writes = new Set<Promise<void>>()
  /** The size of the outputs that are not written yet. */
  private bytes = 0
  private closed = false

  constructor(
    private readonly runtime: Runtime,
    private readonly holder: {
      isInBurst(): boolean
      /** No attempt is about to start. */
      isCalm(): boolean
      /** It is no longer `full`. */
      relieved(): void
      reported(held: HeldRun, report: Report, found: Found): void
    },
  ) {}

  get busy(): boolean {
    return this.due.length > 0 || this.writes.size > 0
  }

  /** Further attempts would only add to the outputs that wait in memory. */
  get full(): boolean {
    return this.bytes > 2 * BATCH_BYTES
  }

  /** With `urgent`, the attempt waits for this write. */
  started(held: HeldRun, number: number, at: number, urgent: boolean): void {
    this.reportOf(held).start = { number, at }
    this.send(held, urgent)
  }

  ended(held: HeldRun, number: number, outcome: Outcome, at: number): void {
    const bytes =
      outcome.kind === 'succeeded'
        ? roughSize(outcome.output)
        : outcome.kind === 'children'
          ? roughSize(outcome.inputs)
          : 0
    this.bytes += bytes
    this.reportOf(held).end = { number, outcome, at, bytes }
    // The next step waits for this write.
    this.send(held, this.full || (held.run.row.stepId !== null && this.holder.isCalm()))
  }

  handBack(held: HeldRun): void {
    this.reportOf(held).handBack = true
    this.send(held, false)
  }

  verify(held: HeldRun): void {
    const report = this.reportOf(held)
    if (!report.verify) held.doubts += 1
    report.verify = true
    this.send(held, true)
  }

  pinned(held: HeldRun, sha: string): void {
    this.reportOf(held).commitSha = sha
    this.send(held, false)
  }

  progressed(held: HeldRun, progress: Json): void {
    this.stream(held).progress = progress
  }

  logged(held: HeldRun, text: string): void {
    const log = (this.stream(held).log ??= new LogBuffer())
    log.add(this.runtime.clock.now(), text)
  }

  /** Lets a backlog's results be written before more is fired, or runs would pile up here and then in the database. */
  async catchUp(): Promise<void> {
    const until = performance.now() + LONGEST_CATCH_UP
    while (this.due.length > BATCH && performance.now() < until) await Promise.race([this.progress(), sleep(20)])
  }

  /** Writes all that is due now. */
  async flush(): Promise<void> {
    while (this.busy) await this.progress()
  }

  /** Stops trying to reach the database. What is not written is recovered when the lease lapses. */
  close(): void {
    this.closed = true
    clearTimeout(this.timer)
    clearImmediate(this.immediate)
  }

  /** With a backlog, one batch is prepared here while the database writes another. */
  private get mayWrite(): boolean {
    const { due, writes } = this
    return writes.size === 0 ? due.length > 0 : writes.size === 1 && due.length >= BATCH
  }

  /** Resolves when a write has ended. */
  private progress(): Promise<void> {
    if (this.mayWrite) this.write()
    return Promise.race(this.writes)
  }

  private reportOf(held: HeldRun): Report {
    // Both have their place from the start, so that adding them allocates nothing.
    return (held.report ??= { start: undefined, end: undefined })
  }

  private stream(held: HeldRun): Report {
    const report = this.reportOf(held)
    if (report.log === undefined && report.progress === undefined) {
      const wait = Math.max(0, held.lastStreamed + STREAM_GAP - performance.now())
      setTimeout(() => held.report === report && this.send(held, false), wait)
    }
    return report
  }

  private send(held: HeldRun, urgent: boolean): void {
    if (this.due.length === 0) this.dueSince = performance.now()
    if (!held.isDue) this.due.push(held)
    held.isDue = true
    if (urgent && !this.urgent) {
      this.urgent = true
      clearTimeout(this.timer)
      this.timer = undefined
    }
    this.schedule()
  }

  private schedule(): void {
    if (this.timer || this.immediate || !this.mayWrite || this.closed) return
    if (this.urgent) {
      this.immediate = setImmediate(() => {
        this.immediate = undefined
        if (this.mayWrite) this.write()
      })
      return
    }
    this.timer = setTimeout(() => {
      this.timer = undefined
      const canWait = performance.now() - this.dueSince < GATHER_IN_BURST
      if (canWait && this.holder.isInBurst()) this.schedule()
      else if (this.mayWrite) this.write()
    }, GATHER)
  }

  private write(): void {
    const entries: Entry[] = []
    let bytes = 0
    for (const held of this.due) {
      if (entries.length === BATCH || bytes >= BATCH_BYTES) break
      if (held.writing) continue
      held.isDue = false
      const report = held.report!
      held.report = null
      held.writing = true
      if (report.log || report.progress !== undefined) held.lastStreamed = performance.now()
      bytes += (report.end?.bytes ?? 0) + (report.log?.bytes ?? 0) + roughSize(report.progress)
      entries.push([held, report])
    }
    if (entries.length === 0) return
    this.due = this.due.filter((held) => held.isDue)
    this.urgent &&= this.due.length > 0
    const write = this.deliverByKind(entries).finally(() => {
      const wasFull = this.full
      for (const [held, { end }] of entries) {
        held.writing = false
        this.bytes -= end?.bytes ?? 0
      }
      if (wasFull) this.holder.relieved()
      this.writes.delete(write)
      this.schedule()
    })
    this.writes.add(write)
    this.schedule()
  }

  private async deliverByKind(entries: Entry[]): Promise<void> {
    const now = this.runtime.clock.now()
    const free: Entry[] = []
    const others: Entry[] = []
    for (const entry of entries) (needsNoLock(entry, now) ? free : others).push(entry)
    if (others.length === 0) await this.deliver(free, false)
    else if (free.length < MANY) await this.deliver(entries)
    else await Promise.all([this.deliver(others), this.deliver(free, false)])
  }

  /** Keeps at it until the entries are written. Applying one twice changes nothing, so a lost reply is safe. */
  private async deliver(entries: Entry[], locking = true): Promise<void> {
    const { log } = this.runtime
    for (let wait = 10; !this.closed; locking = true) {
      try {
        const runs = await transact<Found[]>(this.runtime, {}, (uow) =>
          // A database that has gone back may hold other rows under the same versions.
          locking || entries.some(([held]) => held.claimedIn < uow.configCache.epochStart)
            ? applyUnderLock(uow, entries)
            : applyToCopies(uow, entries),
        )
        return entries.forEach(([held, report], index) => this.holder.reported(held, report, runs[index]!))
      } catch (error) {
        if (isStaleWrite(error) && !locking) continue
        if (!isDatabaseAway(error)) {
          if (entries.length > 1) {
            await this.deliver(entries.slice(0, entries.length / 2))
            return this.deliver(entries.slice(entries.length / 2))
          }
          // Let go of it, so that it is recovered as lost and holds up no other.
          const [held, report] = entries[0]!
          log.error({ err: error, runId: held.id }, "A run's result could not be recorded")
          return this.holder.reported(held, report, null)
        }
        await sleep((wait = Math.min(2 * wait, 1000)))
      }
    }
  }
}
