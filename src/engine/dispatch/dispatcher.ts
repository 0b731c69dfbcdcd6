import { setImmediate as nextTurn } from 'node:timers/promises'
import TinyQueue from 'tinyqueue'
import type { Outcome } from '../../model/outcome.js'
import { constraintsOf } from '../admission/node-constraints.js'
import { Alarm } from '../alarm.js'
import { graceOf, timesOutAt } from '../runs/timeouts.js'
import type { Runtime } from '../runtime.js'
import type { Changes } from '../unit-of-work/changes.js'
import type { OpenRun } from '../unit-of-work/open-run.js'
import type { Found } from './apply-results.js'
import { BurstGauge } from './burst-gauge.js'
import { Completer } from './completer.js'
import { type HeldAttempt, HeldRun, type Report } from './held-run.js'
import { RunningRuns, RunsById } from './held-runs.js'
import { type AbortCause, LocalAttempt } from './local-attempt.js'
import { Pump } from './pump.js'
import { Slots } from './slots.js'

/** The weight of the runs that a server may hold. Beyond it they wait in the database. */
const MOST_WEIGHT = 30_000
/** How many more claims than attempts a run may have before its starts are committed first. */
const FREE_CLAIMS = 1
const NEAR_DEADLINE_MS = 1000
const REVIEW_GAP = 250
/** How many attempts it makes ahead without yielding, and how long before their instant it stops. */
const PRESIGNING = { slice: 100, margin: 3 }

export interface DispatchListener {
  /** There is room for runs that wait in the database. */
  hasCapacity(): void
  started(lateness: number): void
  /** It let go of a run that the database may still show as this server's. */
  dropped(): void
  isLeased(): boolean
}

/** Carries out the runs that this server holds. */
export class Dispatcher {
  readonly slots: Slots
  readonly pump: Pump
  readonly completer: Completer
  /** It takes and starts nothing more. */
  private draining = false
  private readonly held = new RunsById()
  /** The claims of each unit of work that has yet to commit. */
  private readonly reserved: { changes: Changes; runs: HeldRun[] }[] = []
  private readonly running = new RunningRuns()
  private readonly backoffs = new TinyQueue<HeldRun>([], (a, b) => a.run.row.readyAt! - b.run.row.readyAt!)
  private readonly alarm: Alarm
  private reviewTimer?: NodeJS.Timeout
  private weight = 0
  private turnedAway = false
  private readonly burst = new BurstGauge()

  constructor(
    private readonly runtime: Runtime,
    private readonly listener: DispatchListener,
  ) {
    this.slots = new Slots(runtime.settings.concurrency, runtime.executor)
    this.pump = new Pump(this.slots, () => listener.isLeased() && !this.completer.full, this.start)
    this.completer = new Completer(runtime, {
      isInBurst: () => (this.slots.waiting > 0 || this.isCommitting()) && this.burst.isOn,
      isCalm: () => this.slots.waiting === 0 && !this.burst.isOn,
      relieved: () => this.pump.soon(),
      reported: (held, report, run) => this.reported(held, report, run),
    })
    this.alarm = new Alarm(runtime.clock, () => this.checkTimes())
  }

  get inFlight(): number {
    return this.running.size
  }

  holds(runId: string): boolean {
    return this.held.get(runId) !== undefined
  }

  claimedIds(): string[] {
    return this.held
      .all()
      .filter(({ phase }) => phase !== 'reserved')
      .map(({ id }) => id)
  }

  hasBegun(runId: string): boolean {
    return this.held.get(runId)?.attempt != null
  }

  /** How many runs of the queue it would take from the database now. */
  capacity(queue: string): number {
    if (this.draining || !this.listener.isLeased() || !this.runtime.executor.serves(queue)) return 0
    this.turnedAway ||= this.weight >= MOST_WEIGHT
    return Math.max(0, Math.min(MOST_WEIGHT - this.weight, this.slots.capacity(queue)))
  }

