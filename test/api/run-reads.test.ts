import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest'
import { START, startTestServer } from '../support/server.js'
import { create, idsOf, member, PAGE, readAll, remove, runNow, save, saveNode, tokenFor } from './scenery.js'

const MINUTE = 60_000
const iso = (at) => new Date(at).toISOString()
const NEVER = { cron: '0 0 1 1 *' }
const call = (action, input?) => ({ actionCall: { action, input } })

let server, ann
beforeAll(async () => {
  const actions = {
    echo: { handler: async (input) => input, groups: ['*'] },
    broken: async () => Promise.reject(Object.assign(new Error('no'), { retryable: false })),
    flaky: async (_input, { attempt }) => (attempt < 3 ? Promise.reject(new RangeError(`try ${attempt}`)) : 'done'),
    chatty: async (lines, { log }) => {
      for (let line = 0; line < lines; line++) log(String(line).padEnd(1000, '.'))
    },
  }
  server = await startTestServer({ config: { actions } })
  ann = await member(server, 'ann', ['ops'])
  const steps = ['c', 'a', 'b'].map((id) => ({ id, target: call('echo', id) }))
  await save(server, 'publishWorkflow', 'PublishWorkflowInput', { code: 'flow', steps })
})
afterAll(() => server.close())

const readRun = async (id, selection, token?) =>
  (await server.gql(`query ($id: ID!) { run(id: $id) { ${selection} } }`, { id }, token)).run

async function ranOnce(input, given?) {
  const id = await runNow(server, await create(server, { schedule: NEVER, ...input }), given)
  await server.idle()
  return id
}

