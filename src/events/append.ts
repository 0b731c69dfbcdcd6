import { fromMillis } from '../db/bulk/table.js'
import type { CredentialVersions } from '../db/credential-cache.js'
import { EPOCH_IS_CURRENT } from '../db/epochs.js'
import { newId } from '../db/ids.js'
import type { Bound, Transaction } from '../db/sql.js'
import type { LogEvent } from '../model/log-event.js'
import { roughSize } from '../model/rough-size.js'
import { encodeBatch } from './batch-format.js'

/** A row is read whole. */
const BATCH = { events: 500, bytes: 1024 * 1024 }

const STAGE = { name: 'stage-events', text: 'insert into log_batch (id, events) values ($1, $2)' }

// Unless PostgreSQL knows that the counter is one row, it plans this anew for each commit.
const APPEND = {
  name: 'append-events',
  text: `with head as (
      update log_head set position = position + $1,
        config_version = case when config_version = $2 and users_version = $9 and ${EPOCH_IS_CURRENT} then $3::bigint end,
        users_version = users_version + $10::boolean::int, tokens_version = tokens_version + $11::boolean::int
      where id = 1 returning position, position - $1 as base, users_version, tokens_version
    ), entries as (
      insert into log_entry (position, size, batch_id, at, signals)
      select base + ends, size, id, ${fromMillis('$4')}, case ends when $1 then $5::json end
      from head, (select unnest($6::uuid[]) as id, unnest($7::int[]) as size, unnest($8::int[]) as ends) batch
    )
    select position, users_version as "usersVersion", tokens_version as "tokensVersion" from head`,
}

const PLACE_NOTIFICATIONS = `update notification set position = position + (select position from log_head)
  where id = any($1::uuid[])`

function batchFrom(events: LogEvent[], start: number): LogEvent[] {
  const last = Math.min(start + BATCH.events, events.length)
  let end = start
  for (let bytes = 0; end < last && bytes < BATCH.bytes; end++) {
    const event = events[end]!
    if (event[0] === 'run' && event[8] !== undefined) bytes += roughSize(event[8])
  }
  return events.slice(start, end)
}

interface Versions {
  /** Of the config. */
  seen: number
  next: number
  usersSeen: number
  raise: { users: boolean; tokens: boolean }
}

export type Head = CredentialVersions & { position: number }

/** One transaction's addition to the log. The events are written early; only their positions wait for the counter. */
export class Append {
  /** How many events are staged. */
  size = 0
  private readonly batches: { id: string; size: number; end: number }[] = []

  stage(tx: Transaction, events: LogEvent[], now: number): void {
    for (let start = 0; start < events.length;) {
      const batch = batchFrom(events, start)
      start += batch.length
      const id = newId(now)
      this.size += batch.length
      this.batches.push({ id, size: batch.length, end: this.size })
      tx.defer({ ...STAGE, values: [id, encodeBatch(batch)] })
    }
  }

  /**
   * Takes the positions and commits, in one write, and returns the log's new head. It fails, on the column
   * `config_version`, when the config or the users are no longer at the versions that were seen, or a new epoch is due.
   */
  async commit(
    tx: Transaction,
    versions: Versions,
    { signals, notifications, at }: { signals: string[]; notifications: string[]; at: number },
  ): Promise<Head> {
    const { batches } = this
    if (notifications.length > 0) {
      tx.defer({ text: 'select from log_head for no key update', values: [] })
      tx.defer({ text: PLACE_NOTIFICATIONS, values: [notifications] })
    }
    const append: Bound = {
      ...APPEND,
      values: [
        this.size,
        versions.seen,
        versions.next,
        at,
        signals.length > 0 ? JSON.stringify(signals) : null,
        batches.map(({ id }) => id),
        batches.map(({ size }) => size),
        batches.map(({ end }) => end),
        versions.usersSeen,
        versions.raise.users,
        versions.raise.tokens,
      ],
    }
    const [head] = await tx.commit<Head>(append)
    return head!
  }
}
