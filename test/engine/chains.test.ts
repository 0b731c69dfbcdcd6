// Activities that follow one another.
import { describe, expect, it } from 'vitest'
import { brief, call, HOUR, iso, MINUTE, startScheduler } from '../support/scheduler.js'

const NEVER = { cron: '0 0 1 1 *' }
const NOTE = { notify: { title: 'Followed' } }
const ONCE = { execution: { retryPolicy: { maximumAttempts: 1 } } }
const source = (key, more = {}) => ({ key, schedule: NEVER, target: call('ok', { rows: 3 }), ...more })
const follower = (key, of, more = {}, on?) => ({
  key,
  schedule: { after: { key: of, on } },
  target: call('ok'),
  ...more,
})

async function start() {
  const s = await startScheduler()
  return {
    ...s,
    async fire(id, input?) {
      const run = await s.runNow(id, { input })
      await s.settle()
      return run.id
    },
    async member(username, groups: string[] = []) {
      await s.must('saveUser', { input: { username, groups } })
      return (await s.must('createToken', { input: { username } })).secret
    },
    refusal: async (name, variables, token?) => (await s.tries[name](variables, token)).userErrors[0],
  }
}

describe('after', () => {
  it('fires once for each run that ends in one of its statuses, with its output, down a chain', async () => {
    const s = await start()
    const [c, b, a, onFailure] = await s.apply([
      follower('c', 'b', { target: call('ok', { of: '{{ event.id }}', rows: '{{ event.payload.rows }}' }) }),
      follower('b', 'a'),
      source('a', { schedule: { every: '1h' } }),
      follower('on-failure', 'a', {}, ['FAILED']),
    ])
    await s.advance(HOUR)
    await s.fire(a.id, { rows: 4 })
    const runs = await s.runs(b.id)
    expect(runs).toMatchObject([3, 4].map((rows) => ({ cause: 'AFTER', status: 'SUCCEEDED', input: { rows } })))
    expect((await s.runs(c.id)).map(({ output }) => output)).toEqual(
      runs.map(({ id, output }) => ({ of: id, ...output })),
    )
    expect(await s.runs(onFailure.id)).toEqual([])
    expect(
      await s.activity(b.id, 'scheduleKind overlapPolicy scheduleDescription follows { key } followers { key }'),
    ).toEqual({
      scheduleKind: 'AFTER',
      overlapPolicy: 'QUEUE',
      scheduleDescription: 'After each run of "a" that ends as succeeded',
      follows: { key: 'a' },
      followers: [{ key: 'c' }],
    })
  })

  it('follows a run that was under way when it was created, and firings that were skipped, but no steps', async () => {
    const s = await start()
    await s.must('publishWorkflow', {
      input: { code: 'two', steps: ['x', 'y'].map((id) => ({ id, target: call('ok') })) },
    })
    const [a, flow] = await s.apply([
      source('a', { schedule: { every: '1h' }, target: call('hold'), execution: { startToCloseTimeout: '9h' } }),
      source('flow', { target: { workflow: { code: 'two' } } }),
    ])
    await s.settle(HOUR)
    const b = await s.create(follower('b', 'a', {}, ['SUCCEEDED', 'SKIPPED']))
    await s.release(0, 'done')
    await s.settle(HOUR)
    await s.settle(HOUR)
    expect(await s.runs(b.id, 'input triggerEvent { type }')).toEqual([
      { input: 'done', triggerEvent: { type: 'run.succeeded' } },
      { input: null, triggerEvent: { type: 'run.skipped' } },
    ])
    const afterFlow = await s.create(follower('after-flow', 'flow'))
    await s.fire(flow.id)
    expect(await s.runs(afterFlow.id)).toHaveLength(1)
    expect(brief(await s.runs(a.id))).toEqual(['SUCCEEDED', 'RUNNING', 'SKIPPED/OVERLAP'])
  })

  it('is not fired by a published event that looks the same, and fires no onEvent activity', async () => {
    const s = await start()
    const [a, b] = await s.apply([source('a'), follower('b', 'a')])
    const event = { source: `activity:${a.id}`, type: 'run.succeeded' }
    const listener = await s.create({ schedule: { onEvent: event }, target: NOTE })
    await s.must('publishEvent', { input: { projectCode: 'default', sourceEventId: '1', ...event } })
    await s.fire(a.id)
    expect([(await s.runs(b.id)).length, (await s.runs(listener.id)).length]).toEqual([1, 1])
  })

  it('costs a source nothing more once its last follower has gone', async () => {
    const s = await start()
    const [a, b] = await s.apply([source('a'), follower('b', 'a')])
    await s.update(b.id, { schedule: NEVER })
    await s.fire(a.id)
    expect(
      await s.app.db.query('select from activity_state where is_followed union all select from trigger_event'),
    ).toEqual([])
  })

  it('fires for a source that deletes itself, and takes up another of that key when it is saved again', async () => {
    const s = await start()
    const once = () => source('a', { schedule: { runAt: iso(s.clock.now() + MINUTE) }, deleteWhenDone: true })
    const [, b] = await s.apply([once(), follower('b', 'a')])
    await s.advance(MINUTE)
    await s.advance(HOUR)
    expect((await s.explain(b.id, s.clock.now())).message).toMatch(/"a", which was deleted/)
    expect(await s.apply([follower('b', 'a')])).toMatchObject([{ kind: 'UNCHANGED' }])
    expect(await s.apply([follower('b', 'a'), once()])).toMatchObject([{ fields: ['schedule'] }, { kind: 'CREATED' }])
    await s.advance(MINUTE)
    expect(brief(await s.runs(b.id))).toEqual(['SUCCEEDED', 'SUCCEEDED'])
  })
})

