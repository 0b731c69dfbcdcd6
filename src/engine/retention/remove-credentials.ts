import { quotaSubject } from '../../access/envelopes.js'
import { FROM_VARIABLE } from '../../access/token-secret.js'
import { fromMillis } from '../../db/bulk/table.js'
import type { Sql } from '../../db/database.js'

/**
 * Removes tokens that are revoked or expired before `before`, and deleted agents that nothing points to. No server
 * needs telling: its copy of one signs nobody in either.
 * Returns how many of the more numerous kind.
 */
export async function removeCredentials(sql: Sql, before: number, limit: number): Promise<number> {
  // The variable's token stays, or the next start would take it for a new one and undo its revocation.
  const [result] = await sql.query<{ count: number }>(
    `with tokens as (
       delete from token where id = any(array(
         select id from token where (revoked or expires_at < ${fromMillis('$1')}) and name is distinct from $3
         limit $2 for update skip locked
       )) returning id
     ),
     agents as (
       delete from agent where id = any(array(
         select id from agent g where deleted
           and not exists (select from activity where agent_id = g.id)
           and not exists (select from confirmation where agent_id = g.id)
         limit $2 for update skip locked
       )) returning id
     ),
     quotas as (delete from quota where subject = any(array(select format($4, id) from agents)))
     select greatest((select count(*) from tokens), (select count(*) from agents)) as count`,
    [before, limit, FROM_VARIABLE, quotaSubject(null, '%s')],
  )
  return result!.count
}
