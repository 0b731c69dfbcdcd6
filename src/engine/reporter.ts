import { setTimeout as sleep } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import { CommitUnknownError, isDatabaseAway } from '../db/errors.js'
import type { Json } from '../model/json.js'
import type { Outcome } from '../model/outcome.js'
import { endAttempt, recordLog, recordProgress, recover, startAttempt, STREAM_GAP } from './attempts.js'
import type { HeldRun } from './held-run.js'
import type { Ledger } from './ledger.js'
import { LogBuffer } from './log-buffer.js'
import type { OpenRun } from './open-run.js'
import type { Runtime } from './runtime.js'
import { transact } from './transact.js'
import { wasStaleCopy } from './write.js'

/** What has happened to a held run since its last write. */
export interface Report {
  start?: { number: number; at: number }
  log?: LogBuffer
  progress?: Json
  commitSha?: string
  end?: { number: number; outcome: Outcome; at: number }
  handBack?: true
  /** Read the row: somebody else may have changed it. */
  verify?: true
}

type Entry = readonly [held: HeldRun, report: Report]

const BATCH = 2000
const BEHIND = 2 * BATCH
/** A write may be waiting for a lock, which must not stop the firing. */
const LONGEST_CATCH_UP = 200
const GATHER = 1
/** While more runs wait to start, writing results would only make those later. */
const GATHER_IN_BURST = 500

/** Gathers what happens to held runs, and writes it in batches. */
export class Reporter {
  private readonly due = new Set<HeldRun>()
  private timer?: NodeJS.Timeout
  private urgent = false
  /** Since when something has been due without a break. */
  private dueSince = 0
  private writing?: Promise<void>
  private closed = false

  constructor(
    private readonly runtime: Runtime,
    private readonly holder: {
      isInBurst(): boolean
      /** The run as the database has it after the report, or null if it is gone. */
      reported(held: HeldRun, report: Report, run: OpenRun | null): void
    },
  ) {}

  get busy(): boolean {
    return this.due.size > 0 || this.writing !== undefined
  }

  /** With `urgent`, the attempt waits for this write. */
  started(held: HeldRun, number: number, at: number, urgent: boolean): void {
    this.reportOf(held).start = { number, at }
    this.send(held, urgent)
  }

  ended(held: HeldRun, number: number, outcome: Outcome, at: number): void {
    this.reportOf(held).end = { number, outcome, at }
    this.send(held, false)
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
    while (this.due.size > BEHIND && performance.now() < until)
      await Promise.race([this.writing ?? this.write(), sleep(20)])
  }

  /** Writes all that is due now. */
  async flush(): Promise<void> {
    while (this.busy) await (this.writing ?? this.write())
  }

  /** Stops trying to reach the database. What is not written is recovered when the lease lapses. */
  close(): void {
    this.closed = true
    clearTimeout(this.timer)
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
    if (this.due.size === 0) this.dueSince = performance.now()
    this.due.add(held)
    if (urgent && !this.urgent) {
      this.urgent = true
      clearTimeout(this.timer)
      this.timer = undefined
    }
    this.schedule()
  }

  private schedule(): void {
    if (this.timer || this.writing || this.closed) return
    this.timer = setTimeout(() => {
      this.timer = undefined
      const canWait = !this.urgent && performance.now() - this.dueSince < GATHER_IN_BURST
      if (canWait && this.holder.isInBurst()) this.schedule()
      else if (this.due.size > 0 && !this.writing) void this.write()
    }, GATHER)
  }

  private write(): Promise<void> {
    const entries: Entry[] = []
    for (const held of this.due) {
      if (entries.length === BATCH) break
      this.due.delete(held)
      const report = held.report!
      held.report = null
      if (report.log || report.progress !== undefined) held.lastStreamed = performance.now()
      entries.push([held, report])
    }
    this.urgent &&= this.due.size > 0
    return (this.writing = this.deliver(entries, false).finally(() => {
      this.writing = undefined
      if (this.due.size > 0) this.schedule()
    }))
  }

  /** Keeps at it until the entries are written. Applying one twice changes nothing, so a lost reply is safe. */
  private async deliver(entries: Entry[], reread: boolean): Promise<void> {
    const { log } = this.runtime
    for (let wait = 10; !this.closed; reread = true) {
      try {
        const runs = await transact(this.runtime, {}, (ledger) => apply(ledger, entries, reread))
        return entries.forEach(([held, report], index) => this.holder.reported(held, report, runs[index]!))
      } catch (error) {
        if (wasStaleCopy(error)) continue
        if (!isDatabaseAway(error) && !(error instanceof CommitUnknownError)) {
          if (entries.length > 1) {
            await this.deliver(entries.slice(0, entries.length / 2), true)
            return this.deliver(entries.slice(entries.length / 2), true)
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

async function apply(ledger: Ledger, entries: Entry[], reread: boolean): Promise<(OpenRun | null)[]> {
  const known = new Map(entries.map(([{ run }]) => [run.row.activityId, run]))
  await ledger.lockActivities(known.keys(), known)
  const doubted = entries.filter(
    ([held, report]) => reread || report.verify || !ledger.activities.has(held.run.row.activityId),
  )
  if (doubted.length > 0) await ledger.lockRunsWhere('id = any($1::uuid[])', [doubted.map(([held]) => held.id)])
  const read = new Set(doubted)
  return entries.map((entry) => {
    const [held, report] = entry
    const run = read.has(entry) ? ledger.runs.get(held.id) : ledger.open(held.run.reopened())
    if (run?.row.serverId === ledger.runtime.serverId && run.row.claim === held.run.row.claim)
      applyReport(ledger, run, held, report)
    return run ?? null
  })
}

function applyReport(
  ledger: Ledger,
  run: OpenRun,
  held: HeldRun,
  { start, log, progress, commitSha, end, handBack }: Report,
): void {
  const { row } = run
  if (start && row.attempt < start.number) startAttempt(ledger, run, start.number, start.at)
  if (commitSha !== undefined) row.commitSha = commitSha
  if (log && row.logBytes === held.run.row.logBytes) recordLog(ledger, run, log)
  const isWritten = row.version !== held.run.row.version && isDeepStrictEqual(row.progress, progress)
  if (progress !== undefined && !isWritten) recordProgress(ledger, run, progress)
  if (end && row.attempt === end.number && row.attemptStartedAt !== null) endAttempt(ledger, run, end.outcome, end.at)
  if (handBack && row.serverId !== null) {
    run.handedBack = true
    recover(ledger, run)
  }
}
