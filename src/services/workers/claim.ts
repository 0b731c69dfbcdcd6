import { setTimeout as sleep } from 'node:timers/promises'
import type { Caller } from '../../access/caller.js'
import type { ActiveRun } from '../../db/entities/run.js'
import {
  type Batch,
  idsOf,
  isHeldBack,
  lockReady,
  makeOffer,
  type OpenRun,
  optionsOf,
  startAttempt,
  type UnitOfWork,
} from '../../engine/index.js'
import { ownerOf } from '../../model/definition.js'
import type { Headers } from '../../model/headers.js'
import type { Optional } from '../../model/inputs.js'
import type { Json } from '../../model/json.js'
import { LIMITS } from '../../model/limits.js'
import { forbidden, invalid, notFound, tooLarge } from '../../model/refusal.js'
import { quoted, readList } from '../../model/text.js'
import { actionQueue, yieldsInputs } from '../../targets/index.js'
import type { App } from '../app.js'
import { audited, guarded } from '../mutate.js'
import { renewCallers } from '../tokens/renew.js'
import { fittingOneClaim } from './fitting.js'
import { leaseOf, workerOf } from './lease.js'

/** A longer `wait` is cut to this, which is within what proxies allow a request. */
const LONGEST_WAIT = 55_000

const CLAIM = { operation: 'claimRuns' }

type Args = { actions: string[] } & Optional<{ limit: number; wait: number }>

export interface ClaimedRun {
  lease: string
  leasedAt: number
  leaseExpiresAt: number
  action: string
  activityId: string
  agentId: string | null
  conversationId: string | null
  metadata: Json
  headers: Headers | null
  traceparent: string | null
  yieldsInputs: boolean
  runAs: string
  input: Json
  run: ActiveRun
}

export async function claimRuns(
  app: App,
  caller: Caller,
  args: Args,
  signal?: AbortSignal,
): Promise<{ claimed: ClaimedRun[] }> {
  const until = performance.now() + Math.min(args.wait ?? 0, LONGEST_WAIT)
  for (let tries = 0; ; tries++) {
    const claimed = await guarded(app, caller, CLAIM, () =>
      app.engine.claims.transact((uow, batch) =>
        audited(caller, CLAIM, async (_uow, audit) => {
          const runs = await claim(uow, batch, caller, args)
          audit.changes = { runIds: runs.map(({ run }) => run.id) }
          return runs
        })(uow),
      ),
    )
    // Woken and found nothing: another worker has the run locked, so give it a moment to commit.
    if (claimed.length === 0 && tries > 0) await sleep(2)
    if (claimed.length > 0 || !(await untilReady(app, args.actions.map(actionQueue), until, signal))) return { claimed }
    // The wait may have outlasted the token.
    if ((await renewCallers(app, [caller]))[0] === null) return { claimed }
  }
}

/** Resolves to whether a run became ready before the time was up, the worker left or the server stopped. */
function untilReady({ engine }: App, queues: string[], until: number, signal?: AbortSignal): Promise<boolean> {
  if (until <= performance.now() || signal?.aborted || engine.stopped) return Promise.resolve(false)
  return new Promise((resolve) => {
    const end = (ready: boolean) => {
      clearTimeout(timer)
      unwatch()
      signal?.removeEventListener('abort', giveUp)
      resolve(ready)
    }
    const giveUp = () => end(false)
    const timer = setTimeout(giveUp, until - performance.now())
    const unwatch = engine.watchQueues(queues, () => end(!engine.stopped))
    signal?.addEventListener('abort', giveUp)
  })
}

async function claim(
  uow: UnitOfWork,
  batch: Batch,
  caller: Caller,
  { actions, limit: given }: Args,
): Promise<ClaimedRun[]> {
  const limit = given ?? 1
  if (limit < 1) throw invalid(['limit'], `${limit} is too small. Ask for 1 run or more.`)
  if (limit > LIMITS.claimedRuns)
    throw tooLarge(['limit'], `${limit} is over the limit of ${LIMITS.claimedRuns} runs. Ask for fewer.`)
  if (actions.length === 0)
    throw invalid(['actions'], 'It is empty. Name the remote actions that this worker carries out.')
  const queues = readList(actions, ['actions'], (code, field) => {
    if (caller.workerActions && !caller.workerActions.includes(code))
      throw forbidden(field, `This token may not work on ${quoted(code)}.`)
    if (uow.configCache.actions.get(code)?.kind !== 'REMOTE')
      throw notFound(field, `remote action ${quoted(code)}. An admin declares one with registerAction`)
    return [actionQueue(code), limit] as const
  })
  makeOffer(uow, workerOf(caller), actions)
  const rows = await lockReady(uow.tx, new Map(queues), Math.min(limit, batch.limit), uow.now, batch.except)
  batch.pick(idsOf(rows))
  const runs = await uow.openRuns(rows)
  const free = runs.filter((run) => (run.row.alarmAt ?? Infinity) > uow.now && !isHeldBack(uow, run))
  return (await fittingOneClaim(uow, free)).map((run) => lease(uow, caller, run))
}

function lease(uow: UnitOfWork, caller: Caller, run: OpenRun): ClaimedRun {
  const { row, definition } = run
  const leaseExpiresAt = uow.now + uow.runtime.settings.lease
  Object.assign(row, { worker: workerOf(caller), leaseExpiresAt, fencingToken: row.fencingToken + 1 })
  startAttempt(uow, run, row.attempt + 1, uow.now)
  return {
    lease: leaseOf(row),
    leasedAt: uow.now,
    leaseExpiresAt,
    action: run.route.action!,
    activityId: row.activityId,
    agentId: definition.agentId ?? null,
    conversationId: definition.conversationId ?? null,
    metadata: definition.metadata ?? null,
    headers: optionsOf(row, definition, uow.configCache)?.headers ?? null,
    traceparent: row.traceparent,
    yieldsInputs: yieldsInputs(run.target),
    runAs: ownerOf(definition),
    input: uow.documents.inputOf(run),
    run: row,
  }
}
