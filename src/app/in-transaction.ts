// A call that its caller's transaction stores, through the SQL functions of migrations/0009-transactional-calls.ts.
import pg from 'pg'
import { refused } from '../authoring/check-input.js'
import { PunctualError } from '../client/errors.js'
import type { Database } from '../db/database.js'
import type { CallArguments } from '../services/calls/call.js'
import type { Transaction } from './types.js'

export type Store = (tx: Transaction, call: CallArguments) => Promise<void>

/** PostgreSQL's codes in an error, and in those that an ORM has wrapped in it. */
function codesIn(error: unknown): unknown[] {
  if (typeof error !== 'object' || error === null) return []
  const { code, originalCode, cause, meta, driverAdapterError } = error as Record<string, unknown>
  return [code, originalCode, ...[cause, meta, driverAdapterError].flatMap(codesIn)]
}

function explain(error: unknown, { schema }: Database): unknown {
  const cure = "Give a transaction on the database of Punctual's `databaseUrl`."
  const explanations: Record<string, [code: string, message: string]> = {
    '3D000': ['INVALID', `tx: It is on the database of another Punctual. ${cure}`],
    '3F000': ['INVALID', `tx: Its database has no schema "${schema}", so it is another database. ${cure}`],
    '42883': ['INVALID', `tx: Its schema "${schema}" lacks Punctual's functions, so it is another database. ${cure}`],
    '42501': [
      'FORBIDDEN',
      `tx: Its role may not call Punctual's functions. Grant it USAGE on the schema "${schema}", and EXECUTE on schedule_action and cancel_action there.`,
    ],
  }
  const [found] = codesIn(error).filter((code) => Object.hasOwn(explanations, String(code)))
  return found ? Object.assign(new PunctualError(...explanations[String(found)]!), { cause: error }) : error
}

export async function storeIn(db: Database): Promise<Store> {
  if (db.kind === 'embedded') {
    const why = 'The embedded database shares no transaction with an application. Give Punctual a `databaseUrl`.'
    return () => Promise.reject(refused(['tx'], why))
  }
  const { id } = (await db.query<{ id: string }>('select scheduler_id() as id'))[0]!
  const schema = pg.escapeIdentifier(db.schema)
  // Every value is text, which no driver converts in a way of its own.
  const schedule = `select ${schema}.schedule_action($1::text, $2::text::jsonb, $3::text::jsonb, $4::text)`
  const cancel = `select ${schema}.cancel_action($1::text, $2::text::jsonb, $3::text)`
  return async (tx, { action, key, input, options }) => {
    if (typeof tx?.query !== 'function')
      throw refused(['tx'], "It has no method query(text, values). Wrap an ORM's transaction as docs/app.md shows.")
    try {
      if (action === null) await tx.query(cancel, [key!, JSON.stringify(options), id])
      else await tx.query(schedule, [action, JSON.stringify(input), JSON.stringify(options), id])
    } catch (error) {
      throw explain(error, db)
    }
  }
}
