// The service that applies the calls which applications' transactions have committed. Calls are locked in the order of
// their ids and none is passed over, so that on any number of servers those of one key are applied in commit order.
import { inCallersWords } from '../../authoring/schedule-options.js'
import { fromMillis } from '../../db/bulk/table.js'
import { StoredCall } from '../../db/entities/calls.js'
import { User } from '../../db/entities/credentials.js'
import { addNotification, type Batch, Batches, Loop, type Runtime, transact } from '../../engine/index.js'
import type { UnitOfWork } from '../../engine/index.js'
import { parseMarkingLongNumbers } from '../../model/json-text.js'
import { LIMITS } from '../../model/limits.js'
import { Refusal } from '../../model/refusal.js'
import { quoted, storable } from '../../model/text.js'
import { auditEntry } from '../mutate.js'
import { applyCalls, fireWhatIsDue } from './apply-calls.js'
import { APPLICATION, type Call, operationOf, type ReadCall } from './call.js'

/** A call that is not urgent sends no hint while an earlier one waits. The slow poll finds one that commits later still. */
const LOOK_AGAIN = 20
/** Two for each must fit one apply. */
const BATCH = LIMITS.appliedActivities / 2

type Taken = Pick<StoredCall, 'id' | 'key' | 'action' | 'madeAt'> & {
  input: string | null
  options: string
  /** The nodes where a one-off with its key came due only after the call was made, as when no server was running. */
  overtakenAt: string[]
  isLast: boolean
}

const TAKE = {
  name: 'take-stored-calls',
  text: `with first as (
      select id, bytes from stored_call
      where refusal is null and id <> all($2::bigint[]) and ($3::text[] is null or key = any($3::text[]))
        and (key is null or key <> all(array(select key from stored_call where id = any($2::bigint[]) and key is not null)))
      order by id limit $1 for update
    ), fitting as (
      select id from (select id, sum(bytes) over (order by id) - bytes as before from first) f where before < ${LIMITS.requestBytes}
    ), taken as (
      delete from stored_call where id = any(array(select id from fitting)) returning *
    )
    select id, key, action, input::text, options::text, made_at as "madeAt",
      (select count(*) from fitting) = (select count(*) from first) and (select count(*) from first) < $1 as "isLast",
      array(select a.node_path from activity a join activity_state s on s.id = a.id
        where a.key = taken.key and a.deleted_at is null and a.schedule_kind = 'ONCE'
          and s.next_occurrence_at > taken.made_at and s.next_run_at <= ${fromMillis('$4')} offset 0) as "overtakenAt"
    from taken order by id`,
}

const ANY_OF_KEYS = {
  name: 'any-stored-call',
  text: `select from unnest($1::text[]) given cross join lateral
    (select from stored_call where refusal is null and key = given limit 1) pending limit 1`,
}

export class StoredCalls {
  /** How many this server has applied. */
  applied = 0
  private readonly batches: Batches
  private readonly loop: Loop

  constructor(
    private readonly runtime: Runtime,
    /** Reading a call takes the API's types, which a server may have no other use for. */
    private readonly loadReader: () => Promise<ReadCall>,
  ) {
    this.batches = new Batches(runtime, BATCH, 'A stored call could not be applied')
    this.loop = new Loop(runtime, 'calls', async () => {
      const found = await this.step(null)
      return found === 'none' ? null : runtime.clock.now() + (found === 'more' ? 0 : LOOK_AGAIN)
    })
  }

  /** Comes before the engine's start, so that nothing fires that was cancelled or replaced while no server ran. */
  async start(): Promise<void> {
    if (this.runtime.db.kind === 'postgres') this.runtime.notifier.on('called', () => this.loop.wake())
    await this.applyAll()
  }

  stop(): Promise<void> {
    return this.loop.stop()
  }

  /** Resolves when all that have committed are applied, and the engine has heard of it. */
  async applyAll(): Promise<void> {
    const { db } = this.runtime
    if (await db.em.findOne(StoredCall, { refusal: null }, { fields: ['id'] }))
      while ((await this.step(null)) === 'more');
    await this.loop.idle()
  }

  /** Applies those of these keys, ahead of a direct call. */
  async catchUp(keys: string[]): Promise<void> {
    const { db } = this.runtime
    if (keys.length === 0 || db.kind === 'embedded' || (await db.query(ANY_OF_KEYS, [keys])).length === 0) return
    while ((await this.step(keys)) === 'more');
  }

  private async step(keys: string[] | null): Promise<'none' | 'all' | 'more'> {
    const read = await this.loadReader()
    return this.batches.run(async (batch) => {
      let taken: Taken[] = []
      try {
        return await transact(this.runtime, {}, async (uow) => {
          taken = await take(uow, batch, keys)
          if (taken.length === 0) return 'none'
          await applyCalls(
            uow,
            taken.flatMap((stored) => callsOf(stored, read)),
          )
          uow.afterCommit(() => (this.applied += taken.length))
          // A call further on may yet cancel it.
          if (taken[0]!.isLast) await fireWhatIsDue(uow)
          return taken[0]!.isLast ? 'all' : 'more'
        })
      } catch (error) {
        if (!(error instanceof Refusal) || taken.length !== 1) throw error
        await this.keepRefused(taken[0]!, error)
        return 'more'
      }
    })
  }

  private async keepRefused({ id, action, key }: Taken, { code, field, message }: Refusal): Promise<void> {
    const refusal = storable(inCallersWords({ code, field, message }).message)
    await transact(this.runtime, {}, async (uow) => {
      const { em } = uow.tx
      if ((await em.nativeUpdate(StoredCall, { id, refusal: null }, { refusal })) === 0) return
      const admins = await em.find(User, { role: 'ADMIN' }, { fields: ['username'] })
      const what = action === null ? `cancel ${quoted(key!)}` : `schedule ${quoted(action)}`
      addNotification(
        uow,
        { usernames: admins.map(({ username }) => username) },
        { title: `A committed call to ${what} was refused`, message: `${refusal} It is row ${id} of stored_call.` },
        null,
      )
      const operation = operationOf({ input: action })
      uow.added.audit.push({ ...auditEntry(uow.now, APPLICATION, { operation }), refused: code })
      uow.afterCommit(() => this.runtime.log.warn({ id, code }, 'A stored call was refused, and is kept'))
    })
  }
}

async function take(uow: UnitOfWork, { limit, except, pick }: Batch, keys: string[] | null): Promise<Taken[]> {
  const taken = await uow.tx.query<Taken>(TAKE, [limit, except, keys, uow.now])
  pick(taken.map(({ id }) => String(id)))
  uow.maySplit = taken.length > 1
  // The locks may have been a while coming.
  uow.now = uow.runtime.clock.now()
  return taken
}

function callsOf({ action, key, input, options, madeAt, overtakenAt }: Taken, read: ReadCall): Call[] {
  const given = { input: parseMarkingLongNumbers(input ?? 'null'), options: parseMarkingLongNumbers(options) }
  const call = read({ action, key, ...given }, madeAt)
  // An edit would first fire what is overdue, but this was replaced in time.
  return overtakenAt.includes(call.nodePath) ? [{ ...call, input: null }, call] : [call]
}
