// The tokens that come from holding the server's machine, not from calling its API.
import { hostname } from 'node:os'
import { resolve } from 'node:path'
import { UNRESTRICTED } from '../../access/token-caller.js'
import { FROM_VARIABLE, hashOf, SERVER_TOKEN_PREFIX } from '../../access/token-secret.js'
import { tables } from '../../db/bulk/tables.js'
import { Token, User } from '../../db/entities/credentials.js'
import { type Runtime, transact, type UnitOfWork } from '../../engine/index.js'
import { invalid } from '../../model/refusal.js'
import { readName } from '../../model/text.js'
import { newUser } from '../users/new-user.js'
import { issueToken, revokeTokens } from './issue.js'

export const ADMIN = 'admin'

const FIRST = `${SERVER_TOKEN_PREFIX} admin`
const LOCAL = `${SERVER_TOKEN_PREFIX} data folder`

export function readTokenName(text: string | null | undefined, field: string[]): string | null {
  if (text?.startsWith(SERVER_TOKEN_PREFIX)) {
    throw invalid(field, `Names that start with "${SERVER_TOKEN_PREFIX}" are the server's own. Choose another.`)
  }
  return text == null ? null : readName(text, field)
}

const isActiveAdmin = (user: User | undefined) => user?.role === 'ADMIN' && !user.disabled

async function restoreAdmin({ credentials }: UnitOfWork): Promise<void> {
  const stored = await credentials.findUser(ADMIN)
  if (!stored) credentials.add(tables.user, { ...newUser(ADMIN), role: 'ADMIN' })
  else if (!isActiveAdmin(stored)) await credentials.changeUser(stored, { role: 'ADMIN', disabled: false })
}

async function replaceFirstToken(uow: UnitOfWork): Promise<string> {
  await restoreAdmin(uow)
  await revokeTokens(uow, { name: FIRST })
  return issueToken(uow, { username: ADMIN, name: FIRST }).secret
}

/** Returns whether the secret is now a token. */
async function adopt(uow: UnitOfWork, secret: string): Promise<boolean> {
  const earlier = await uow.tx.em.findOne(Token, { hash: hashOf(secret) })
  if (earlier?.name === FROM_VARIABLE && !earlier.revoked) return true
  const predecessor = await uow.tx.em.findOne(Token, { name: FROM_VARIABLE, revoked: false })
  // Another value would have left a token in its place. So a person revoked it, and a restart must not undo that.
  if (earlier?.revoked && !predecessor) return false
  await restoreAdmin(uow)
  await revokeTokens(uow, { name: FROM_VARIABLE })
  const fields = { username: ADMIN, name: FROM_VARIABLE }
  if (earlier) await uow.credentials.changeTokens({ id: earlier.id }, { ...UNRESTRICTED, ...fields, revoked: false })
  else issueToken(uow, fields, secret)
  return true
}

/** Called at each start. `newToken` is set only for the one server that made the first token, and must be shown. */
export async function ensureAdmin(runtime: Runtime, adminToken?: string): Promise<{ newToken: string | null }> {
  if (adminToken === undefined) {
    const newToken = await transact(runtime, { changesConfig: true }, async (uow) =>
      (await uow.credentials.findUser(ADMIN)) ? null : replaceFirstToken(uow),
    )
    return { newToken }
  }
  if (!(await transact(runtime, { changesConfig: true }, (uow) => adopt(uow, adminToken)))) {
    runtime.log.warn('PUNCTUAL_ADMIN_TOKEN holds a token that was revoked, so it signs nobody in. Give it a new value.')
  }
  return { newToken: null }
}

/** A new token for the user `admin`, in place of the one that the first start printed. It makes `admin` an admin again. */
export const replaceAdminToken = (runtime: Runtime): Promise<string> =>
  transact(runtime, { changesConfig: true }, replaceFirstToken)

/** One more token for the user `admin`, beside those that it has. */
export const addAdminToken = (runtime: Runtime, name?: string): Promise<string> =>
  transact(runtime, { changesConfig: true }, async (uow) => {
    await restoreAdmin(uow)
    return issueToken(uow, { username: ADMIN, name: readTokenName(name, ['name']) }).secret
  })

/** The token that a server leaves in its data folder, in place of the one that was there. */
export function issueLocalToken(runtime: Runtime, dataDir: string): Promise<string> {
  // An embedded database has one folder, wherever that has been moved.
  const name = runtime.db.kind === 'embedded' ? LOCAL : `${LOCAL} ${hostname()}:${resolve(dataDir)}`
  return transact(runtime, { changesConfig: true }, async (uow) => {
    const admin = await uow.credentials.findUser(ADMIN)
    const holder = isActiveAdmin(admin) ? admin : await uow.tx.em.findOne(User, { role: 'ADMIN', disabled: false })
    await revokeTokens(uow, { name })
    return issueToken(uow, { username: holder?.username ?? ADMIN, name }).secret
  })
}
