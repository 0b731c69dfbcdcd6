import { firstSlice } from '../../model/in-slices.js'

export const BATCH = 1000
/** As stored, and so compressed. */
export const REMOVED_BYTES = 8 * 1024 * 1024

/** Removes one batch, and returns whether there may be more. */
export type Trim = (now: number) => Promise<boolean>

export type Sized = { id: string; bytes: number | null }

export const fitting = (rows: Sized[]) => firstSlice(rows, ({ bytes }) => bytes ?? 0, REMOVED_BYTES)