  /** A congested queue takes only what it `claimed` from the database, so that older runs go first. */
  wants({ row }: OpenRun, claimed: boolean): boolean {
    const queue = row.queue!
    return !this.holds(row.id) && (claimed || !this.slots.isCongested(queue)) && this.capacity(queue) > 0
  }

  reserve(run: OpenRun, changes: Changes): void {
    const held = new HeldRun(run, changes)
    this.held.add(held)
    this.weight += held.weight
    const others = this.reservedBy(changes)
    if (others) others.push(held)
    else this.reserved.push({ changes, runs: [held] })
  }

  /** Uses the time that is left before a unit of work's instant to make its runs' first attempts. */
  async presign(changes: Changes, at: number): Promise<void> {
    const { clock, executor } = this.runtime
    for (const [index, held] of (this.reservedBy(changes) ?? []).entries()) {
      if ((index + 1) % PRESIGNING.slice === 0) await nextTurn()
      if (clock.now() >= at - PRESIGNING.margin) return
      const attempt = (held.presigned = this.nextAttempt(held))
      // A large request would double the memory of its run.
      if (held.weight === 1) attempt.prepared = executor.prepare(attempt, at)
    }
  }

  committed(changes: Changes): void {
    const taken = this.unreserve(changes)
    if (changes.commitAt !== undefined) this.burst.expect(taken.length)
    const now = this.runtime.clock.now()
    for (const held of taken) {
      this.awaitSlot(held, now)
      if (held.signalledEarly) this.completer.verify(held)
    }
    this.pump.soon()
  }

  abandoned(changes: Changes): void {
    for (const held of this.unreserve(changes)) this.release(held)
  }

  /** Reads these runs again, if it holds them. */
  verify(runIds: Iterable<string>): void {
    for (const id of runIds) {
      const held = this.held.get(id)
      if (held && held.phase !== 'reserved') this.completer.verify(held)
      else if (held) held.signalledEarly = true
    }
  }

  /** Hands back the runs that have not started, or with `pausedOnly` those whose node is paused. */
  handBackWaiting(pausedOnly: boolean): void {
    for (const held of this.held.all()) {
      if (!pausedOnly || constraintsOf(this.runtime.configCache, held.run.row.nodePath).paused) this.handBack(held)
    }
  }

  /** Another server has taken this one for dead: its runs are no longer its own. */
  forgetAll(): void {
    for (const held of this.held.all()) {
      // Its claim may have committed long ago, with the reply still on its way.
      if (held.phase === 'reserved') held.signalledEarly = true
      else this.lose(held, true)
    }
  }

  drain(): void {
    this.draining = true
    this.handBackWaiting(false)
  }

  /** Gives up the attempts that are still in flight. */
  abortAll(): void {
    for (const held of this.running.all()) this.abort(held, 'lost')
  }

  close(): void {
    this.alarm.close()
    clearTimeout(this.reviewTimer)
    this.completer.close()
  }

  /** The clock may have been set back, which must not lengthen a timeout or a backoff. */
  clockMoved(): void {
    const now = this.runtime.clock.now()
    for (const held of this.backoffs.data)
      if (held.run.row.readyAt! > now + held.run.policy.localRetryThreshold) this.handBack(held)
    for (const { attempt, run } of this.running.all()) {
      const longest = attempt!.overdue ? graceOf(run.policy) : run.policy.startToClose
      if (attempt!.begun) attempt!.deadline = Math.min(attempt!.deadline, now + longest)
    }
    this.checkTimes()
  }