describe('lists', () => {
  const RUNS = `query ($filter: RunFilter, $first: Int, $after: String) { runs(filter: $filter, first: $first, after: $after) { ${PAGE} } }`
  const list = async (variables, token?) => (await server.gql(RUNS, variables, token)).runs
  const made = {}
  let timed

  beforeAll(async () => {
    for (const path of ['web/environments/dev', 'web-2']) await saveNode(server, `/projects/${path}`)
    timed = await create(server, {
      schedule: { every: '1m' },
      target: call('echo'),
      ownedBy: 'ops',
      nodePath: '/projects/web/environments/dev',
    })
    made.failed = await ranOnce({ target: call('broken'), nodePath: '/projects/web-2' })
    made.flow = await ranOnce({ target: { workflow: { code: 'flow' } }, nodePath: '/projects/web' })
    for (const minute of [1, 2, 3]) {
      // The first is started 250 ms late, the second 500 ms, the third 750 ms.
      await server.setTime(START + minute * (MINUTE + 250))
      made[`at${minute}`] = idsOf(await list({ first: 1 }))[0]
    }
    await remove(server, timed)
  })

  it.each([
    [{ statuses: [], scheduledActivityId: '', underNodePath: '', cause: null }, 'at3 at2 at1 flow failed'],
    [{ underNodePath: '/projects/web' }, 'at3 at2 at1 flow'],
    [{ statuses: ['FAILED', 'RUNNING'] }, 'failed'],
    [{ statuses: ['SUCCEEDED'], cause: 'MANUAL' }, 'flow'],
    [{ scheduledFrom: iso(START + 2 * MINUTE) }, 'at3 at2'],
    [{ scheduledFrom: iso(START + 1), scheduledTo: iso(START + 2 * MINUTE) }, 'at2 at1'],
    [{ scheduledFrom: '0001-01-01T00:00:00Z', scheduledTo: '9999-01-01T00:00:00Z', cause: 'MANUAL' }, 'flow failed'],
  ])('%j gives "%s", at every page size', async (filter, labels) => {
    const expected = labels.split(' ').map((label) => made[label])
    for (const first of [1, 2, 50]) expect(await readAll((after) => list({ filter, first, after }))).toEqual(expected)
    expect((await list({ filter })).totalCount).toBe(expected.length)
  })

  it('refuses a range that runs backwards, and a malformed activity id', async () => {
    await expect(list({ filter: { scheduledFrom: iso(START), scheduledTo: iso(START - 1) } })).rejects.toThrow(
      /filter.scheduledTo.*Swap/,
    )
    await expect(list({ filter: { scheduledActivityId: 'x' } })).rejects.toThrow(
      /filter.scheduledActivityId.*not an id/,
    )
  })

  it("pages an activity's runs, newest first, also once it is deleted", async () => {
    const query = `query ($id: ID!, $after: String) { scheduledActivity(id: $id) { runs(first: 2, after: $after) { ${PAGE} } } }`
    const expected = [made.at3, made.at2, made.at1]
    expect(
      await readAll(async (after) => (await server.gql(query, { id: timed, after })).scheduledActivity.runs),
    ).toEqual(expected)
    expect(idsOf(await list({ filter: { scheduledActivityId: timed } }))).toEqual(expected)
  })

  it("pages a run's children in order, each alias by its own arguments", async () => {
    const { one, all } = await readRun(
      made.flow,
      `one: children(first: 1) { ${PAGE} } all: children { nodes { id stepId input output parent { id } } totalCount }`,
    )
    expect(all.nodes).toMatchObject(
      ['c', 'a', 'b'].map((stepId) => ({ stepId, input: stepId, output: stepId, parent: { id: made.flow } })),
    )
    expect(one).toMatchObject({ nodes: [{ id: all.nodes[0].id }], totalCount: 3, pageInfo: { hasNextPage: true } })
    const { children } = await readRun(made.flow, `children(after: "${one.pageInfo.endCursor}") { ${PAGE} }`)
    expect(idsOf(children)).toEqual(idsOf(all).slice(1))
  })

  it('shows a member only the runs of the activities that it sees', async () => {
    expect(await list({}, ann)).toMatchObject({
      totalCount: 3,
      nodes: [made.at3, made.at2, made.at1].map((id) => ({ id })),
    })
    expect(await readAll((after) => list({ first: 1, after }, ann))).toEqual([made.at3, made.at2, made.at1])
    expect(await list({ filter: { statuses: ['FAILED'] } }, ann)).toMatchObject({ totalCount: 0, nodes: [] })
    expect(await readRun(made.flow, 'id', ann)).toBeNull()
  })

  describe('statistics', () => {
    const statistics = async (variables, token?) =>
      (
        await server.gql(
          `query ($from: DateTime!, $to: DateTime!, $bucket: Duration!, $filter: RunFilter) {
            runStatistics(from: $from, to: $to, bucket: $bucket, filter: $filter) {
              from to complete total succeeded failed lateness { p50 p99 max }
            }
          }`,
          { from: iso(START), to: iso(START + 7 * MINUTE), bucket: '3m', ...variables },
          token,
        )
      ).runStatistics

    it('counts outcomes and lateness in every bucket, the empty ones too', async () => {
      const bucket = (from, to) => ({ from: iso(START + from * MINUTE), to: iso(START + to * MINUTE), complete: true })
      expect(await statistics({})).toEqual([
        { ...bucket(0, 3), total: 4, succeeded: 3, failed: 1, lateness: { p50: 250, p99: 500, max: 500 } },
        { ...bucket(3, 6), total: 1, succeeded: 1, failed: 0, lateness: { p50: 750, p99: 750, max: 750 } },
        { ...bucket(6, 7), total: 0, succeeded: 0, failed: 0, lateness: null },
      ])
    })

    it('keeps to the filter, the range and what the caller sees', async () => {
      const totals = async (...args) => (await statistics(...args)).map(({ total }) => total)
      expect(await totals({ filter: { cause: 'MANUAL' } })).toEqual([2, 0, 0])
      expect(await totals({ from: iso(START + 1), to: iso(START + 2 * MINUTE + 500) })).toEqual([1])
      expect(await totals({}, ann)).toEqual([2, 1, 0])
    })

    it('refuses too many buckets, and an empty range', async () => {
      await expect(statistics({ bucket: '100ms' })).rejects.toThrow(/4200 buckets, and the limit is 1000/)
      await expect(statistics({ to: iso(START) })).rejects.toThrow(/is not after/)
    })
  })
})

