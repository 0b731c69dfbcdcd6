// Turns what a transaction has to tell into a notification for each person.
import { raw } from '@mikro-orm/core'
import { User } from '../../db/entities/credentials.js'
import { newId } from '../../db/ids.js'
import type { Message } from '../../model/outcome.js'
import type { Audience, UnitOfWork } from '../unit-of-work/unit-of-work.js'

/** Who the audience are is found out at the commit, for all messages at once. */
export function addNotification(uow: UnitOfWork, to: Audience, message: Message, runId: string | null): void {
  uow.pending.messages.push({ ...message, to, runId })
}

/** A group can gain a new user with no change of version, so its members are not cached. */
async function membersOf({ tx }: UnitOfWork, groups: string[]): Promise<Map<string, User[]>> {
  const members = new Map(groups.map((group) => [group, [] as User[]]))
  if (members.size === 0) return members
  const isInOne = raw('groups::jsonb \\?| array[?]', [[...members.keys()]])
  for (const user of await tx.em.find(User, { [isInOne]: [] }, { orderBy: { username: 'asc' } }))
    for (const group of user.groups) members.get(group)?.push(user)
  return members
}

export async function addressNotifications(uow: UnitOfWork): Promise<void> {
  const { credentials, events, now } = uow
  const messages = uow.pending.messages.splice(0)
  if (messages.length === 0) return
  await credentials.load(
    messages.flatMap(({ to }) => [...(to.usernames ?? []), ...(to.otherwise ? [to.otherwise] : [])]),
  )
  const members = await membersOf(
    uow,
    messages.flatMap(({ to }) => to.groups ?? []),
  )
  const admins = messages.some(({ to }) => to.admins ?? to.orElseAdmins)
    ? await uow.tx.em.find(User, { role: 'ADMIN' })
    : []
  for (const { to, title, message = null, url = null, runId } of messages) {
    const { usernames = [], groups = [], otherwise } = to
    const people = [...usernames.map((name) => credentials.user(name)), ...groups.flatMap((name) => members.get(name))]
    if (to.admins || (to.orElseAdmins && !people.some((user) => user && !user.disabled))) people.push(...admins)
    if (people.length === 0 && otherwise) people.push(credentials.user(otherwise))
    for (const username of new Set(people.flatMap((user) => (user && !user.disabled ? user.username : [])))) {
      const id = newId(now)
      // Its place among this transaction's events. The commit adds the log's position.
      const position = uow.append.size + events.push(['notification', id, username])
      uow.added.notifications.push({ id, username, position, title, message, url, runId, createdAt: now })
    }
  }
}