  /** Times out attempts, and ends local backoffs. */
  checkTimes(): void {
    const now = this.runtime.clock.now()
    while (this.backoffs.length > 0 && this.backoffs.peek()!.run.row.readyAt! <= now) {
      const held = this.backoffs.pop()!
      if (held.phase === 'backingOff') this.awaitSlot(held)
    }
    let next = this.backoffs.peek()?.run.row.readyAt ?? Infinity
    for (const held of this.running.all()) {
      const attempt = held.attempt!
      while (this.running.has(held) && attempt.deadline <= now) this.timeOut(held, attempt)
      if (this.running.has(held)) next = Math.min(next, attempt.deadline)
    }
    this.alarm.setBy(next)
    this.pump.soon()
  }

  private reservedBy(changes: Changes): HeldRun[] | undefined {
    return this.reserved.find((each) => each.changes === changes)?.runs
  }

  private unreserve(changes: Changes): HeldRun[] {
    const place = this.reserved.findIndex((each) => each.changes === changes)
    return place < 0 ? [] : this.reserved.splice(place, 1)[0]!.runs
  }

  private awaitSlot(held: HeldRun, now = this.runtime.clock.now()): void {
    const { readyAt, nodePath } = held.run.row
    held.attempt = null
    held.phase = readyAt! > now ? 'backingOff' : 'waiting'
    if (this.draining || constraintsOf(this.runtime.configCache, nodePath).paused) return this.handBack(held)
    if (held.phase === 'waiting') {
      this.slots.add(held)
      this.reviewTimer ??= setTimeout(() => this.review(), REVIEW_GAP)
    } else {
      this.backoffs.push(held)
      this.alarm.setBy(readyAt!)
    }
  }

  private review(): void {
    // Listed first: the review forgets a queue that holds nothing, though more of its runs may wait in the database.
    const congested = this.slots.congestedQueues()
    for (const held of this.slots.review()) this.handBack(held)
    if (congested.some((queue) => this.slots.capacity(queue) > 0)) this.listener.hasCapacity()
    const busy = this.slots.waiting + this.slots.running > 0
    this.reviewTimer = busy ? setTimeout(() => this.review(), REVIEW_GAP) : undefined
  }

  private handBack(held: HeldRun): void {
    if (held.phase !== 'waiting' && held.phase !== 'backingOff') return
    held.phase = 'reporting'
    this.completer.handBack(held)
  }

  private readonly start = (held: HeldRun): boolean => {
    if (held.phase !== 'waiting' || held.doubts > 0) return false
    const { row } = held.run
    const now = this.runtime.clock.now()
    if (row.alarmAt !== null && row.alarmAt <= now) {
      this.handBack(held)
      return false
    }
    const attempt = held.presigned ?? this.nextAttempt(held)
    held.presigned = null
    held.phase = 'running'
    held.attempt = attempt
    this.running.add(held)
    this.burst.started()
    if (row.attempt === 0 && row.cause === 'SCHEDULE' && row.parentId === null)
      this.listener.started(now - row.scheduledAt)
    // The last permitted attempt commits its start first, so that a crash can never make it run twice.
    // So does a run that keeps being taken anew: it may be what kills its servers, and must use up its attempts.
    // And one whose deadline is near, which could else be timed out as not started while it runs.
    const isNearDeadline = row.alarmAt !== null && row.alarmAt - now < NEAR_DEADLINE_MS
    const recordFirst = attempt.isLast || row.fencingToken > attempt.number + FREE_CLAIMS || isNearDeadline
    this.completer.started(held, attempt.number, now, recordFirst)
    if (!recordFirst) this.perform(held, attempt, now)
    return true
  }

  private nextAttempt(held: HeldRun): HeldAttempt {
    return new LocalAttempt(this.runtime, this.completer, held, held.run.row.attempt + 1)
  }

  /** Whether more runs are about to come, from a commit at an instant that has come. */
  private isCommitting(): boolean {
    const now = this.runtime.clock.now()
    return this.reserved.some(({ changes: { commitAt = Infinity } }) => commitAt <= now)
  }

