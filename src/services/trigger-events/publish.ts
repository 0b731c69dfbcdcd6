import { createHash } from 'node:crypto'
import type { Caller } from '../../access/caller.js'
import { StorageQuota } from '../../access/storage-quota.js'
import { fromMillis } from '../../db/bulk/table.js'
import { tables } from '../../db/bulk/tables.js'
import type { TriggerEvent } from '../../db/entities/messages.js'
import { newId } from '../../db/ids.js'
import { isAwaited } from '../../targets/awaited-events.js'
import type { App } from '../app.js'
import { mutateShared } from '../shared-commit.js'
import { type EventInput, readEvent } from './read-event.js'

const STORE = {
  name: 'store-trigger-event',
  text: `insert into trigger_event as e
      (id, identity, publisher, reaches_all, project_code, source, source_event_id, type, payload, received_at, bytes, is_awaited, matched, delivery_count)
    values ($1, $2, $3, $4, $5, $6, $7, $8, $9, ${fromMillis('$10')}, $11, $12, false, 1)
    on conflict (identity) do update set delivery_count = e.delivery_count + 1
    returning ${tables.triggerEvent.select('e')}`,
}

/** Stores the event. It is matched after the commit, by whichever server comes to it first. */
export function publishEvent(
  app: App,
  caller: Caller,
  { input }: { input: EventInput },
): Promise<{ triggerEvent: TriggerEvent; deduplicated: boolean }> {
  return mutateShared(app, caller, { operation: 'publishEvent' }, async (uow, audit) => {
    const { publisher, reachesAll, projectCode, source, sourceEventId, type, payload } = readEvent(
      uow.configCache,
      caller,
      input,
    )
    const identity = createHash('sha256')
      .update(JSON.stringify([publisher, projectCode, source, sourceEventId]))
      .digest('base64url')
    const text = JSON.stringify(payload)
    const values = [
      newId(uow.now),
      identity,
      publisher,
      reachesAll,
      projectCode,
      source,
      sourceEventId,
      type,
      text,
      uow.now,
      text.length,
      isAwaited(uow.configCache, source) || null,
    ]
    const triggerEvent = (await uow.tx.query<TriggerEvent>(STORE, values))[0]!
    const deduplicated = triggerEvent.deliveryCount > 1
    if (!deduplicated) StorageQuota.of(uow, caller.username)?.charge(text.length)
    audit.changes = { triggerEventId: triggerEvent.id, projectCode, deduplicated }
    uow.afterCommit(() => app.engine.wake('match'))
    return { triggerEvent, deduplicated }
  })
}
