// The service that opens and resolves NO_WORKER alerts.
import { Alert } from '../../db/entities/alerts.js'
import { instant } from '../../model/text.js'
import { tellOfAlert } from '../runs/notify-rules.js'
import type { Runtime } from '../runtime.js'
import { Batches } from '../unit-of-work/batches.js'
import { noWorkerMessage, unofferedQueues } from './offers.js'
import { openAlert, resolveAlert } from './open-resolve.js'

const BATCH = 1000
const PATIENCE = 5 * 60_000
/** How often it looks while runs wait, since an offer lapses with no commit. */
const LOOK_GAP = 15_000

interface Waiting {
  id: string
  activityId: string
  queue: string
  readyAt: number
}

const LONGEST_WAITING = `select r.id, r.activity_id as "activityId", r.queue, r.ready_at as "readyAt"
  from unnest($1::text[]) unoffered(queue) cross join lateral (
    select * from active_run r
    where queue = unoffered.queue and ready_at is not null and server_id is null and activity_id <> all($3::uuid[])
      and (select alerts -> 'NO_WORKER' is null and disabled_reason is distinct from 'DELETED'
           from activity_state where id = r.activity_id)
    order by ready_at limit $2
  ) r order by r.ready_at limit $2`

export class WorkerWatcher {
  private readonly batches: Batches
  private lookedAt = -Infinity
  private nextLookAt = -Infinity
  private hasNews = true

  constructor(private readonly runtime: Runtime) {
    this.batches = new Batches(runtime, BATCH, "An activity's NO_WORKER alert could not be opened or resolved")
  }

  /** Somebody has offered an action, so the next step looks for alerts that this resolves. */
  offered(): void {
    this.hasNews = true
  }

  async step(): Promise<number | null> {
    const now = this.runtime.clock.now()
    const isTime = now >= this.nextLookAt || now < this.lookedAt
    if (!isTime && !this.hasNews) return this.nextLookAt
    this.hasNews = false
    const unoffered = await unofferedQueues(this.runtime)
    if (await this.resolveOffered([...unoffered.values()])) this.hasNews = true
    if (!isTime) return this.hasNews ? now : this.nextLookAt
    const dueAt = unoffered.size > 0 ? await this.openOverlong(unoffered) : null
    this.lookedAt = now
    this.nextLookAt = Math.min(now + LOOK_GAP, dueAt ?? Infinity)
    return this.hasNews ? now : dueAt
  }

  /** Returns whether there were any. */
  private async resolveOffered(unoffered: string[]): Promise<boolean> {
    const isOver = { kind: 'NO_WORKER', resolvedAt: null, action: { $nin: unoffered } } as const
    const alerts = await this.runtime.db.em.find(
      Alert,
      { ...isOver, activityId: { $nin: this.batches.except } },
      { fields: ['activityId', 'action'], limit: BATCH },
    )
    if (alerts.length === 0) return false
    await this.batches.transact(async (uow, { limit, except, pick }) => {
      const some = alerts.filter(({ activityId }) => !except.includes(activityId)).slice(0, limit)
      const activityIds = some.map(({ activityId }) => activityId)
      pick(activityIds)
      await uow.lockActivities(activityIds)
      // Another server may have opened one since this one read the offers.
      const stillUnoffered = new Set((await unofferedQueues(this.runtime, uow.tx)).values())
      for (const { id, activityId, action } of some) {
        const activity = uow.activities.get(activityId)!
        if (activity.state.alerts?.NO_WORKER?.id === id && !stillUnoffered.has(action!))
          resolveAlert(uow, activity, 'NO_WORKER')
      }
    })
    return true
  }

  /** Returns when the next run will have waited too long. */
  private openOverlong(unoffered: Map<string, string>): Promise<number | null> {
    return this.batches.transact(async (uow, { limit, except, pick }) => {
      const waiting = await uow.tx.query<Waiting>(LONGEST_WAITING, [[...unoffered.keys()], limit, except])
      const overlong = waiting.filter(({ readyAt }) => readyAt + PATIENCE <= uow.now)
      if (overlong.length === 0) return waiting[0] ? waiting[0].readyAt + PATIENCE : null
      pick([...new Set(overlong.map(({ activityId }) => activityId))])
      // A worker may have claimed them meanwhile.
      await uow.lockRuns(overlong)
      for (const { id, activityId, queue, readyAt } of overlong) {
        if (uow.runs.get(id)?.row.readyAt !== readyAt) continue
        const action = unoffered.get(queue)!
        const message = `A run has waited since ${instant(readyAt)}. ${noWorkerMessage(this.runtime, action)}`
        const activity = uow.activities.get(activityId)!
        const cause = { message, runId: id, action }
        if (openAlert(uow, activity, 'NO_WORKER', cause)) tellOfAlert(uow, activity, 'NO_WORKER', cause)
      }
      return uow.now
    })
  }
}