describe('a run', () => {
  it('tells its attempts, while it retries and after', async () => {
    const t0 = server.clock.now()
    const id = await ranOnce({ target: call('flaky') })
    const selection = 'status nextAttemptAt attempts { number startedAt finishedAt error { type message } }'
    const attempt = (number, at, error) => ({ number, startedAt: iso(t0 + at), finishedAt: iso(t0 + at), error })
    const first = attempt(1, 0, { type: 'RangeError', message: 'try 1' })
    expect(await readRun(id, selection)).toEqual({
      status: 'RETRYING',
      nextAttemptAt: iso(t0 + 1000),
      attempts: [first],
    })
    await server.advance(1000)
    await server.advance(2000)
    expect(await readRun(id, selection)).toEqual({
      status: 'SUCCEEDED',
      nextAttemptAt: null,
      attempts: [first, attempt(2, 1000, { type: 'RangeError', message: 'try 2' }), attempt(3, 3000, null)],
    })
  })

  it('keeps the input and the user of its own revision', async () => {
    const id = await ranOnce({ target: call('echo', 'old'), runAs: 'ann' })
    const { activity } = await readRun(id, 'activity { id }')
    await server.gql(
      'mutation ($id: ID!, $input: UpdateScheduledActivityInput!) { updateScheduledActivity(id: $id, input: $input) { __typename } }',
      { id: activity.id, input: { target: call('echo', 'new'), runAs: null } },
    )
    expect(await readRun(id, 'input runAs activityRevision activity { revision runAs }')).toEqual({
      input: 'old',
      runAs: 'ann',
      activityRevision: 1,
      activity: { revision: 2, runAs: null },
    })
  })

  it('gives a short log whole, and of a long one the last MiB', async () => {
    const numbersOf = async (lines) =>
      (await readRun(await ranOnce({ target: call('chatty', lines) }), 'log { text }')).log.map(({ text }) =>
        parseInt(text),
      )
    expect(await numbersOf(0)).toEqual([])
    expect(await numbersOf(3)).toEqual([0, 1, 2])
    const kept = await numbersOf(1500)
    expect(kept.length).toBeGreaterThan(1000)
    expect(kept.length).toBeLessThanOrEqual(1048)
    expect(kept).toEqual(kept.map((_, index) => 1500 - kept.length + index))
  })

  it('gives the last lines of its log', async () => {
    const id = await ranOnce({ target: call('chatty', 5) })
    const { two, all } = await readRun(id, 'two: log(last: 2) { text } all: log(last: 9) { text }')
    expect(two.map(({ text }) => parseInt(text))).toEqual([3, 4])
    expect(all).toHaveLength(5)
    await expect(readRun(id, 'log(last: 0) { text }')).rejects.toThrow('Give 1 or more')
  })

  it('has a traceId only when it is traced', async () => {
    expect((await readRun(await ranOnce({ tracingEnabled: true }), 'traceId')).traceId).toMatch(/^[\da-f]{32}$/)
    expect((await readRun(await ranOnce({}), 'traceId')).traceId).toBeNull()
  })
})

