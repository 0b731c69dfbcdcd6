import type { Caller } from '../../access/caller.js'
import { permit } from '../../access/permissions.js'
import { seesSql } from '../../access/visibility.js'
import { Table } from '../../db/bulk/table.js'
import type { Sql } from '../../db/database.js'
import { Confirmation } from '../../db/entities/accounts.js'
import { lowestIdAt } from '../../db/ids.js'
import { allOf, type Bind, select } from '../../db/select.js'
import type { Json } from '../../model/json.js'
import { MINUTE } from '../../time/civil.js'
import type { App } from '../app.js'
import { inOrderOf, readId } from '../ids.js'

export const TIME_TO_ANSWER = 15 * MINUTE

export const confirmationTable = new Table(Confirmation)

const COLUMNS = confirmationTable.select('c')
/** An input can be 256 KiB, and thousands of requests can be pending. */
const WITHOUT_INPUT = confirmationTable.select('c', { input: 'null' })

export interface ConfirmationSource {
  sql: Sql
  now: number
}

/** The confirmations that the caller sees, each with the status that it has now: nothing is written when one expires. */
async function readSeen(
  { sql, now }: ConfirmationSource,
  caller: Caller,
  columns: string,
  where: (bind: Bind) => string,
): Promise<Confirmation[]> {
  const rows = await select<Confirmation & { overtaken: boolean }>(sql, (bind) => {
    const seen = allOf(
      seesSql(caller, 'a', bind),
      !caller.isAdmin && `c.username = ${bind(caller.username)}`,
      caller.agentId && `c.agent_id = ${bind(caller.agentId)}`,
    )
    return `select ${columns}, s.revision <> c.revision or a.deleted_at is not null
        or exists (select from agent g where g.id = c.agent_id and g.deleted) as overtaken
      from confirmation c join activity a on a.id = c.activity_id join activity_state s on s.id = a.id
      where ${where(bind)} and ${seen} order by c.id`
  })
  return rows.map(({ overtaken, ...row }) => {
    const lapsed = overtaken || row.expiresAt <= now
    return row.status === 'PENDING' && lapsed ? { ...row, status: 'EXPIRED' } : row
  })
}

/** They come without their inputs. */
export async function pendingConfirmations(reading: ConfirmationSource, caller: Caller): Promise<Confirmation[]> {
  const since = lowestIdAt(reading.now - TIME_TO_ANSWER)
  const recent = await readSeen(
    reading,
    caller,
    WITHOUT_INPUT,
    (bind) => `c.username = ${bind(caller.username)} and c.status = 'PENDING' and c.id >= ${bind(since)}`,
  )
  return recent.filter(({ status }) => status === 'PENDING')
}

export async function confirmationById(
  reading: ConfirmationSource,
  caller: Caller,
  id: string,
): Promise<Confirmation | null> {
  const [confirmation] = await readSeen(reading, caller, COLUMNS, (bind) => `c.id = ${bind(id)}`)
  return confirmation ?? null
}

/** For each id its confirmation's input. The confirmations are ones that the caller has been given. */
export async function readConfirmationInputs(app: App, _caller: Caller, ids: readonly string[]) {
  const rows = await app.db.em.find(Confirmation, { id: [...ids] }, { fields: ['input'] })
  return inOrderOf(ids, rows, (row) => row.id).map((row): Json => row?.input ?? null)
}

const readingOf = ({ db, clock }: App): ConfirmationSource => ({ sql: db, now: clock.now() })

export function listConfirmations(app: App, caller: Caller): Promise<Confirmation[]> {
  permit(caller, 'confirmations')
  return pendingConfirmations(readingOf(app), caller)
}

export function findConfirmation(app: App, caller: Caller, { id }: { id: string }): Promise<Confirmation | null> {
  permit(caller, 'confirmation')
  return confirmationById(readingOf(app), caller, readId(id, ['id']))
}
