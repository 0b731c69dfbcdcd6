// A mutation on all that a filter takes. Each call is one short transaction, and gives a cursor if there may be more.
import type { Caller } from '../access/caller.js'
import { BatchTooLarge, RUNS_PER_READ, type UnitOfWork } from '../engine/index.js'
import { firstSlice } from '../model/in-slices.js'
import type { Optional } from '../model/inputs.js'
import type { JsonObject } from '../model/json.js'
import { LIMITS } from '../model/limits.js'
import { invalid } from '../model/refusal.js'
import type { App } from './app.js'
import { mutateOrDryRun } from './dry-run.js'
import { type Keyset, Page, readPageRequest } from './paging.js'

/** A workflow's steps and a fan-out's inputs are written with their run. */
const MOST_ROWS = 5000
/** Firings wait for this thread meanwhile. */
const MOST_MS = 25

export type BulkArgs = Optional<{ after: string; dryRun: boolean }>

export interface BulkResult {
  count: number
  refused: number
  message: string | null
  cursor: string | null
}

interface Item {
  activityId: string
  childCount?: number | null
}

/** What a batch has done so far. */
export class Tally {
  count = 0
  refused = 0
  message: string | null = null
  /** How many of the batch's items, from the first, are dealt with. */
  examined = 0
  private startedAt = 0

  /** Whether there is time for another item. If so, it counts as examined. */
  takeNext(): boolean {
    if (this.examined === 0) this.startedAt = performance.now()
    else if (performance.now() - this.startedAt > MOST_MS) return false
    this.examined += 1
    return true
  }

  refuse(message: string): void {
    this.refused += 1
    this.message ??= message
  }
}

export interface Bulk<Row extends Item, Key> {
  /** Its arguments, for the audit log. */
  changes: JsonObject
  keyset: Keyset<Key>
  keyOf(row: Row): Key
  /** The first that the caller sees, from behind `after`. */
  find(uow: UnitOfWork, after: Key | undefined, limit: number): Promise<Row[]>
  /** Locks them, and deals with the first few at least. */
  change(uow: UnitOfWork, rows: Row[], tally: Tally): Promise<void>
}

/** A list takes a blank as no filter at all. Here a variable that was left empty would reach everything. */
function checkNoBlank(filter: object): void {
  const [name] = Object.entries(filter).find(([, value]) => typeof value === 'string' && value.trim() === '') ?? []
  if (name) throw invalid(['filter', name], 'It is blank. Give it a value, or leave it out to take all.')
}

/** `read` checks the other arguments. */
export function mutateMany<Row extends Item, Key>(
  app: App,
  caller: Caller,
  operation: string,
  { filter, after, dryRun }: { filter: object } & BulkArgs,
  read: (uow: UnitOfWork) => Bulk<Row, Key>,
): Promise<BulkResult> {
  const takeUpTo = (most: number) =>
    mutateOrDryRun(app, caller, { operation, dryRun }, async (uow, audit) => {
      uow.maySplit = most > RUNS_PER_READ
      checkNoBlank(filter)
      const bulk = read(uow)
      const request = readPageRequest({ after }, bulk.keyset)
      const rows = await bulk.find(uow, request.after, most + 1)
      const fitting = firstSlice(rows.slice(0, most), ({ childCount }) => 1 + (childCount ?? 0), MOST_ROWS)
      const tally = new Tally()
      if (rows.length > 0) await bulk.change(uow, fitting, tally)
      const { count, refused, message, examined } = tally
      const { hasNextPage, endCursor } = new Page({ ...request, size: examined }, rows, bulk.keyOf).pageInfo
      audit.changes = { ...bulk.changes, count }
      return { count, refused, message, cursor: hasNextPage ? endCursor : null }
    })
  return takeUpTo(LIMITS.bulkItems).catch((error: unknown) => {
    if (error instanceof BatchTooLarge) return takeUpTo(RUNS_PER_READ)
    throw error
  })
}