it('shows a worker the run that it holds with its activity, and no other run by any path', async () => {
  await save(server, 'registerAction', 'RegisterActionInput', { code: 'remote' })
  const worker = await tokenFor(server, { workerActions: ['remote'] })
  const activityId = await create(server, {
    schedule: NEVER,
    key: 'far',
    target: call('remote', 7),
    overlapPolicy: 'ALLOW',
  })
  const [held, waiting] = [await runNow(server, activityId), await runNow(server, activityId)]
  await server.idle()
  const RUN = 'run { id input runAs activity { key lastRun { id } runs { nodes { id } totalCount } } }'
  const { claimRuns } = await server.gql(
    `mutation { claimRuns(actions: ["remote"]) { claimed { lease ${RUN} } } }`,
    {},
    worker,
  )
  const [{ lease, run }] = claimRuns.claimed
  const activity = { key: 'far', lastRun: null, runs: { nodes: [{ id: held }], totalCount: 1 } }
  expect(run).toEqual({ id: held, input: 7, runAs: 'admin', activity })
  expect([await readRun(held, 'id', worker), await readRun(waiting, 'id', worker)]).toEqual([{ id: held }, null])

  const { finishRun } = await server.gql(
    `mutation ($lease: String!) { finishRun(lease: $lease, result: { succeeded: {} }) { ${RUN} } }`,
    { lease },
    worker,
  )
  expect(finishRun.run.activity).toEqual({ ...activity, runs: { nodes: [], totalCount: 0 } })
  expect(await readRun(held, 'id', worker)).toBeNull()
})

describe('a trigger event', () => {
  const publish = async (source, token?, projectCode = 'default') => {
    const input = { projectCode, source, sourceEventId: '1', payload: { n: 1 } }
    const { triggerEvent } = await save(
      server,
      'publishEvent',
      'PublishEventInput',
      input,
      'triggerEvent { id }',
      token,
    )
    await server.idle()
    return triggerEvent.id
  }
  const read = async (id, token?) =>
    (
      await server.gql(
        'query ($id: ID!) { triggerEvent(id: $id) { status runs { activity { id } triggerEvent { id } } } }',
        { id },
        token,
      )
    ).triggerEvent

  it('is IGNORED with no match, and QUEUED while all its runs wait', async () => {
    expect(await read(await publish('nobody'))).toEqual({ status: 'IGNORED', runs: [] })
    await saveNode(server, '/projects/held', { state: 'PAUSED' })
    await create(server, { schedule: { onEvent: { source: 'held' } }, nodePath: '/projects/held' })
    expect(await read(await publish('held', undefined, 'held'))).toMatchObject({ status: 'QUEUED', runs: [{}] })
  })

  it('is seen by its publisher, and with the runs that a caller sees', async () => {
    const schedule = { onEvent: { source: 'git' } }
    await save(server, 'saveUser', 'SaveUserInput', { username: 'ann', groups: ['git'] }, '')
    await save(
      server,
      'saveProjectNode',
      'SaveProjectNodeInput',
      { path: '/projects/default', groups: ['*', 'git'] },
      '',
    )
    const [admins, anns] = [await create(server, { schedule }), await create(server, { schedule }, ann)]
    const producer = await tokenFor(server, { producerProjects: ['default'] })
    const id = await publish('git', producer)
    const runOf = (activityId) => ({ activity: { id: activityId }, triggerEvent: { id } })
    expect(await read(id)).toEqual({ status: 'ACCEPTED', runs: [runOf(admins), runOf(anns)] })
    expect(await read(id, ann)).toEqual({ status: 'ACCEPTED', runs: [runOf(anns)] })
    const again = { projectCode: 'default', source: 'git', sourceEventId: '1' }
    const selection = 'triggerEvent { id status runs { id } }'
    const { triggerEvent } = await save(server, 'publishEvent', 'PublishEventInput', again, selection, producer)
    expect(triggerEvent).toEqual({ id, status: 'ACCEPTED', runs: [] })
    expect(await read(id, await member(server, 'bob'))).toBeNull()
    expect(await read(await publish('other', ann), ann)).toEqual({ status: 'IGNORED', runs: [] })
  })
})

