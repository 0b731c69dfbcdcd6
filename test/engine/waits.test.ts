// Steps that wait for an event or an approval.
import { describe, expect, it } from 'vitest'
import { retryingOn } from '../support/retrying.js'
import { brief, call, DAY, HOUR, iso, MINUTE, onPostgres, startScheduler } from '../support/scheduler.js'

const STEPS = 'id status children { nodes { id stepId status message output waitsUntil error { type } } }'
const APPROVALS = '{ approvals { nodes { id title requestedAt expiresAt run { id } } } }'
const ANSWER = `mutation ($id: ID!, $approve: Boolean!, $note: String) {
  answerApproval(id: $id, approve: $approve, note: $note) { approval { title } userErrors { code message } } }`

const nap = { id: 'nap', target: { sleep: '1m' } }
const paid = (more = {}) => ({
  id: 'paid',
  target: {
    waitForEvent: { source: 'shop', type: 'paid', match: { order: '{{ input.order }}' }, timeout: 'PT1H', ...more },
  },
})
const ship = { id: 'ship', target: call('ok', '{{ steps.paid.output }}') }
const ask = (more = {}) => ({
  id: 'ask',
  target: { approval: { title: 'Ship {{ input.order }}?', timeout: 'PT1H', ...more } },
})
const onward = { id: 'onward', target: call('ok', '{{ steps.ask.output }}') }

async function startWith(steps, options?) {
  const s = await startScheduler(options)
  await s.must('publishWorkflow', { input: { code: 'order', groups: ['*'], steps } })
  const activityOf = async (more = {}, token?) => {
    const input = {
      schedule: { cron: '0 0 1 1 *' },
      overlapPolicy: 'ALLOW',
      target: { workflow: { code: 'order' } },
      ...more,
    }
    return (await s.must('create', { input }, token)).scheduledActivity.id
  }
  let events = 0
  return {
    ...s,
    activityOf,
    async begin(order, activityId?) {
      const { id } = await s.runNow(activityId ?? (await activityOf()), { input: { order } })
      await s.idle()
      return id
    },
    async publish(payload, more = {}, token?) {
      const input = {
        projectCode: 'default',
        source: 'shop',
        type: 'paid',
        sourceEventId: `e${events++}`,
        payload,
        ...more,
      }
      const { triggerEvent } = await s.must('publishEvent', { input }, token)
      await s.idle()
      return triggerEvent.id
    },
    async read(id) {
      const { status, children } = await s.run(id, STEPS)
      return { status, ...Object.fromEntries(children.nodes.map((child) => [child.stepId, child])) }
    },
    async member(username, groups: string[] = []) {
      await s.must('saveUser', { input: { username, groups } })
      return (await s.must('createToken', { input: { username } })).secret
    },
    approvals: async (token?) => (await s.gql(APPROVALS, {}, token)).approvals.nodes,
    answer: async (variables, token?) => (await s.gql(ANSWER, variables, token)).answerApproval,
    statusOf: async (id) =>
      (await s.gql('query ($id: ID!) { triggerEvent(id: $id) { status } }', { id })).triggerEvent.status,
  }
}

