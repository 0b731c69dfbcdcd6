import type { Bound, Sql } from './sql.js'

/**
 * Shared limits without a lock up front. A transaction reads a meter, decides, and raises the meter as it commits. If
 * others have used up the room that it counted on meanwhile, the commit fails and it decides again.
 */
export class Meters {
  private readonly seen = new Map<string, number>()
  private readonly changes = new Map<string, { amount: number; slack: number }>()

  /** Call this before counting what the meters guard. */
  async load(sql: Sql, keys: string[]): Promise<void> {
    for (const key of keys) this.seen.set(key, 0)
    const rows = await sql.query<{ key: string; value: number }>(
      { name: 'read-meters', text: 'select key, value from meter where key = any($1::text[])' },
      [keys],
    )
    for (const { key, value } of rows) this.seen.set(key, value)
  }

  has(key: string): boolean {
    return this.seen.has(key)
  }

  value(key: string): number {
    return (this.seen.get(key) ?? 0) + (this.changes.get(key)?.amount ?? 0)
  }

  /** `slack` is how much others may still add without making this decision wrong. */
  add(key: string, amount: number, slack = Infinity): void {
    const change = this.changes.get(key) ?? { amount: 0, slack }
    this.changes.set(key, { amount: change.amount + amount, slack: Math.min(change.slack, slack) })
  }

  /** The statement that raises them, which fails on the constraint `meter_ceiling`. */
  statement(): Bound | null {
    if (this.changes.size === 0) return null
    const changes = [...this.changes].sort(([a], [b]) => (a < b ? -1 : 1))
    return {
      name: 'raise-meters',
      text: `insert into meter (key, value, ceiling) select unnest($1::text[]), unnest($2::bigint[]), unnest($3::bigint[])
        on conflict (key) do update set value = meter.value + excluded.value, ceiling = excluded.ceiling`,
      values: [
        changes.map(([key]) => key),
        changes.map(([, { amount }]) => amount),
        changes.map(([key, { slack }]) => (slack === Infinity ? null : this.value(key) + slack)),
      ],
    }
  }
}
