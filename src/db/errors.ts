const AWAY = 'DATABASE_AWAY'

/** The database could not be reached, the connection to it failed, or it cannot do the work for now. Trying again later may work. */
export class DatabaseAwayError extends Error {
  override readonly name: string = 'DatabaseAwayError'
  readonly code = AWAY
}

/** The connection failed after COMMIT was sent, so the transaction may or may not have been committed. */
export class CommitUnknownError extends DatabaseAwayError {
  override readonly name = 'CommitUnknownError'

  constructor(cause?: unknown) {
    super(`The database did not confirm a commit, which may or may not have been made: ${reasonOf(cause)}`, { cause })
  }
}

/** The SQLSTATE of a write that found the disk full. */
export const DISK_FULL = '53100'

/** Whether the database is away in the sense that it has no room to write. */
export function isOutOfSpace(error: unknown): boolean {
  return error instanceof Error && (errorCode(error) === DISK_FULL || isOutOfSpace(error.cause))
}

/** The database is there, but this version of Punctual must not use it. */
export class UnusableDatabaseError extends Error {
  override readonly name = 'UnusableDatabaseError'
}

/** Whether a statement or a transaction failed for want of a working connection. */
export function isDatabaseAway(error: unknown): boolean {
  // By code and not by class, because MikroORM throws a copy of the error.
  return errorCode(error) === AWAY
}

/** The SQLSTATE of a database's error, or the code of a system's. */
export function errorCode(error: unknown): string | undefined {
  return (error as { code?: string } | null | undefined)?.code
}

/** One line that says what went wrong. */
export function reasonOf(error: unknown): string {
  // A host with several addresses fails with one error for each, and no message of its own.
  if (error instanceof AggregateError) return reasonOf(error.errors[0])
  return (error instanceof Error ? error.message : String(error)).replace(/\s*\n\s*/g, ' ')
}