describe('waitForEvent', () => {
  it('holds no slot, and goes on once, with the payload of the event that matches', async () => {
    const s = await startWith([paid(), ship])
    const [run, other] = [await s.begin(7), await s.begin(8)]
    expect((await s.read(run)).paid).toMatchObject({
      status: 'RUNNING',
      waitsUntil: iso(s.clock.now() + HOUR),
      message: 'It waits for an event of type "paid" from "shop" whose payload matches.',
    })
    expect(await s.app.db.query('select from active_run where server_id is not null')).toEqual([])
    await s.must('saveNode', { input: { path: '/projects/other' } })
    const strangers = [{ type: 'refunded' }, { source: 'bank' }, { projectCode: 'other' }]
    for (const more of strangers) expect(await s.statusOf(await s.publish({ order: 7 }, more))).toBe('IGNORED')
    expect((await s.read(run)).status).toBe('RUNNING')

    expect(await s.statusOf(await s.publish({ order: 7, total: 12 }))).toBe('ACCEPTED')
    await s.publish({ order: 7, total: 99 })
    expect(s.calls.map(({ input }) => input)).toEqual([{ order: 7, total: 12 }])
    expect([(await s.read(run)).status, (await s.read(other)).status]).toEqual(['SUCCEEDED', 'RUNNING'])
    await s.cancel(other)
    expect(await s.app.db.query('select from event_wait union all select from wait_check')).toEqual([])
  })

  it.each([0, 20])(
    'takes the first event since its run began, behind %i others, and none from before',
    async (others) => {
      const s = await startWith([nap, paid(), ship])
      await s.publish({ order: 7, when: 'before' })
      const run = await s.begin(7)
      for (let n = 0; n < others; n++) await s.publish({ order: 100 + n })
      await s.publish({ order: 7, when: 'first' })
      await s.publish({ order: 7, when: 'second' })
      await s.advance(MINUTE)
      expect((await s.read(run)).ship.output).toEqual({ order: 7, when: 'first' })
    },
  )

  it('counts from the event that fired its run, and while that run waits for its turn', async () => {
    const s = await startWith([paid({ type: null })])
    const id = await s.activityOf({ schedule: { onEvent: { source: 'shop', type: 'placed' } }, overlapPolicy: 'QUEUE' })
    for (const order of [1, 2]) await s.publish({ order }, { type: 'placed' })
    await s.publish({ order: 2, paid: true })
    expect(brief(await s.runs(id))).toEqual(['RUNNING', 'QUEUED/OVERLAP'])
    await s.publish({ order: 1, paid: true })
    const runs = await s.runs(id)
    expect(brief(runs)).toEqual(['SUCCEEDED', 'SUCCEEDED'])
    expect((await s.read(runs[1].id)).paid.output).toEqual({ order: 2, paid: true })
  })

  it('counts from the run that a retry resumes', async () => {
    const s = await startWith([nap, paid(), ship])
    await s.publish({ order: 7, when: 'before' })
    const run = await s.begin(7)
    await s.advance(MINUTE)
    await s.advance(2 * HOUR)
    const second = await retryingOn(s).retry(run)
    await s.idle()
    await s.advance(2 * HOUR)
    expect((await s.read(second.id)).paid.status).toBe('TIMED_OUT')
    await s.publish({ order: 7, when: 'late' })
    await s.advance(MINUTE)
    const third = await retryingOn(s).retry(second.id)
    await s.idle()
    expect((await s.read(third.id)).ship.output).toEqual({ order: 7, when: 'late' })
  })

  it('keeps an early event for as long as its workflow runs', async () => {
    const s = await startWith([{ id: 'nap', target: { sleep: '90d' } }, paid(), ship])
    const run = await s.begin(7)
    await s.publish({ order: 7 })
    await s.advance(80 * DAY)
    await s.advance(10 * DAY)
    expect((await s.read(run)).status).toBe('SUCCEEDED')
  })

  it('times out, unless its event came in time and was only not passed on', async () => {
    const s = await startWith([paid(), ship])
    const [lucky, unlucky] = [await s.begin(7), await s.begin(8)]
    // As if the server had died before it looked for the waits of this event.
    await s.app.db.query('delete from event_wait')
    await s.publish({ order: 7 })
    await s.advance(HOUR)
    expect((await s.read(lucky)).status).toBe('SUCCEEDED')
    expect(await s.read(unlucky)).toMatchObject({ status: 'FAILED', paid: { status: 'TIMED_OUT', waitsUntil: null } })
  })

  it.each(['before', 'after'])('hears only what an onEvent activity would, %s it began to wait', async (when) => {
    const s = await startWith([nap, paid(), ship])
    const [ann, bob] = [await s.member('ann'), await s.member('bob')]
    const [anns, admins] = [await s.begin(7, await s.activityOf({}, ann)), await s.begin(7)]
    if (when === 'after') await s.advance(MINUTE)
    await s.publish({ order: 7, from: 'bob' }, {}, bob)
    await s.publish({ order: 7, from: 'admin' })
    await s.publish({ order: 7, from: 'ann' }, {}, ann)
    await s.advance(MINUTE)
    expect([(await s.read(anns)).paid.output.from, (await s.read(admins)).paid.output.from]).toEqual(['ann', 'admin'])
  })
})