  private perform(held: HeldRun, attempt: HeldAttempt, now: number): void {
    attempt.begun = true
    attempt.deadline = timesOutAt(held.run, now)
    this.alarm.setBy(attempt.deadline)
    this.runtime.executor.attempt(attempt, this.attempted)
  }

  private readonly attempted = (attempt: HeldAttempt, outcome: Outcome): void => {
    const { held, abortedAs } = attempt
    const { keepsLateResult, startsNextAtOnce } = held.run.route.traits
    const isAnswer = keepsLateResult && outcome.kind !== 'cancelled'
    this.finish(held, attempt, abortedAs && !isAnswer ? { kind: abortedAs } : outcome)
    if (!abortedAs && startsNextAtOnce && this.slots.waitsAlone(held.queue)) this.pump.now()
    else this.pump.soon()
  }

  /** It keeps its slot and its run for the grace that it has to stop in. */
  private timeOut(held: HeldRun, attempt: HeldAttempt): void {
    if (attempt.overdue) return this.abort(held, 'timedOut')
    attempt.overdue = true
    attempt.deadline += graceOf(held.run.policy)
    attempt.abort('timedOut')
  }

  /** A cancelled attempt keeps its slot until it stops. Any other loses it at once, because it may never stop. */
  private abort(held: HeldRun, cause: AbortCause): void {
    const attempt = held.attempt!
    attempt.abort(cause)
    if (cause !== 'cancelled' || !attempt.begun) this.finish(held, attempt, { kind: cause })
    this.pump.soon()
  }

  private finish(held: HeldRun, attempt: HeldAttempt, outcome: Outcome): void {
    if (!this.running.has(held) || held.attempt !== attempt) return
    attempt.finish()
    this.running.delete(held)
    this.slots.free(held)
    held.phase = 'reporting'
    if (this.held.get(held.id) === held) this.completer.ended(held, attempt.number, outcome, this.runtime.clock.now())
    if (this.slots.isCongested(held.queue) && this.slots.capacity(held.queue) > 0) this.listener.hasCapacity()
  }

  /** Brings a held run in line with what the database has. */
  private reported(held: HeldRun, report: Report, found: Found): void {
    if (report.verify) held.doubts -= 1
    if (this.held.get(held.id) !== held) return
    if (found === null) this.listener.dropped()
    const run = typeof found === 'string' ? null : found
    if (run?.row.serverId !== this.runtime.serverId || run.row.fencingToken !== held.run.row.fencingToken) {
      const status = run?.row.status ?? found
      const abandoned = status === 'CANCELLED' && held.run.policy.cancellationType === 'ABANDON'
      return this.lose(
        held,
        !abandoned,
        status === 'CANCELLED' ? 'cancelled' : status === 'TIMED_OUT' ? 'timedOut' : 'lost',
      )
    }
    if (held.phase !== 'backingOff') held.run = run
    const { attempt } = held
    if (run.row.status === 'CANCELLING') {
      if (held.phase === 'running') this.abort(held, 'cancelled')
      else this.handBack(held)
    } else if (report.end) {
      this.awaitSlot(held)
    } else if (held.phase === 'running' && !attempt!.begun && report.start) {
      if (this.listener.isLeased()) this.perform(held, attempt!, this.runtime.clock.now())
      else this.abort(held, 'lost')
    } else if (held.phase === 'waiting' && report.verify) {
      this.slots.add(held)
    }
    this.pump.soon()
  }

  private lose(held: HeldRun, signal: boolean, cause: AbortCause = 'lost'): void {
    this.release(held)
    if (held.phase !== 'running') {
      held.phase = 'reporting'
      return
    }
    held.attempt!.closed = true
    if (signal || !held.attempt!.begun) this.abort(held, cause)
  }

  private release(held: HeldRun): void {
    this.held.delete(held.id)
    this.weight -= held.weight
    if (this.turnedAway && this.weight < MOST_WEIGHT * 0.8) {
      this.turnedAway = false
      this.listener.hasCapacity()
    }
  }
}
