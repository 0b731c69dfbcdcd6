import type { ConfigCache } from '../../db/config-cache.js'
import type { User } from '../../db/entities/config.js'
import { notFound } from '../../model/refusal.js'
import { quoted } from '../../model/text.js'

/** For admins' calls alone: the refusal tells who exists. */
export function findUser(configCache: ConfigCache, username: string, field: string[]): User {
  const user = configCache.users.get(username.trim())
  if (!user) throw notFound(field, `user ${quoted(username)}. Create it with saveUser`)
  return user
}