describe('saving', () => {
  it('refuses an unknown key, a status that is not final, and a cycle', async () => {
    const s = await start()
    await s.must('saveNode', { input: { path: '/projects/other' } })
    const [a] = await s.apply([source('a'), follower('b', 'a'), follower('c', 'b')])
    const created = (input) => s.refusal('create', { input })
    const field = ['input', 'schedule', 'after', 'key']
    expect(await created(follower('x', 'nope'))).toMatchObject({ code: 'NOT_FOUND', field })
    expect(await created(follower('x', 'a', { nodePath: '/projects/other' }))).toMatchObject({ code: 'NOT_FOUND' })
    expect((await created(follower('x', 'a', {}, []))).message).toMatch(/empty/)
    expect((await created(follower('x', 'a', {}, ['RUNNING']))).message).toMatch(/No run ends as RUNNING/)
    expect((await created(follower('x', 'x'))).message).toMatch(/"x" would follow itself/)
    expect(await s.refusal('update', { id: a.id, input: { schedule: { after: { key: 'c' } } } })).toEqual({
      code: 'INVALID',
      field,
      message:
        'That is a cycle: "a" would follow "c", which, through 1 more, follows "a". Give one of them another schedule.',
    })
    const activities = [follower('p', 'q'), follower('q', 'p')]
    expect((await s.refusal('apply', { input: { activities } })).message).toMatch(/cycle/)
    await s.apply([follower('a', 'c'), source('b')])
  })

  it('lets only one of two edits through that close a cycle together', async () => {
    const s = await start()
    const [a, , c] = await s.apply([source('a'), follower('b', 'a'), source('c'), follower('d', 'c')])
    const point = (id, key) => s.refusal('update', { id, input: { schedule: { after: { key } } } })
    const refusals = await Promise.all([point(a.id, 'd'), point(c.id, 'b')])
    expect(refusals.filter(Boolean)).toMatchObject([{ code: 'INVALID' }])
  })

  it('refuses to delete or prune what another follows, unless that goes too', async () => {
    const s = await start()
    const [a] = await s.apply([source('a'), follower('b', 'a')])
    const conflict = { code: 'CONFLICT', message: expect.stringMatching(/^"a" is followed by "b"/) }
    const pruneNodePath = '/projects/default'
    expect(await s.refusal('delete', { id: a.id })).toMatchObject(conflict)
    expect(await s.refusal('apply', { input: { activities: [follower('b', 'a')], pruneNodePath } })).toMatchObject(
      conflict,
    )
    expect(await s.apply([], { pruneNodePath })).toMatchObject([{ kind: 'DELETED' }, { kind: 'DELETED' }])
  })
})

