export const BATCH = 1000
/** As stored, and so compressed. */
export const BATCH_BYTES = 8 * 1024 * 1024

/** Removes one batch, and returns whether there may be more. */
export type Trim = (now: number) => Promise<boolean>

export type Sized = { id: string; bytes: number | null }

export function fitting(rows: Sized[]): Sized[] {
  let bytes = 0
  return rows.filter((row, index) => (bytes += row.bytes ?? 0) <= BATCH_BYTES || index === 0)
}
