import { isDeepStrictEqual } from 'node:util'
import type { Caller } from '../../access/caller.js'
import { JWT_PREFIX } from '../../access/jwt.js'
import { tables } from '../../db/bulk/tables.js'
import type { User } from '../../db/entities/credentials.js'
import type { Role } from '../../model/enums.js'
import type { Optional } from '../../model/inputs.js'
import { invalid } from '../../model/refusal.js'
import { readList, readName } from '../../model/text.js'
import type { App } from '../app.js'
import { existsAlready, type SaveArgs } from '../create-only.js'
import { mutateInBatch } from '../shared-commit.js'
import { revokeTokens } from '../tokens/issue.js'
import { CREDENTIALS } from './credentials-batch.js'
import { checkAdminRemains } from './lockout.js'
import { newUser } from './new-user.js'

export type SaveUserInput = { username: string } & Optional<{ role: Role; groups: string[]; disabled: boolean }>

function readGroup(text: string, field: string[]): string {
  const group = readName(text.trim(), field)
  if (group === '*') throw invalid(field, '"*" stands for everyone, so it is no group to join. Give the group a name.')
  return group
}

export function saveUser(
  app: App,
  caller: Caller,
  { input, createOnly }: SaveArgs<SaveUserInput>,
): Promise<{ user: User }> {
  const mutation = { operation: 'saveUser', subject: input.username }
  return mutateInBatch(app, caller, mutation, CREDENTIALS, input.username, async (uow, audit) => {
    const username = readName(input.username.trim(), ['input', 'username'])
    const known = await uow.credentials.findUser(username)
    if (createOnly && known) throw existsAlready('user', username, 'username')
    const stored = known ?? newUser(username)
    const given = { ...stored, ...input }
    const role = given.role ?? 'MEMBER'
    const disabled = given.disabled ?? false
    const groups =
      input.groups === undefined
        ? stored.groups
        : [...new Set(readList(input.groups ?? [], ['input', 'groups'], readGroup))]
    if (role === 'ADMIN' && username.startsWith(JWT_PREFIX)) {
      throw invalid(['input', 'role'], 'The user of a JWT is always a member. Make the admin under another name.')
    }

    const demoted = stored.role === 'ADMIN' && role !== 'ADMIN'
    if (disabled || demoted) await checkAdminRemains(uow, { username }, ['input', disabled ? 'disabled' : 'role'])
    if (disabled) await revokeTokens(uow, { username })
    // A worker's or a producer's token would keep for a former admin what only an admin may hand out.
    else if (demoted) await revokeTokens(uow, { username, $not: { workerActions: null, producerProjects: null } })

    audit.changes = { username, role, groups, disabled }
    const user = { ...stored, role, groups, disabled }
    if (!known) uow.credentials.add(tables.user, user)
    else if (!isDeepStrictEqual(user, { ...known })) await uow.credentials.changeUser(known, { role, groups, disabled })
    return { user }
  })
}
