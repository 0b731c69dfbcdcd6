import fc from 'fast-check'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { matchesFilter, readActivityFilter } from '../../src/services/activities/filter.js'
import { standingOf } from '../../src/db/activity-view.js'
import { readActivities } from '../../src/services/activities/read.js'
import { startTestServer } from '../support/server.js'
import { create, idsOf, member, PAGE, readAll, remove, save, saveNode } from './scenery.js'

let server, ann
const ids = {}
const labelOf = (id) => Object.keys(ids).find((label) => ids[label] === id)

const LIST = `query ($filter: ScheduledActivityFilter, $orderBy: ScheduledActivityOrder, $first: Int, $after: String) {
  scheduledActivities(filter: $filter, orderBy: $orderBy, first: $first, after: $after) { ${PAGE} edges { cursor } eventCursor }
}`
const list = async (variables = {}, token?) => (await server.gql(LIST, variables, token)).scheduledActivities

async function labels(variables, token?) {
  const page = await list(variables, token)
  expect(page.totalCount).toBe(page.nodes.length)
  return idsOf(page).map(labelOf).join(' ')
}

beforeAll(async () => {
  server = await startTestServer({ config: { actions: { build: async () => null } } })
  ann = await member(server, 'ann', ['ops'])
  for (const path of ['web/environments/dev/assets/api', 'web-2', 'w_b']) await saveNode(server, `/projects/${path}`)
  await save(server, 'publishWorkflow', 'PublishWorkflowInput', {
    code: 'flow',
    steps: [{ id: 'a', target: { sleep: '1s' } }],
  })
  const inputs = {
    call: { name: 'beta', key: 'k1', nodePath: '/projects/web', target: { actionCall: { action: 'build' } } },
    flow: { name: 'Alpha', schedule: { every: '30m' }, target: { workflow: { code: 'flow' } }, ownedBy: 'ops' },
    deep: { key: 'ÉCLAIR', nodePath: '/projects/web/environments/dev/assets/api', schedule: { cron: '5 0 * * *' } },
    off: { name: '100% a_b.c\\', nodePath: '/projects/web-2', enabled: false },
    event: { nodePath: '/projects/w_b', schedule: { onEvent: { source: 'git' } } },
    gone: { name: 'beta' },
    twin: { name: 'BETA' },
  }
  for (const [label, input] of Object.entries(inputs)) ids[label] = await create(server, input)
  ids.anns = await create(server, { name: 'Été', key: 'k1', schedule: { every: '1d' } }, ann)
  await remove(server, ids.gone)
})
afterAll(() => server.close())

describe('the filter', () => {
  const ALL = 'anns twin event off deep flow call'
  const cases = [
    [null, ALL],
    [
      { action: '', nodePath: '', underNodePath: ' ', key: null, search: '  ', enabled: null, includeDeleted: false },
      ALL,
    ],
    [{ includeDeleted: true }, 'anns twin gone event off deep flow call'],
    [{ action: 'build' }, 'call'],
    [{ workflowCode: 'flow' }, 'flow'],
    [{ nodePath: '/projects/web' }, 'call'],
    [{ underNodePath: '/projects/web/' }, 'deep call'],
    [{ underNodePath: '/projects/w_b' }, 'event'],
    [{ activityType: 'WORKFLOW' }, 'flow'],
    [{ scheduleKind: 'CRON' }, 'deep'],
    [{ enabled: false }, 'off'],
    [{ enabled: false, includeDeleted: true }, 'gone off'],
    [{ enabled: true, underNodePath: '/projects/web-2' }, ''],
    [{ key: 'k1' }, 'anns call'],
    [{ key: 'k1', createdBy: 'ann' }, 'anns'],
    [{ ownedBy: 'ops' }, 'flow'],
    [{ search: ' eT ' }, 'twin call'],
    [{ search: 'K1' }, 'anns call'],
    [{ search: 'écl' }, 'deep'],
    [{ search: 'ÉTÉ' }, 'anns'],
    ...['%', '_', '.', '\\', '% A_B.'].map((search) => [{ search }, 'off']),
    ...['.*', 'b_ta', '[a-z]', "' or 1=1 --", '(?i)', '***=a', '\\w'].map((search) => [{ search }, '']),
  ]

  it.each(cases)('%j gives "%s"', async (filter, expected) => {
    expect(await labels({ filter })).toBe(expected)
  })

  it('takes the same activities in a subscription as in a list', async () => {
    const admin = { username: 'admin', isAdmin: true, agentId: null, workerActions: null, producerProjects: null }
    const views = await readActivities(server.app, admin, Object.values(ids).reverse())
    const agrees = async (filter) => {
      const read = readActivityFilter(filter)
      const matching = views.filter(({ activity, definition, state }) =>
        matchesFilter(read, definition, { activityId: activity.id, standing: standingOf(state) }),
      )
      expect(matching.map(({ activity }) => activity.id)).toEqual(idsOf(await list({ filter })))
    }
    for (const [filter] of cases) await agrees(filter)
    const search = fc.string({ unit: fc.constantFrom(...'aAbBéÉtß%_.\\[]^$-*+?(){}|1 😀'), maxLength: 3 })
    await fc.assert(fc.asyncProperty(fc.record({ search, includeDeleted: fc.boolean() }), agrees), { seed: 1 })
  })

  it("shows and counts for a member only its own and its groups' activities", async () => {
    expect(await labels({}, ann)).toBe('anns flow')
    expect(await labels({ filter: { createdBy: 'admin' }, orderBy: 'NAME' }, ann)).toBe('flow')
    expect(await labels({ orderBy: 'NEXT_RUN' }, ann)).toBe('flow anns')
    const one = 'query ($id: ID!) { scheduledActivity(id: $id) { name } }'
    expect(await server.gql(one, { id: ids.call }, ann)).toEqual({ scheduledActivity: null })
    expect(await server.gql(one, { id: ids.flow.toUpperCase() }, ann)).toEqual({ scheduledActivity: { name: 'Alpha' } })
  })
})

