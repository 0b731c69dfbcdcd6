import { raw } from '@mikro-orm/core'
import { quotaSubject } from '../../access/envelopes.js'
import { FROM_VARIABLE } from '../../access/token-secret.js'
import type { Database } from '../../db/database.js'
import { Quota } from '../../db/entities/config.js'
import { Agent, Token } from '../../db/entities/credentials.js'
import { SKIP_LOCKED } from '../../db/orm/skip-locked.js'
import { idsOf } from '../unit-of-work/batches.js'

/**
 * Removes tokens that are revoked or expired before `before`, and deleted agents that nothing points to. No server
 * needs telling: its copy of one signs nobody in either.
 * Returns how many of the more numerous kind.
 */
export const removeCredentials = (db: Database, before: number, limit: number): Promise<number> =>
  db.transaction(async ({ em }) => {
    const some = { ...SKIP_LOCKED, fields: ['id'], limit } as const
    const isOver = { $or: [{ revoked: true }, { expiresAt: { $lt: before } }] }
    // The variable's token stays, or the next start would take it for a new one and undo its revocation.
    const isOrdinary = { $or: [{ name: null }, { name: { $ne: FROM_VARIABLE } }] }
    const tokens = idsOf(await em.find(Token, { $and: [isOver, isOrdinary] }, some))
    const isUnnamedIn = (table: string) =>
      raw((agent) => `not exists (select from ${table} where agent_id = ${agent}.id)`)
    const isUnused = { deleted: true, [isUnnamedIn('activity')]: [], [isUnnamedIn('confirmation')]: [] }
    const agents = idsOf(await em.find(Agent, isUnused, some))
    await em.nativeDelete(Token, { id: tokens })
    await em.nativeDelete(Agent, { id: agents })
    await em.nativeDelete(Quota, { subject: agents.map((id) => quotaSubject(null, id)) })
    return Math.max(tokens.length, agents.length)
  })
