import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { EventMatcher } from '../../src/engine/triggers/match-events.js'
import { holderOf } from '../access/people.js'
import { brief, call, DAY, HOUR, iso, MINUTE, SECOND, startScheduler } from '../support/scheduler.js'
import { START } from '../support/server.js'

const inAnHour = { runAt: iso(START + HOUR) }

describe('literal', () => {
  const input = { text: 'Hi {{ first_name }}, this is {{ run.id }} and {{ "{{" }}' }

  it('hands an action, a workflow and a step their input as it was given', async () => {
    const s = await startScheduler()
    const steps = [
      { id: 'echo', target: call('ok', '{{ input }}') },
      { id: 'own', target: { actionCall: { action: 'ok', input: '{{ steps.nope.output }}', literal: true } } },
    ]
    await s.must('publishWorkflow', { input: { code: 'flow', steps } })
    await s.create({ schedule: inAnHour, target: { actionCall: { action: 'ok', input, literal: true } } })
    await s.create({ schedule: inAnHour, target: { workflow: { code: 'flow', input, literal: true } } })
    await s.advance(HOUR)
    const inputs = s.calls.map((each) => JSON.stringify(each.input)).sort()
    expect(inputs).toEqual(['"{{ steps.nope.output }}"', JSON.stringify(input), JSON.stringify(input)])

    const { userErrors } = await s.tries.create({ input: { schedule: inAnHour, target: call('ok', input) } })
    expect(userErrors[0].message).toContain('first_name')
  })

  it('holds braces to the input schema when saved', async () => {
    const inputSchema = { type: 'object', properties: { n: { type: 'number' } } }
    const s = await startScheduler({ config: { actions: { count: { handler: () => 1, inputSchema } } } })
    const target = { actionCall: { action: 'count', input: { n: '{{ run.id }}' }, literal: true } }
    const { userErrors } = await s.tries.create({ input: { schedule: inAnHour, target } })
    expect(userErrors[0].message).toContain('input.n must be number')
  })
})