describe('an approval', () => {
  it('asks its groups, shows them nothing else, and takes one answer', async () => {
    const s = await startWith([ask({ groups: ['ops'] }), onward], {
      settings: { publicUrl: 'https://jobs.example.com' },
    })
    const [ann, eve] = [await s.member('ann', ['ops']), await s.member('eve', ['sales'])]
    const activityId = await s.activityOf()
    const run = await s.begin(7, activityId)
    const now = s.clock.now()
    const [approval] = await s.approvals(ann)
    const { id } = approval
    expect(approval).toEqual({ id, title: 'Ship 7?', requestedAt: iso(now), expiresAt: iso(now + HOUR), run: null })
    expect((await s.gql('{ notifications { nodes { title url run { id } } } }', {}, ann)).notifications.nodes).toEqual([
      { title: 'Approval needed: Ship 7?', url: 'https://jobs.example.com/approvals', run: null },
    ])
    expect([await s.notifications(), await s.notifications(eve), await s.approvals(eve)]).toEqual([[], [], []])
    expect(await s.approvals()).toMatchObject([{ id, run: { id } }])
    expect(await s.run(id, 'approval { id }')).toEqual({ approval: { id } })
    expect((await s.answer({ id, approve: true }, eve)).userErrors).toMatchObject([{ code: 'NOT_FOUND' }])

    expect((await s.answer({ id, approve: true, note: 'Go' }, ann)).userErrors).toEqual([])
    await s.idle()
    expect(await s.read(run)).toMatchObject({ status: 'SUCCEEDED', onward: { output: { by: 'ann', note: 'Go' } } })
    expect((await s.answer({ id, approve: false })).userErrors).toEqual([
      { code: 'CONFLICT', message: 'It was already approved by ann.' },
    ])
    expect(await s.approvals()).toEqual([])
    const { auditLog } = await s.gql('{ auditLog { nodes { username operation changes } } }')
    expect(auditLog.nodes).toContainEqual({
      username: 'ann',
      operation: 'answerApproval',
      changes: { approvalId: id, approved: true, note: 'Go' },
    })
  })

  it.each([[{}], [{ groups: ['nobody'] }]])('with %j asks the admins, and a denial fails it', async (more) => {
    const s = await startWith([ask(more), onward])
    const run = await s.begin(7)
    expect(await s.notifications()).toMatchObject([{ title: 'Approval needed: Ship 7?' }])
    await s.answer({ id: (await s.approvals())[0].id, approve: false, note: 'Not today' })
    expect(await s.read(run)).toMatchObject({
      status: 'FAILED',
      ask: { status: 'FAILED', error: { type: 'DENIED' }, message: 'It was denied by admin: Not today' },
    })
  })

  it('is not for an agent, and closes when it times out or its run is cancelled', async () => {
    const s = await startWith([ask()])
    const [late, cancelled] = [await s.begin(7), await s.begin(8)]
    const ids = (await s.approvals()).map(({ id }) => id)
    const { agent } = (await s.gql('mutation { createAgent(name: "assistant") { agent { id } } }')).createAgent
    const { secret } = await s.must('createToken', { input: { agentId: agent.id } })
    expect((await s.answer({ id: ids[0], approve: true }, secret)).userErrors).toMatchObject([{ code: 'FORBIDDEN' }])
    await s.cancel(cancelled)
    await s.advance(HOUR)
    expect((await s.read(late)).ask.status).toBe('TIMED_OUT')
    expect(await s.approvals()).toEqual([])
    for (const id of ids)
      expect((await s.answer({ id, approve: true })).userErrors).toMatchObject([{ code: 'CONFLICT' }])
    await s.advance(40 * DAY)
    expect(await s.app.db.query('select from approval')).toEqual([])
  })

  it('counts for overlap while it waits, and explain says for what', async () => {
    const s = await startWith([ask({ title: 'Go?' })])
    const id = await s.activityOf({ schedule: { cron: '* * * * *' }, overlapPolicy: 'SKIP' })
    await s.advance(MINUTE)
    expect((await s.explain(id, s.clock.now())).message).toMatch(
      /is running. In the step "ask": It waits for an answer to "Go\?"/,
    )
    await s.advance(MINUTE)
    expect(brief(await s.runs(id))).toEqual(['RUNNING', 'SKIPPED/OVERLAP'])
  })

  it('that two answer together gives one answer and one CONFLICT, on two servers where there can be', async () => {
    const s = await startWith([ask({ groups: ['ops'] }), onward])
    const other = onPostgres ? await startScheduler({ database: s.database, clock: s.clock }) : s
    const [ann, bob] = [await s.member('ann', ['ops']), await s.member('bob', ['ops'])]
    for (let order = 0; order < 5; order++) {
      const run = await s.begin(order)
      const [{ id }] = await s.approvals(ann)
      const answers = await Promise.all([
        s.gql(ANSWER, { id, approve: true }, ann),
        other.gql(ANSWER, { id, approve: false }, bob),
      ])
      const codes = answers.map(({ answerApproval }) => answerApproval.userErrors[0]?.code ?? 'OK')
      expect([...codes].sort()).toEqual(['CONFLICT', 'OK'])
      expect((await s.read(run)).ask.status).toBe(codes[0] === 'OK' ? 'SUCCEEDED' : 'FAILED')
    }
  })
})

