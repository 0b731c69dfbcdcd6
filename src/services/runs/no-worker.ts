// Says of a waiting run that nobody offers its action. It is worked out when read, so it is true from the first second.
import type { Caller } from '../../access/caller.js'
import { noWorkerMessage, unofferedQueues } from '../../engine/index.js'
import type { App } from '../app.js'
import type { RunSummary } from './summary.js'

async function messagesWhere(app: App, condition: string, values: unknown[]): Promise<Map<string, string>> {
  const unoffered = await unofferedQueues(app)
  if (unoffered.size === 0) return new Map()
  const rows = await app.db.query<{ id: string; queue: string }>(
    `select id, queue from active_run where queue = any($1::text[]) and ready_at is not null and server_id is null and ${condition}`,
    [[...unoffered.keys()], ...values],
  )
  return new Map(rows.map(({ id, queue }) => [id, noWorkerMessage(app, unoffered.get(queue)!)]))
}

/** For each run, which the caller has been given, the message, or null if somebody offers what it needs. */
export async function readNoWorkerMessages(app: App, _caller: Caller, ids: readonly string[]) {
  const messages = await messagesWhere(app, 'id = any($2::uuid[])', [ids])
  return ids.map((id) => messages.get(id) ?? null)
}

/** The same for a run or any of its steps. */
export async function findNoWorkerMessage(
  app: App,
  { id, activityId, finishedAt }: RunSummary,
): Promise<string | null> {
  if (finishedAt !== null) return null
  const messages = await messagesWhere(app, 'activity_id = $2 and $3 in (id, root_id) limit 1', [activityId, id])
  return [...messages.values()][0] ?? null
}