describe('deleteWhenDone', () => {
  const once = (target, more = {}) => ({ schedule: inAnHour, target, deleteWhenDone: true, ...more })
  const reasonOf = async (s, id) => (await s.activity(id)).disabledReason
  const NO_RETRY = { execution: { retryPolicy: { maximumAttempts: 1 } } }

  it('deletes what has succeeded, frees its key and keeps its run, and leaves the rest', async () => {
    const s = await startScheduler()
    await s.must('publishWorkflow', { input: { code: 'flow', steps: [{ id: 'only', target: call('ok') }] } })
    const done = await s.create(once(call('ok'), { key: 'trial' }))
    const flow = await s.create(once({ workflow: { code: 'flow' } }))
    const failed = await s.create(once(call('fail', { until: 2 }), NO_RETRY))
    const kept = await s.create(once(call('ok'), { deleteWhenDone: false }))
    const twice = await s.create(once(call('ok'), { schedule: { cron: '0 * * * *' }, maximumRunCount: 2 }))
    await s.advance(HOUR)

    expect(await s.activity(done.id)).toMatchObject({ disabledReason: 'DELETED', deletedAt: iso(START + HOUR) })
    expect(brief(await s.runs(done.id))).toEqual(['SUCCEEDED'])
    expect((await s.explain(done.id, START + HOUR)).verdict).toBe('SUCCEEDED')
    const reasons = await Promise.all([flow, failed, kept, twice].map(({ id }) => reasonOf(s, id)))
    expect(reasons).toEqual(['DELETED', 'EXHAUSTED', 'EXHAUSTED', null])
    await s.create({ key: 'trial', schedule: { cron: '0 0 1 1 *' }, target: call('ok') })

    await s.update(failed.id, { target: call('ok') })
    expect(await reasonOf(s, failed.id)).toBe('EXHAUSTED')
    await s.runNow(failed.id)
    await s.advance(HOUR)
    expect([await reasonOf(s, failed.id), await reasonOf(s, twice.id)]).toEqual(['DELETED', 'DELETED'])
    expect(await s.update(kept.id, { deleteWhenDone: true })).toMatchObject({ deletedAt: iso(START + 2 * HOUR) })
  })

  it('does not fire again when its list is applied again, unless it has other work', async () => {
    const s = await startScheduler()
    const list = [
      once(call('ok'), { key: 'once' }),
      once(call('ok'), { key: 'next', schedule: { after: { key: 'once' } }, maximumRunCount: 1 }),
      once(call('ok'), { key: 'until', schedule: { cron: '0 * * * *' }, endAt: iso(START + HOUR) }),
      once(call('ok'), { key: 'hook', schedule: { every: '1h' }, startAt: iso(START + HOUR), maximumRunCount: 1 }),
    ]
    const ids = (await s.apply(list)).map(({ id }) => id)
    await s.advance(HOUR)
    expect(await Promise.all(ids.map((id) => reasonOf(s, id)))).toEqual(Array(4).fill('DELETED'))
    const fired = s.calls.length
    // Past retention, which each apply holds back.
    for (const name of ['A', 'B', 'C', 'D']) {
      const renamed = list.map((each) => ({ ...each, name }))
      expect(await s.apply(renamed)).toMatchObject(ids.map((id) => ({ id, kind: 'UNCHANGED' })))
      await s.advance(20 * DAY)
    }
    expect(s.calls).toHaveLength(fired)

    await s.advance(40 * DAY)
    const { userErrors } = await s.tries.apply({ input: { activities: [list[0]] } })
    expect(userErrors).toMatchObject([{ code: 'CONFLICT', field: ['input', 'activities', '0', 'schedule', 'runAt'] }])
    const now = { key: 'once', schedule: { runAt: iso(s.clock.now()) } }
    for (const input of [1, 2]) {
      expect(await s.apply([once(call('ok', input), now)])).toMatchObject([{ kind: 'CREATED' }])
      await s.idle()
    }
    expect(s.calls).toHaveLength(fired + 2)
  })

  it('keeps an activity that was rescheduled while its run was under way', async () => {
    const s = await startScheduler()
    const { id } = await s.create(once(call('hold')))
    await s.settle(HOUR)
    await s.update(id, { schedule: { runAt: iso(START + 2 * HOUR) } })
    await s.release(0)
    expect(await s.activity(id)).toMatchObject({ enabled: true, deletedAt: null })

    // This one fires behind the run that is under way.
    await s.settle(HOUR)
    await s.update(id, { schedule: { runAt: iso(START + 2 * HOUR + MINUTE) } })
    await s.settle(MINUTE)
    await s.release(1)
    expect(await reasonOf(s, id)).toBe('EXHAUSTED')
    await s.release(2)
    expect(await reasonOf(s, id)).toBe('DELETED')
    expect(brief(await s.runs(id))).toEqual(['SUCCEEDED', 'SUCCEEDED', 'SUCCEEDED'])
  })

  it('deletes an event activity at its end, but not before the events that came in time have had their turn', async () => {
    const s = await startScheduler()
    const { id } = await s.create(
      once(call('ok'), { schedule: { onEvent: { source: 'shop' } }, endAt: iso(START + HOUR) }),
    )
    await s.must('publishEvent', {
      input: { projectCode: 'default', source: 'shop', sourceEventId: '1', type: 'paid' },
    })
    await s.idle()
    // The matcher of a busy server has yet to reach this one.
    const busy = vi.spyOn(EventMatcher.prototype, 'step').mockResolvedValue(null)
    onTestFinished(() => busy.mockRestore())
    await s.must('publishEvent', {
      input: { projectCode: 'default', source: 'other', sourceEventId: '1', type: 'paid' },
    })
    await s.advance(HOUR + 1)
    expect(await reasonOf(s, id)).toBe('EXHAUSTED')
    busy.mockRestore()
    await s.idle()
    await s.advance(SECOND)
    expect(await reasonOf(s, id)).toBe('DELETED')
    expect(brief(await s.runs(id))).toEqual(['SUCCEEDED'])
  })
})