describe('rights', () => {
  it('to the source are needed when saved, and again at each firing', async () => {
    const s = await start()
    const [ann, bob, eve] = [await s.member('ann', ['ops']), await s.member('bob', ['ops']), await s.member('eve')]
    const a = await s.create(source('a', { ownedBy: 'ops', target: call('ok', 'a secret') }))
    const input = follower('b', 'a', { target: NOTE, ownedBy: 'ops' })
    expect(await s.refusal('create', { input: { ...input, ownedBy: null } }, eve)).toMatchObject({ code: 'NOT_FOUND' })
    expect((await s.refusal('create', { input: { ...input, runAs: 'eve' } })).message).toMatch(
      /eve, who does not see "a"/,
    )
    const { id, definition } = (await s.must('create', { input }, ann)).scheduledActivity
    expect(await s.refusal('update', { id, input: { runAs: 'eve' } })).toMatchObject({ code: 'FORBIDDEN' })
    const widened = { schedule: { after: { key: 'a', on: ['FAILED'] } } }
    expect(await s.refusal('update', { id, input: widened }, bob)).toMatchObject({ code: 'FORBIDDEN' })
    await s.must('update', { id, input: { name: 'Renamed', schedule: definition.schedule } }, bob)

    await s.fire(a.id)
    await s.update(a.id, { ownedBy: null })
    await s.advance(HOUR)
    await s.fire(a.id)
    expect(await s.runs(id, 'status reason input triggerEvent { payload }')).toEqual([
      { status: 'SUCCEEDED', reason: null, input: 'a secret', triggerEvent: { payload: 'a secret' } },
      { status: 'REJECTED', reason: 'FORBIDDEN', input: null, triggerEvent: null },
    ])
    expect((await s.explain(id, s.clock.now())).message).toMatch(
      /was rejected. It runs as ann, who may no longer see "a"/,
    )
  })

  it('of a bound agent need a grant on the source', async () => {
    const s = await start()
    const ann = await s.member('ann')
    const { agent } = (await s.gql('mutation { createAgent(name: "assistant") { agent { id } } }', {}, ann)).createAgent
    const { id } = (await s.must('create', { input: source('a', { target: NOTE }) }, ann)).scheduledActivity
    const input = follower('b', 'a', { target: NOTE, agentId: agent.id })
    expect((await s.refusal('create', { input }, ann)).message).toMatch(/Grant the agent READ/)
    await s.gql(
      'mutation ($id: ID!, $agentId: ID!) { setGrant(activityId: $id, agentId: $agentId, access: READ) { __typename } }',
      { id, agentId: agent.id },
      ann,
    )
    await s.must('create', { input }, ann)
  })
})

it('explains why a follower did not run', async () => {
  const s = await start()
  const a = await s.create(source('a', { target: call('fail'), ...ONCE }))
  const why = async (id) => {
    const { verdict, message } = await s.explain(id, s.clock.now())
    await s.settle(2 * MINUTE)
    return `${verdict}: ${message}`
  }
  const b = await s.create(follower('b', 'a'))
  expect(await why(b.id)).toBe('NOT_DUE: It follows "a", which had not run by then.')
  const failed = await s.fire(a.id)
  const mismatch = new RegExp(`^NOT_DUE: It follows "a", whose run ${failed} ended FAILED at .*only after SUCCEEDED`)
  expect(await why(b.id)).toMatch(mismatch)
  expect(await why(b.id)).toMatch(mismatch)
  const late = await s.create(follower('late', 'a', {}, ['FAILED']))
  expect(await why(late.id)).toMatch(/^NOT_DUE: .*before it got this schedule/)

  await s.update(a.id, { target: call('hold') })
  await s.fire(a.id)
  expect(await why(b.id)).toMatch(/^NOT_YET: .*had not ended by then/)
  await s.setEnabled(b.id, false, { note: 'Not now' })
  await s.release(0)
  expect(await why(b.id)).toMatch(/^DISABLED: .*ended SUCCEEDED .*was disabled by admin .*"Not now"/)
  await s.setEnabled(b.id, true)
  await s.fire(a.id)
  await s.release(1)
  expect(await why(b.id)).toMatch(/^SUCCEEDED: The firing for the run that ended at .* ran and succeeded/)
})