it('retries a workflow without waiting or asking again for what it has had, and decides its conditions anew', async () => {
  const check = {
    id: 'check',
    target: call('hold'),
    continueOnFailure: true,
    execution: { retryPolicy: { maximumAttempts: 1 }, startToCloseTimeout: '1m', cancellationType: 'TRY_CANCEL' },
  }
  const announce = {
    id: 'announce',
    if: 'steps.check.status == "SUCCEEDED"',
    target: call('ok', '{{ steps.paid.output }}'),
  }
  const s = await startWith([paid(), ask(), check, announce, { ...ask({ title: 'Close?' }), id: 'close' }])
  const answerNext = async (approve) => {
    await s.answer({ id: (await s.approvals())[0].id, approve })
    await s.settle()
  }
  const id = await s.begin(7)
  await s.publish({ order: 7 })
  await answerNext(true)
  await s.settle(MINUTE)
  await answerNext(false)
  expect(await s.read(id)).toMatchObject({
    status: 'FAILED',
    check: { status: 'TIMED_OUT' },
    announce: { status: 'SKIPPED' },
  })

  const { run } = (await s.gql('mutation ($id: ID!) { retryRun(id: $id) { run { id } } }', { id })).retryRun
  await s.settle()
  await s.release(1)
  expect(await s.approvals()).toMatchObject([{ title: 'Close?' }])
  await answerNext(true)
  expect(await s.read(run.id)).toMatchObject({ status: 'SUCCEEDED', announce: { output: { order: 7 } } })
})

it('reads both back, and refuses a bad one by the id of its step', async () => {
  const steps = [
    { ...paid(), needs: [] },
    { ...ask({ groups: ['ops'] }), needs: ['paid'] },
  ]
  const s = await startWith(steps)
  expect((await s.gql('{ workflow(code: "order") { definition } }')).workflow.definition.steps).toEqual(steps)
  const publish = (step) => s.tries.publishWorkflow({ input: { code: 'bad', steps: [nap, step] } })
  for (const [step, message] of [
    [paid({ timeout: '0s' }), /^In the step "paid": A wait needs a timeout/],
    [paid({ type: '{{ input.type }}' }), /^In the step "paid": Only `match`/],
    [paid({ match: '{{ steps.later.output }}' }), /^In the step "paid": The template path/],
    [ask({ title: ' ' }), /^In the step "ask": The title is blank/],
  ])
    expect((await publish(step)).userErrors[0].message).toMatch(message)
  await expect(publish(paid({ timeout: undefined }))).rejects.toThrow(/In the step "paid": .*"timeout"/)
  await expect(publish(ask({ timeout: 'soon' }))).rejects.toThrow(/In the step "ask": /)
  const literal =
    'mutation { publishWorkflow(input: { code: "bad", steps: [{ id: "ask", target: { approval: { title: "Go?" } } }] }) { __typename } }'
  await expect(s.gql(literal)).rejects.toThrow(/In the step "ask": .*timeout/)
})