describe('createdFor', () => {
  const open = { config: { actions: { noop: { handler: () => 'done', groups: ['*'] } } } }

  it("makes it the user's own, under that user's rights and quotas, and audits the admin", async () => {
    const s = await startScheduler(open)
    const admin = holderOf(s)
    const ann = await admin.newUser('ann')
    const id = await admin.create({ createdFor: 'ann', key: 'mine' })
    expect(await ann.activity(id, 'createdBy definition')).toMatchObject({ createdBy: 'ann' })
    expect((await ann.quotas()).DAILY_BYTES[0]).toBeGreaterThan(512)
    const { auditLog } = await admin.gql('{ auditLog(first: 1) { nodes { username changes } } }')
    expect(auditLog.nodes).toMatchObject([{ username: 'admin', changes: { createdFor: 'ann' } }])

    expect((await admin.cannotCreate({ createdFor: 'ann', key: 'mine' })).code).toBe('CONFLICT')
    for (const input of [{ target: call('ok') }, { runAs: 'admin' }, { ownedBy: 'ops' }])
      expect(await admin.cannotCreate({ createdFor: 'ann', ...input })).toEqual(await ann.cannotCreate(input))
    await admin.must('setQuota', { input: { username: 'ann', kind: 'DAILY_BYTES', limit: 100 } })
    expect((await admin.cannotCreate({ createdFor: 'ann' })).code).toBe('QUOTA_EXCEEDED')
  })

  it("holds a member's address rule", async () => {
    const s = await startScheduler(open)
    const admin = holderOf(s)
    await admin.newUser('ann')
    const target = { outbound: { url: `${s.url}/healthz`, method: 'GET' } }
    expect((await admin.cannotCreate({ createdFor: 'ann', target })).message).toMatch(/private|loopback/)
  })

  it('is refused for a member, and for a user that is unknown or disabled', async () => {
    const admin = holderOf(await startScheduler(open))
    const ann = await admin.newUser('ann')
    await admin.must('saveUser', { input: { username: 'bob', disabled: true } })
    const field = ['input', 'createdFor']
    expect(await ann.cannotCreate({ createdFor: 'jwt:cat' })).toMatchObject({ code: 'FORBIDDEN', field })
    expect(await admin.cannotCreate({ createdFor: 'nobody' })).toMatchObject({ code: 'NOT_FOUND', field })
    expect(await admin.cannotCreate({ createdFor: 'bob' })).toMatchObject({ code: 'FORBIDDEN', field })
  })

  it('creates a JWT user who has never signed in, once, and only with an activity', async () => {
    const s = await startScheduler(open)
    const admin = holderOf(s)
    await admin.cannotCreate({ createdFor: 'jwt:refused', target: call('ok') })
    await Promise.all([1, 2, 3].map(() => admin.create({ createdFor: 'jwt:cat', schedule: inAnHour })))
    const users = await s.app.db.query("select username from app_user where username like 'jwt:%'")
    expect(users).toEqual([{ username: 'jwt:cat' }])
    await s.advance(HOUR)
    expect(await s.runs(undefined, 'status runAs')).toEqual(Array(3).fill({ status: 'SUCCEEDED', runAs: 'jwt:cat' }))
  })

  it("lets apply find each user's key again", async () => {
    const s = await startScheduler(open)
    await holderOf(s).newUser('ann')
    const list = (name) =>
      ['ann', 'jwt:cat', null].map((createdFor) => ({
        key: 'k',
        name,
        createdFor,
        schedule: inAnHour,
        target: call('noop'),
      }))
    const kinds = async (name) =>
      (await s.apply(list(name), { pruneNodePath: '/projects/default' })).map(({ kind }) => kind)
    expect(await kinds('A')).toEqual(['CREATED', 'CREATED', 'CREATED'])
    expect(await kinds('A')).toEqual(['UNCHANGED', 'UNCHANGED', 'UNCHANGED'])
    expect(await kinds('B')).toEqual(['UPDATED', 'UPDATED', 'UPDATED'])
  })
})
