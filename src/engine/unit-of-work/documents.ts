// A run's input and rendered target can be 256 KiB each, and a transaction may lock thousands of runs. So a locked run
// comes without large ones, which are read only for what starts, and only as many as a batch may hold.
import { tables } from '../../db/bulk/tables.js'
import type { TriggerEvent } from '../../db/entities/messages.js'
import type { ActiveRun } from '../../db/entities/run.js'
import type { Sql } from '../../db/sql.js'
import type { Json } from '../../model/json.js'
import { roughSize } from '../../model/rough-size.js'
import { inputOf, takesPayload } from '../runs/run-target.js'
import type { OpenRun } from './open-run.js'

/** What one transaction holds of documents, and again of definitions, before it leaves the rest to the next. */
export const BATCH_BYTES = 16 * 1024 * 1024
/** So many runs' documents cannot be much more than that. */
export const RUNS_PER_READ = 32

/** A select list for runs, in which a large `given` is `{}`. A notice has no target but the one in there. */
export const leanRun = (alias: string) =>
  tables.run.select(alias, {
    given: `case when (pg_column_size(${alias}.given) > 2000 or pg_column_compression(${alias}.given) is not null)
      and ${alias}.cause <> 'NOTICE' then '{}' else ${alias}.given end`,
  })

export const isLean = ({ given }: ActiveRun) =>
  given !== null && given.input === undefined && given.target === undefined

/** Gives a lean run its documents, without making that a change to write. */
export function fillIn(run: OpenRun, given: ActiveRun['given']): void {
  run.row.given = run.saved!.given = given
}

/** The documents that one transaction has read or rendered. */
export class Documents {
  bytes = 0
  private readonly events = new Map<string | null, TriggerEvent>()

  constructor(private readonly sql: Sql) {}

  count(document: unknown): void {
    this.bytes += roughSize(document)
  }

  /** Whether all is at hand that the run needs for an attempt, or to start steps. */
  has(run: OpenRun): boolean {
    const { row, definition } = run
    if (isLean(row)) return false
    if (row.triggerEventId === null || this.events.has(row.triggerEventId)) return true
    return row.plan === null && !takesPayload(row, definition)
  }

  /** The caller keeps to `RUNS_PER_READ` that it does not have. */
  async read(runs: OpenRun[]): Promise<void> {
    const lean = new Map(runs.filter(({ row }) => isLean(row)).map((run) => [run.row.id, run]))
    if (lean.size > 0) {
      const text = 'select id, given from active_run where id = any($1::uuid[])'
      for (const { id, given } of await this.sql.query<Pick<ActiveRun, 'id' | 'given'>>(text, [[...lean.keys()]])) {
        fillIn(lean.get(id)!, given)
        this.count(given)
      }
    }
    await this.readEvents(runs.filter((run) => !this.has(run)).map(({ row }) => row.triggerEventId!))
  }

  async readEvents(ids: string[]): Promise<void> {
    if (ids.length === 0) return
    const text = `select ${tables.triggerEvent.select('e')} from trigger_event e where id = any($1::uuid[])`
    for (const event of await this.sql.query<TriggerEvent>(text, [ids])) {
      this.events.set(event.id, event)
      this.bytes += event.bytes
    }
  }

  event(id: string | null): TriggerEvent | undefined {
    return this.events.get(id)
  }

  inputOf({ row, definition }: OpenRun): Json {
    return inputOf(row, definition, this.event(row.triggerEventId)?.payload)
  }

  /** About how many bytes the run keeps alive, with its definition. */
  sizeOf({ row, revised }: OpenRun): number {
    return revised.bytes + (row.given ? roughSize(row.given) : 0) + (this.event(row.triggerEventId)?.bytes ?? 0)
  }
}
