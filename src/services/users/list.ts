import type { Caller } from '../../access/caller.js'
import { permit } from '../../access/permissions.js'
import type { User } from '../../db/entities/config.js'
import type { App } from '../app.js'
import { Page, type PageArgs, readPageRequest } from '../paging.js'

const BY_NAME = { name: 'users', isKey: (key: unknown) => typeof key === 'string' }

export function listUsers({ configCache }: App, caller: Caller, args: PageArgs): Page<User, string> {
  permit(caller, 'users')
  const request = readPageRequest(args, BY_NAME)
  const names = [...configCache.users.keys()].filter((name) => name > (request.after ?? '')).sort()
  const users = names.slice(0, request.size + 1).map((name) => configCache.users.get(name)!)
  return new Page(request, users, (user) => user.username)
}