it("pages a user's own notifications, newest first", async () => {
  const cat = await member(server, 'cat')
  const runs = []
  for (const title of ['one', 'two', 'three']) {
    runs.unshift({ title, run: { id: await ranOnce({ target: { notify: { title } }, runAs: 'cat', ownedBy: 'ops' }) } })
  }
  const query = `query ($after: String) {
    notifications(first: 2, after: $after) { nodes { title run { id } } pageInfo { hasNextPage endCursor } }
  }`
  const first = (await server.gql(query, {}, cat)).notifications
  const second = (await server.gql(query, { after: first.pageInfo.endCursor }, cat)).notifications
  // The activities are not cat's, so neither are their runs.
  expect([...first.nodes, ...second.nodes]).toEqual(runs.map(({ title }) => ({ title, run: null })))
  expect([first.pageInfo.hasNextPage, second.pageInfo.hasNextPage]).toEqual([true, false])
})

it('merges the upcoming occurrences of the activities that a caller sees', async () => {
  // An interval starts on a whole second.
  const now = Math.ceil(server.clock.now() / 1000) * 1000
  await server.setTime(now)
  const dan = await member(server, 'dan')
  for (const [name, every] of [
    ['often', '2h'],
    ['seldom', '5h'],
    ['later', '2d'],
  ])
    await create(server, { name, schedule: { every } }, dan)
  await create(server, { name: 'off', enabled: false }, dan)
  const upcoming = async (hours, first?) => {
    const { upcomingOccurrences, serverTime } = await server.gql(
      'query ($until: DateTime!, $first: Int) { serverTime upcomingOccurrences(until: $until, first: $first) { activity { name } occurrence { at } } }',
      { until: iso(now + hours * 60 * MINUTE), first },
      dan,
    )
    expect(serverTime).toBe(iso(now))
    return upcomingOccurrences
      .map(({ activity, occurrence }) => `${activity.name}+${(Date.parse(occurrence.at) - now) / 60 / MINUTE}`)
      .join(' ')
  }
  expect(await upcoming(10)).toBe('often+2 often+4 seldom+5 often+6 often+8 often+10 seldom+10')
  expect(await upcoming(100, 3)).toBe('often+2 often+4 seldom+5')
  expect(await upcoming(1)).toBe('')
})

it('reads a page in as many statements for twelve activities as for one', async () => {
  await saveNode(server, '/projects/many')
  const steps = [
    { id: 'logs', target: call('chatty', 1) },
    { id: 'retries', target: call('flaky') },
  ]
  await save(server, 'publishWorkflow', 'PublishWorkflowInput', { code: 'busy', steps })
  const input = {
    schedule: { onEvent: { source: 'many' } },
    target: { workflow: { code: 'busy' } },
    nodePath: '/projects/many',
  }
  for (let made = 0; made < 12; made++) await create(server, input)
  await save(server, 'publishEvent', 'PublishEventInput', { projectCode: 'many', source: 'many', sourceEventId: '1' })
  await server.idle()

  // The engine's other background services may add statements at any moment, but hardly to both of two readings.
  const statementsFor = async (first, selection) =>
    Math.min(await countStatements(first, selection), await countStatements(first, selection))

  async function countStatements(first, selection) {
    const query = vi.spyOn(server.app.db.pool, 'send')
    const { page } = await server.gql(
      `{ page: scheduledActivities(first: ${first}, filter: { nodePath: "/projects/many" }) { eventCursor nodes { ${selection} } } }`,
    )
    const count = query.mock.calls
      .map(([statement]) => statement.text ?? statement)
      .filter((text) => /from "?(activity|active_run|revision|trigger_event|past_attempt|run_log)\b/.test(text))
      // The engine's slow poll may come at any moment.
      .filter((text) => !text.includes('min(alarm_at)')).length
    query.mockRestore()
    expect(page.nodes).toHaveLength(first)
    return count
  }
  expect(
    await statementsFor(12, 'name projectName definition lastRun { status attempts { number } log { text } }'),
  ).toBe(2)
  const deep = `runs(first: 5) { totalCount nodes {
    runAs activity { id } triggerEvent { status runs { id } } children(first: 5) { totalCount nodes { input output parent { id } attempts { number } log { text } } }
  } }`
  const forOne = await statementsFor(1, deep)
  expect(forOne).toBe(17)
  expect(await statementsFor(12, deep)).toBe(forOne)
})
