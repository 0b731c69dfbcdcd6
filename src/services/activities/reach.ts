// Which activities a caller means by a key.
import type { Caller } from '../../access/caller.js'
import { sees, seesSql } from '../../access/visibility.js'
import type { Bind } from '../../db/select.js'
import type { Definition } from '../../model/definition.js'
import { type App, credentialsOf } from '../app.js'

/** Apply reaches what the caller created, what its groups own and, for an admin, what any admin created. */
export const isInReach = async (app: App, caller: Caller, { createdBy, ownedBy }: Definition) =>
  !caller.isAdmin ||
  sees({ ...caller, isAdmin: false }, { createdBy, ownedBy, grantees: [] }) ||
  (await credentialsOf(app).findUser(createdBy))?.role === 'ADMIN'

/** `isInReach` asks this of one activity that the caller sees, and this of the whole table. */
export const reachSql = (caller: Caller, bind: Bind) =>
  `a.deleted_at is null and a.key is not null and ${managedSql(caller, bind)}`

/** The same, whether or not `activity a` is deleted. */
export function managedSql(caller: Caller, bind: Bind): string {
  const own = seesSql({ ...caller, isAdmin: false }, 'a', bind)
  const byAdmins = caller.isAdmin
    ? ' or a.created_by = any(array(select username collate "default" from app_user where role = \'ADMIN\'))'
    : ''
  return `(${own}${byAdmins})`
}
