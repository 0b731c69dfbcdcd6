import type { Caller } from '../../access/caller.js'
import type { Run } from '../../db/entities/run.js'
import { inBoth } from '../../db/run-tables.js'
import { admit, type Firing, type OpenRun, suppliedInputIn, type UnitOfWork } from '../../engine/index.js'
import { ownerOf } from '../../model/definition.js'
import type { Json } from '../../model/json.js'
import { originalCauseOf } from '../../model/lineage.js'
import { forbidden, type Refusal } from '../../model/refusal.js'
import { mayDirect } from '../activities/read-definition.js'
import type { Earlier } from './retry-plans.js'

const isManual = (run: Earlier) => originalCauseOf(run) === 'MANUAL'

/** Whether a retry of it needs a document that may be large. */
export const hasDocument = (run: Earlier) => isManual(run) || run.triggerEventId !== null

/** Reads the runs' trigger events into the unit of work, and returns the inputs that `runNow` was given. */
export async function readDocuments({ tx, configCache, documents }: UnitOfWork, runs: Earlier[]) {
  const eventIds = new Set(runs.flatMap(({ triggerEventId }) => triggerEventId ?? []))
  await documents.readEvents([...eventIds].filter((id) => !documents.event(id)))
  const ids = runs.filter(isManual).map(({ id }) => id)
  const text = inBoth(configCache, ({ from }) => `select id, given from ${from} r where id = any($1::uuid[])`)
  const rows = ids.length === 0 ? [] : await tx.query<Pick<Run, 'id' | 'given'>>(text, [ids])
  for (const { given } of rows) documents.count(given)
  return new Map(rows.map(({ id, given }) => [id, suppliedInputIn(given)]))
}

/** An input was accepted for the activity as it was then, which may have run as somebody else. */
export function inputRefusal(uow: UnitOfWork, caller: Caller, run: Earlier, input: Json): Refusal | null {
  const { state, definition } = uow.activities.get(run.activityId)!
  if (input === null || run.revision === state.revision || mayDirect(caller, definition)) return null
  return forbidden(
    ['id'],
    `The run had an input of its own, and the activity has changed since. It runs as ${ownerOf(definition)}, so only that user or an admin retries it.`,
  )
}

/** Needs `prepareAdmission` and `readDocuments`. */
export function fireRetry(
  uow: UnitOfWork,
  run: Earlier,
  { input, retried, isTentative }: { input: Json } & Pick<Firing, 'retried' | 'isTentative'>,
): OpenRun {
  const { scheduledAt, coversUntil, occurrenceCount, originals } = run
  const event = uow.documents.event(run.triggerEventId)
  return admit(uow, uow.activities.get(run.activityId)!, {
    cause: 'RETRY',
    scheduledAt,
    stretch:
      coversUntil === null
        ? undefined
        : { first: scheduledAt, last: coversUntil, count: occurrenceCount, originals: originals ?? undefined },
    patient: true,
    input: input ?? undefined,
    event: event && { id: event.id, source: event.source, type: event.type, payload: event.payload },
    retried,
    isTentative,
  })
}
