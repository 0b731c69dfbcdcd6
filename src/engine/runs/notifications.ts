import type { ConfigCache } from '../../db/config-cache.js'
import { newId } from '../../db/ids.js'
import type { Message } from '../../model/outcome.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'

const directories = new WeakMap<ConfigCache, { version: number; members: Map<string, string[]> }>()

function membersOf(configCache: ConfigCache, group: string): string[] {
  let directory = directories.get(configCache)
  if (directory?.version !== configCache.version)
    directories.set(configCache, (directory = { version: configCache.version, members: new Map() }))
  let members = directory.members.get(group)
  if (!members) {
    members = [...configCache.users.values()].filter((user) => user.groups.includes(group)).map((user) => user.username)
    directory.members.set(group, members)
  }
  return members
}

export const usersIn = (
  configCache: ConfigCache,
  { usernames = [], groups = [] }: { usernames?: string[]; groups?: string[] },
) => [...usernames, ...groups.flatMap((group) => membersOf(configCache, group))]

export function addNotification(
  uow: UnitOfWork,
  usernames: Iterable<string>,
  { title, message, url }: Message,
  runId: string | null,
): void {
  const { now, events } = uow
  for (const username of new Set(usernames)) {
    if (uow.configCache.users.get(username)?.disabled !== false) continue
    const id = newId(now)
    // Its place among this transaction's events. The commit adds the log's position.
    const position = uow.append.size + events.push(['notification', id, username])
    uow.added.notifications.push({
      id,
      username,
      position,
      title,
      message: message ?? null,
      url: url ?? null,
      runId,
      createdAt: now,
    })
  }
}
