import type { FilterQuery } from '@mikro-orm/core'
import type { Caller } from '../../access/caller.js'
import { isUser, permit } from '../../access/permissions.js'
import { Approval } from '../../db/entities/waits.js'
import type { App } from '../app.js'
import { inOrderOf } from '../ids.js'
import { isIdKey, Page, type PageArgs, readPageRequest } from '../paging.js'

/** The approvals that ask this user. */
export const askedOf = ({ isAdmin, groups }: Caller): FilterQuery<Approval> & object =>
  isAdmin ? {} : { groups: { $hasSomeKeys: ['*', ...groups] } }

/** Oldest first. */
export async function listApprovals(app: App, caller: Caller, args: PageArgs): Promise<Page<Approval, string>> {
  permit(caller, 'approvals')
  const request = readPageRequest(args, { name: 'approvals', isKey: isIdKey })
  const rows = await app.db.em.find(
    Approval,
    { ...askedOf(caller), closedAt: null, ...(request.after && { id: { $gt: request.after } }) },
    { orderBy: { id: 'asc' }, limit: request.size + 1 },
  )
  return new Page(request, rows, ({ id }) => id)
}

/** For each id of a run its approval, or null unless that waits for the caller. */
export async function readOpenApprovals(app: App, caller: Caller, ids: readonly string[]) {
  const rows = isUser(caller)
    ? await app.db.em.find(Approval, { ...askedOf(caller), id: [...ids], closedAt: null })
    : []
  return inOrderOf(ids, rows, ({ id }) => id)
}
