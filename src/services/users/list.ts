import type { Caller } from '../../access/caller.js'
import { permit } from '../../access/permissions.js'
import { User } from '../../db/entities/credentials.js'
import { storable } from '../../model/text.js'
import type { App } from '../app.js'
import { Page, type PageArgs, readPageRequest } from '../paging.js'
import { readSearch } from '../search.js'

const BY_NAME = {
  name: 'users',
  isKey: (key: unknown): key is string => typeof key === 'string' && storable(key) === key,
}

export async function listUsers(
  { db }: App,
  caller: Caller,
  args: PageArgs & { search?: string | null },
): Promise<Page<User, string>> {
  permit(caller, 'users')
  const request = readPageRequest<string>(args, BY_NAME)
  const search = readSearch(args.search, ['search'])
  const users = await db.em.find(
    User,
    { username: { $gt: request.after ?? '', ...(search && { $re: search.source }) } },
    { orderBy: { username: 'asc' }, limit: request.size + 1 },
  )
  return new Page(request, users, (user) => user.username)
}
