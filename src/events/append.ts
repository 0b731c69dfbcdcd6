import type { Sql } from '../db/database.js'
import { newId } from '../db/ids.js'
import { fromMillis } from '../db/table.js'
import type { LogEvent } from '../model/log-event.js'

const EVENTS_PER_BATCH = 500
const BATCHES_PER_STATEMENT = 40

/** One transaction's addition to the log. The events are written early; only their positions wait for the counter. */
export class Append {
  /** How many events are staged. */
  size = 0
  private readonly batches: { id: string; size: number; end: number }[] = []

  async stage(sql: Sql, events: LogEvent[], now: number): Promise<void> {
    const values: string[] = []
    for (let start = 0; start < events.length; start += EVENTS_PER_BATCH) {
      const batch = events.slice(start, start + EVENTS_PER_BATCH)
      const id = newId(now)
      this.size += batch.length
      this.batches.push({ id, size: batch.length, end: this.size })
      values.push(id, JSON.stringify(batch))
    }
    while (values.length > 0) {
      const some = values.splice(0, 2 * BATCHES_PER_STATEMENT)
      const rows = Array.from({ length: some.length / 2 }, (_, row) => `($${2 * row + 1}, $${2 * row + 2})`)
      await sql.query(
        { name: `stage-${rows.length}`, text: `insert into log_batch (id, events) values ${rows.join(', ')}` },
        some,
      )
    }
  }

  /**
   * The statements that come last before the commit. The first gives the log's new `position`. It fails, on the
   * column `rules_version`, when the rules are no longer at `rules.seen`.
   */
  statements(rules: { seen: number; next: number }, signals: string[], notifications: string[], at: number): string[] {
    const version = `case rules_version when ${rules.seen} then ${rules.next} end`
    const statements = [
      `update log_head set position = position + ${this.size}, rules_version = ${version} returning position`,
    ]
    const base = `(select position - ${this.size} from log_head)`
    if (this.batches.length > 0) {
      const signalled = signals.length > 0 ? `'${JSON.stringify(signals)}'` : 'null'
      const rows = this.batches.map(
        ({ id, size, end }) =>
          `(${base} + ${end}, ${size}, '${id}', ${fromMillis(String(at))}, ${end === this.size ? signalled : 'null'})`,
      )
      statements.push(`insert into log_entry (position, size, batch_id, at, signals) values ${rows.join(', ')}`)
    }
    if (notifications.length > 0) {
      statements.push(
        `update notification set position = position + ${base} where id = any('{${notifications.join(',')}}')`,
      )
    }
    return statements
  }
}
