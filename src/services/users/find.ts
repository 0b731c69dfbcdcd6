import type { Credentials } from '../../access/credentials.js'
import type { User } from '../../db/entities/credentials.js'
import { notFound } from '../../model/refusal.js'
import { quoted, storable } from '../../model/text.js'

/** For admins' calls alone: the refusal tells who exists. */
export async function findUser(credentials: Credentials, username: string, field: string[]): Promise<User> {
  const user = storable(username) === username && (await credentials.findUser(username.trim()))
  if (!user) throw notFound(field, `user ${quoted(username)}. Create it with saveUser`)
  return user
}
