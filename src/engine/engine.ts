import { EventEmitter } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { fromMillis } from '../db/bulk/table.js'
import type { ActiveRun } from '../db/entities/run.js'
import { IS_AWAKE } from '../db/run-tables.js'
import { reviewActivities } from './activity/review.js'
import { constraintsOf } from './admission/node-constraints.js'
import { Deliverer } from './alerts/deliverer.js'
import { watchOverdue } from './alerts/overdue-watcher.js'
import { WorkerWatcher } from './alerts/worker-watcher.js'
import { Dispatcher } from './dispatch/dispatcher.js'
import { Firer } from './firing/fire.js'
import { EarlyFirer } from './firing/prepare-early.js'
import { Loop, type Step } from './loop.js'
import { archive, ARCHIVE_GAP } from './maintenance/archiver.js'
import { enforceDeadlines } from './maintenance/deadline-enforcer.js'
import { Lease } from './maintenance/heartbeat.js'
import { realign } from './maintenance/realign.js'
import { rescueRuns } from './maintenance/rescuer.js'
import { survey } from './maintenance/survey.js'
import { Claimer } from './queue/claim.js'
import { releaseParkedRuns } from './queue/limiters.js'
import { Retention } from './retention/retention.js'
import type { Host, Runtime } from './runtime.js'
import { Tracing } from './tracing/tracing.js'
import { checkWaitingRuns } from './triggers/check-waits.js'
import { EventFirer } from './triggers/fire-events.js'
import { EventMatcher } from './triggers/match-events.js'
import type { Batches } from './unit-of-work/batches.js'
import type { Changes } from './unit-of-work/changes.js'
import type { OpenRun } from './unit-of-work/open-run.js'

const SLOW_POLL = 2000
const GRACE = 25_000
const LAST_WRITES = 3000

type Service =
  | 'survey'
  | 'fire'
  | 'prepare'
  | 'review'
  | 'claim'
  | 'limiters'
  | 'deadlines'
  | 'overdue'
  | 'workers'
  | 'deliver'
  | 'match'
  | 'events'
  | 'waits'
  | 'rescue'
  | 'realign'
  | 'archive'
  | 'retention'