describe('orders and pages', () => {
  const ORDERS = {
    NEWEST: 'anns twin event off deep flow call',
    NEXT_RUN: 'deep flow call twin anns off event',
    NAME: 'event off flow call twin deep anns',
  }

  it.each(Object.entries(ORDERS))('%s is the same at every page size', async (orderBy, expected) => {
    for (let first = 1; first <= 8; first++) {
      const all = await readAll((after) => list({ orderBy, first, after }))
      expect(all.map(labelOf).join(' ')).toBe(expected)
    }
  })

  it.each(Object.entries(ORDERS))("%s reads on from any edge's cursor", async (orderBy, expected) => {
    for (const [index, { cursor }] of (await list({ orderBy })).edges.entries()) {
      const rest = await list({ orderBy, after: cursor })
      expect(idsOf(rest).map(labelOf)).toEqual(expected.split(' ').slice(index + 1))
      expect(rest.totalCount).toBe(7)
    }
  })

  it.each(Object.entries(ORDERS))(
    '%s neither drops nor repeats a row while others come and go',
    async (orderBy, expected) => {
      const made = []
      const churn = async () => {
        if (made.length < 4) made.push(await create(server, { name: 'beta' }))
        if (made.length === 3) await remove(server, made[0])
      }
      const all = await readAll((after) => list({ orderBy, first: 2, after }), churn)
      for (const id of made) await remove(server, id)
      expect(all.map(labelOf).filter(Boolean).join(' ')).toBe(expected)
      expect(new Set(all).size).toBe(all.length)
    },
  )

  it('counts without rows when asked for none', async () => {
    const pageInfo = { hasNextPage: true, hasPreviousPage: false, endCursor: null }
    expect(await list({ first: 0 })).toMatchObject({ nodes: [], totalCount: 7, pageInfo })
  })

  it('gives an empty page an eventCursor that yields exactly what came later', async () => {
    const filter = { search: 'latecomer' }
    const { eventCursor } = await list({ filter })
    const id = await create(server, { name: 'latecomer' })
    await remove(server, id)
    const live = await server.subscribe(
      'subscription ($after: String) { activityEvents(after: $after) { type activity { id } } }',
      { after: eventCursor },
    )
    expect(await live.take(2)).toEqual(['CREATED', 'DELETED'].map((type) => ({ type, activity: { id } })))
  })
})

describe('bad input', () => {
  const refusalOf = async (variables) => {
    const [{ message, extensions }] = (await server.raw(LIST, variables)).errors
    return { message, ...extensions }
  }
  const cursor = (value) => Buffer.from(JSON.stringify(value)).toString('base64url')

  it.each([
    [{ first: -1 }, ['first'], 'negative'],
    [{ after: 'nonsense' }, ['after'], 'not a cursor'],
    [{ after: '\0' }, ['after'], 'not a cursor'],
    [{ filter: { search: 'a\0' } }, ['filter', 'search'], 'NUL'],
    [{ filter: { key: '\ud800' } }, ['filter', 'key'], 'broken Unicode'],
    [{ filter: { underNodePath: 'web' } }, ['filter', 'underNodePath'], 'not a node path'],
  ])('refuses %j', async (variables, field, cause) => {
    expect(await refusalOf(variables)).toEqual({
      code: 'BAD_USER_INPUT',
      field,
      message: expect.stringContaining(cause),
    })
  })

  it('names the limit of a page', async () => {
    expect(await refusalOf({ first: 1001 })).toMatchObject({
      code: 'TOO_LARGE',
      message: expect.stringContaining('1000'),
    })
  })

  it('refuses the cursor of another order', async () => {
    const { endCursor } = (await list({ orderBy: 'NAME' })).pageInfo
    expect(await refusalOf({ after: endCursor })).toMatchObject({ field: ['after'] })
  })

  it('either reads or refuses a cursor with any key, and never fails in the database', async () => {
    const sortedOn = fc.oneof(fc.jsonValue(), fc.maxSafeInteger(), fc.constantFrom('\0', '\ud800', -7e13, 1e300, 0.5))
    const id = fc.constantFrom(ids.call, 'x', null)
    const order = fc.constantFrom(['NEWEST', 'newest'], ['NAME', 'name'], ['NEXT_RUN', 'nextRun'])
    const answers = new Set()
    await fc.assert(
      fc.asyncProperty(order, fc.tuple(sortedOn, id), async ([orderBy, name], key) => {
        const { errors } = await server.raw(LIST, { orderBy, after: cursor([name, key]) })
        answers.add(errors?.[0].extensions.code ?? 'read')
      }),
      { seed: 1, numRuns: 200 },
    )
    expect(answers).toEqual(new Set(['read', 'BAD_USER_INPUT']))
  })

  it.each(['scheduledActivity', 'run', 'triggerEvent'])('%s refuses a malformed id', async (field) => {
    for (const id of ['42', '', '\0']) {
      const { errors } = await server.raw(`query ($id: ID!) { ${field}(id: $id) { id } }`, { id })
      expect(errors[0].extensions).toEqual({ code: 'BAD_USER_INPUT', field: ['id'] })
    }
  })
})
