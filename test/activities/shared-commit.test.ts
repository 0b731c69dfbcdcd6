import { describe, expect, it } from 'vitest'
import { createActivity } from '../../src/services/activities/create.js'
import { mutateShared } from '../../src/services/shared-commit.js'
import { Authenticator } from '../../src/services/tokens/authenticate.js'
import { createToken } from '../../src/services/tokens/create.js'
import { saveUser } from '../../src/services/users/save.js'
import { onPostgres, startScheduler } from '../support/scheduler.js'
import { ADMIN_TOKEN } from '../support/server.js'

async function sharing() {
  const { app } = await startScheduler()
  const caller = await new Authenticator(app, app.settings).authenticate(`Bearer ${ADMIN_TOKEN}`)
  return (work) => mutateShared(app, caller, { operation: 'createScheduledActivity' }, work)
}

describe('mutations that share commits', () => {
  it('go in two even groups when they come together', async () => {
    const share = await sharing()
    const units = await Promise.all(Array.from({ length: 32 }, () => share((uow) => uow)))
    expect([...new Set(units)].map((uow) => units.filter((each) => each === uow).length)).toEqual([16, 16])
  })

  it.runIf(onPostgres)('do not wait for a group that is held up', async () => {
    const share = await sharing()
    let release
    const held = share(() => new Promise((resolve) => (release = resolve)))
    const others = Array.from({ length: 31 }, (_, n) => share(() => n))
    expect(await others.at(-1)).toBe(30)
    release('at last')
    expect(await held).toBe('at last')
    expect(await Promise.all(others)).toHaveLength(31)
  })
})

describe('in one commit', () => {
  const DAILY = { schedule: { cron: '0 9 * * *' }, target: { notify: { title: 'Hello' } } }
  const codesOf = (results) => results.map(({ reason }) => reason?.code ?? 'done').sort()
  const times = (count, value) => Array(count).fill(value)

  /** Services that are called in one turn share a commit, up to eight of them. */
  async function start() {
    const s = await startScheduler()
    const signIn = (token) => new Authenticator(s.app, s.app.settings).authenticate(`Bearer ${token}`)
    const callerOf = async (input) => signIn((await s.must('createToken', { input })).secret)
    await s.must('saveUser', { input: { username: 'mia' } })
    return { ...s, signIn, callerOf, admin: await signIn(ADMIN_TOKEN), mia: await callerOf({ username: 'mia' }) }
  }

  it.each([
    ['ACTIVE', 3, 3],
    ['RECURRING', 3, 3],
    ['DAILY_FIRES', 5, 5],
    ['DAILY_NOTIFY_FIRES', 5, 5],
  ])("creates count toward each other's %s quota", async (kind, limit, admitted) => {
    const { app, gql, admin, mia } = await start()
    await gql(
      `mutation { setQuota(input: { username: "mia", kind: ${kind}, limit: ${limit} }) { userErrors { code } } }`,
    )
    const creates = [
      ...times(6, [mia, DAILY]),
      [admin, { ...DAILY, runAs: 'mia' }],
      [admin, { ...DAILY, createdFor: 'mia' }],
    ]
    const results = await Promise.allSettled(creates.map(([caller, input]) => createActivity(app, caller, { input })))
    expect(codesOf(results)).toEqual([...times(8 - admitted, 'QUOTA_EXCEEDED'), ...times(admitted, 'done')])
  })

  it("a member's creates are written together, and a key of its agent's is taken", async () => {
    const { app, gql, must, callerOf, mia } = await start()
    const { secret } = await must('createToken', { input: { username: 'mia' } })
    const { createAgent } = await gql('mutation { createAgent(name: "a") { agent { id } } }', {}, secret)
    const agent = await callerOf({ agentId: createAgent.agent.id })
    const create = (caller, key) => createActivity(app, caller, { input: { ...DAILY, key } })
    await create(agent, 'earlier')
    const results = await Promise.allSettled([
      create(agent, 'now'),
      ...['now', 'earlier', 'a', 'b'].map((key) => create(mia, key)),
    ])
    expect(results.map(({ reason }) => reason?.code)).toEqual([undefined, 'CONFLICT', 'CONFLICT', undefined, undefined])
    expect(await app.db.query("select distinct xmin::text from activity where key in ('a', 'b', 'now')")).toHaveLength(
      1,
    )
  })

  it('changes of credentials see each other', async () => {
    const { app, admin, signIn } = await start()
    const save = (input) => saveUser(app, admin, { input })
    const issue = (username, idempotencyKey?) => createToken(app, admin, { input: { username }, idempotencyKey })
    const results = await Promise.allSettled([
      save({ username: 'new', groups: ['a'] }),
      save({ username: 'new', role: 'ADMIN' }),
      issue('new', 'once'),
      issue('new', 'once'),
      issue('mia'),
      save({ username: 'mia', disabled: true }),
      issue('mia'),
    ])
    expect(results.map(({ reason }) => reason?.code)).toEqual([...times(6, undefined), 'INVALID'])
    const callers = await Promise.all(results.slice(2, 5).map(({ value }) => signIn(value.secret)))
    expect(callers).toMatchObject([null, { isAdmin: true, groups: ['a'] }, null])
  })
})