/** One server's share of the work: it runs the background services, and wakes each when a commit gives it something to do. */
export class Engine
  extends EventEmitter<{ ended: [run: ActiveRun]; started: [lateness: number]; undelivered: [endpoint: string] }>
  implements Host
{
  readonly tracing: Tracing
  private readonly runtime: Runtime
  private readonly dispatcher: Dispatcher
  private readonly claimer: Claimer
  private readonly early: EarlyFirer
  private readonly lease: Lease
  private readonly deliverer: Deliverer
  private readonly workerWatcher: WorkerWatcher
  private readonly loops: Record<Service, Loop>
  private state: 'new' | 'running' | 'stopped' = 'new'
  private poll?: NodeJS.Timeout
  private signalsSeen = 0
  private commits = 0

  constructor(parts: Omit<Runtime, 'engine'>) {
    super()
    const runtime = (this.runtime = { ...parts, engine: this })
    this.tracing = new Tracing(runtime.log)
    const dispatcher = (this.dispatcher = new Dispatcher(runtime, {
      hasCapacity: () => this.wake('claim'),
      started: (lateness) => this.emit('started', lateness),
      dropped: () => this.wake('rescue'),
      isLeased: () => this.lease.isValid,
    }))
    this.lease = new Lease(runtime, dispatcher, {
      rescue: () => this.wake('rescue'),
      renewed: () => {
        dispatcher.pump.soon()
        this.lookAround()
      },
    })
    const firer = new Firer(runtime, () => dispatcher.completer.catchUp())
    const retention = new Retention(runtime)
    const matcher = new EventMatcher(runtime)
    const eventFirer = new EventFirer(runtime)
    this.claimer = new Claimer(runtime, dispatcher)
    this.early = new EarlyFirer(runtime, firer, () => this.wake('fire'))
    this.deliverer = new Deliverer(runtime, { isLeased: () => this.lease.isValid, wake: () => this.wake('deliver') })
    this.workerWatcher = new WorkerWatcher(runtime)
    const loop = (name: Service, step: Step) => new Loop(runtime, name, step)
    this.loops = {
      survey: loop('survey', () => this.survey()),
      fire: loop('fire', () => this.early.committedBy(runtime.clock.now()).then(() => firer.step())),
      prepare: loop('prepare', () => this.early.step()),
      review: loop('review', reviewActivities(runtime)),
      claim: loop('claim', () => this.claimer.step()),
      limiters: loop('limiters', releaseParkedRuns(runtime)),
      deadlines: loop('deadlines', enforceDeadlines(runtime)),
      overdue: loop('overdue', watchOverdue(runtime)),
      workers: loop('workers', () => this.workerWatcher.step()),
      deliver: loop('deliver', () => this.deliverer.step()),
      match: loop('match', () => matcher.step()),
      events: loop('events', () => eventFirer.step()),
      waits: loop('waits', checkWaitingRuns(runtime)),
      rescue: loop('rescue', rescueRuns(runtime, dispatcher)),
      realign: loop('realign', realign(runtime)),
      archive: loop('archive', () => archive(runtime)),
      retention: loop('retention', () => retention.step()),
    }
  }

  /** It can fire, and carry out what it fires. */
  get ready(): boolean {
    return this.state === 'running' && this.lease.isValid
  }

  private get inFlight(): number {
    return this.dispatcher.inFlight + this.deliverer.inFlight
  }

  get stopped(): boolean {
    return this.state === 'stopped'
  }

  /** Comes before a start's first writes, which may need locks that a dead server holds, and only a lease ends those. */
  takeLease(): Promise<void> {
    return this.lease.start()
  }

  start(): void {
    const { notifier, configCache, clock } = this.runtime
    this.signalsSeen = notifier.position
    this.state = 'running'
    notifier.on('elsewhere', this.lookAround)
    configCache.on('changed', this.configChanged)
    configCache.on('epoch', this.epochBegan)
    clock.on('moved', this.clockMoved)
    this.poll = setInterval(this.lookAround, SLOW_POLL)
    this.wake('realign')
    this.wake('retention')
    this.wake('rescue')
    this.offered()
    this.lookAround()
  }

  /** Stops firing and claiming, hands back what has not started, and gives attempts `grace` to finish. */
  async stop(grace = GRACE): Promise<void> {
    if (this.state === 'stopped') return
    const { dispatcher, runtime } = this
    const { survey: lookout, ...services } = this.loops
    const deadline = performance.now() + grace
    this.state = 'stopped'
    this.claimer.wakeAll()
    dispatcher.drain()
    const stopping = Promise.all([
      ...Object.values(services).map((loop) => loop.stop()),
      this.early.committedBy(Infinity),
    ])
    while (this.inFlight > 0 && performance.now() < deadline) await sleep(10)
    dispatcher.abortAll()
    this.deliverer.abortAll()
    clearInterval(this.poll)
    runtime.notifier.off('elsewhere', this.lookAround)
    runtime.configCache.off('changed', this.configChanged)
    runtime.configCache.off('epoch', this.epochBegan)
    runtime.clock.off('moved', this.clockMoved)
    const lastWrites = async () => {
      await Promise.all([stopping, lookout.stop()])
      await dispatcher.completer.flush()
      await this.deliverer.writeResults()
      await Promise.all([this.lease.stop(), this.tracing.close()])
    }
    const giveUp = new AbortController()
    await Promise.race([lastWrites(), sleep(LAST_WRITES, undefined, giveUp)]).catch((error: unknown) =>
      runtime.log.warn(
        { err: error },
        'The last writes failed, so other servers recover what is left when the lease lapses',
      ),
    )
    giveUp.abort()
    this.lease.close()
    dispatcher.close()
  }

  /** Resolves when nothing more can be done until the clock moves. With `attempts: false`, some may still be in flight. */
  async idle({ attempts = true } = {}): Promise<void> {
    for (let before = -1; before !== this.commits && this.state === 'running';) {
      before = this.commits
      await this.runtime.configCache.refresh(this.runtime.db)
      await this.runtime.credentialCache.refresh(this.runtime.db)
      this.dispatcher.checkTimes()
      this.lookAround()
      this.wake('retention')
      await this.quiet({ attempts })
    }
  }

  /** Resolves when the work in hand is done, and what that leads to. Unlike `idle`, it looks for no other. */
  async quiet({ attempts = true } = {}): Promise<void> {
    const { dispatcher } = this
    const loops = Object.values(this.loops)
    const isBusy = () =>
      loops.some((loop) => loop.busy) ||
      dispatcher.pump.isPending ||
      dispatcher.completer.busy ||
      (attempts && this.inFlight > 0)
    do {
      await Promise.all([...loops.map((loop) => loop.idle()), dispatcher.completer.flush()])
      await (attempts && this.inFlight > 0 ? sleep(1) : new Promise(setImmediate))
    } while (isBusy() && this.state === 'running')
  }

  /** For a clock that passes years in a moment, and would have to stop for retention every minute. */
  keepHistory(): Promise<void> {
    return this.loops.retention.stop()
  }

  /** The runs that are ready and have not started, and how many milliseconds the oldest has waited. */
  async queueStats(): Promise<{ depth: number; oldestAge: number }> {
    const now = this.runtime.clock.now()
    const [stats] = await this.runtime.db.query<{ depth: number; oldest: number | null }>(
      `select count(*) as depth, min(coalesce(ready_at, fired_at)) as oldest from active_run
       where ${IS_AWAKE} and finished_at is null and (status = 'QUEUED' or ready_at <= ${fromMillis('$1')})`,
      [now],
    )
    return { depth: stats!.depth, oldestAge: Math.max(0, now - (stats!.oldest ?? now)) }
  }

  /** For a worker's long poll: calls `wake` when one of the queues has a ready run, or the server stops. */
  watchQueues(queues: string[], wake: () => void): () => void {
    const unwatch = this.claimer.watch(queues, wake)
    this.wake('claim')
    return unwatch
  }

  /** For a worker's claim. */
  get claims(): Batches {
    return this.claimer.batches
  }

  readonly lookAround = (): void => {
    if (this.state !== 'new') this.loops.survey.wake()
  }

  offered(): void {
    this.workerWatcher.offered()
    this.wake('workers')
  }

  undelivered(endpoint: string): void {
    this.emit('undelivered', endpoint)
  }

  wants(run: OpenRun, changes: Changes): boolean {
    return this.dispatcher.wants(run, this.claimer.units.has(changes))
  }

  reserve(run: OpenRun, changes: Changes): void {
    this.dispatcher.reserve(run, changes)
  }

  presign(changes: Changes, at: number): Promise<void> {
    return this.dispatcher.presign(changes, at)
  }

  hasBegun(runId: string): boolean {
    return this.dispatcher.hasBegun(runId)
  }

  committed(changes: Changes): void {
    const { runs, states } = changes.written
    if (runs.length + states.length === 0) return
    this.commits += 1
    this.dispatcher.committed(changes)
    this.dispatcher.verify(changes.signals)
    this.tracing.committed(changes)
    let nextRunAt = Infinity
    let overdueAt = Infinity
    for (const state of states) {
      nextRunAt = Math.min(nextRunAt, state.nextRunAt ?? Infinity)
      overdueAt = Math.min(overdueAt, state.overdueAt ?? Infinity)
      if (state.reviewAt !== null) this.wakeBy('review', state.reviewAt)
    }
    this.expectFiring(nextRunAt)
    this.wakeBy('overdue', overdueAt)
    if (this.runtime.configCache.isDistributed) this.wakeBy('archive', this.runtime.clock.now() + ARCHIVE_GAP)
    for (const { row, saved } of runs) {
      if (row.alarmAt !== null) this.wakeBy('deadlines', row.alarmAt)
      if (row.readyAt !== null && row.serverId === null) this.wakeBy('claim', row.readyAt)
      if (row.limiter !== null) this.wake('limiters')
      if (row.finishedAt === null || saved?.finishedAt != null) continue
      if (row.released && constraintsOf(this.runtime.configCache, row.nodePath).limited.length > 0)
        this.wake('limiters')
      this.emit('ended', row)
    }
  }

  abandoned(changes: Changes, perhapsCommitted: boolean): void {
    this.dispatcher.abandoned(changes)
    if (!perhapsCommitted) return
    this.wake('rescue')
    this.lookAround()
  }

  private async survey(): Promise<null> {
    const found = await survey(this.runtime.db, this.signalsSeen)
    this.signalsSeen = found.position
    this.dispatcher.verify(found.signals?.flat() ?? [])
    this.expectFiring(found.nextRunAt ?? Infinity)
    if (found.reviewAt !== null) this.wakeBy('review', found.reviewAt)
    if (found.alarmAt !== null) this.wakeBy('deadlines', found.alarmAt)
    if (found.overdueAt !== null) this.wakeBy('overdue', found.overdueAt)
    if (found.queue !== null) this.wake('claim')
    if (found.queue !== null) this.wake('workers')
    if (found.undelivered !== null) this.wake('deliver')
    if (found.limiter !== null) this.wake('limiters')
    if (found.unarchived !== null) this.wake('archive')
    if (found.unmatched !== null) this.wake('match')
    if (found.unfired !== null) this.wake('events')
    if (found.unchecked !== null) this.wake('waits')
    return null
  }

  private expectFiring(at: number): void {
    const { clock, settings } = this.runtime
    this.wakeBy('fire', at)
    // Not at once: a stream of commits would otherwise have it look after each.
    if (settings.lead > 0) this.wakeBy('prepare', Math.max(at - settings.lead, clock.now() + 20))
  }

  private readonly configChanged = (): void => {
    if ([...this.runtime.configCache.nodes.values()].some(({ state }) => state === 'PAUSED'))
      this.dispatcher.handBackWaiting(true)
    this.lookAround()
  }

  private readonly clockMoved = (): void => {
    this.dispatcher.clockMoved()
    this.wake('realign')
    this.wake('retention')
  }

  private readonly epochBegan = (lastShared: number): void => {
    this.signalsSeen = Math.min(this.signalsSeen, lastShared)
    this.dispatcher.verify(this.dispatcher.claimedIds())
    this.wake('rescue')
  }

  wake(service: Service): void {
    if (this.state === 'running') this.loops[service].wake()
  }

  private wakeBy(service: Service, at: number): void {
    if (this.state !== 'running') return
    if (at <= this.runtime.clock.now()) this.loops[service].wake()
    else this.loops[service].wakeBy(at)
  }
}
