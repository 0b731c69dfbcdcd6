import { join } from 'node:path'
import fc from 'fast-check'
import { buildClientSchema, getIntrospectionQuery, getNamedType, isLeafType, isRequiredArgument } from 'graphql'
import { expect, it, onTestFinished } from 'vitest'
import { holderOf } from '../access/people.js'
import { startReceiver } from '../support/receiver.js'
import { call, HOUR, iso, MINUTE, startScheduler } from '../support/scheduler.js'
import { argumentsOf } from './arguments.js'

const SEED = Number(process.env.FUZZ_SEED ?? 1)
const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 25)
const REFUSALS = ['BAD_USER_INPUT', 'NOT_FOUND', 'FORBIDDEN', 'TOO_LARGE', 'CURSOR_EXPIRED']

/** Every field of the type that needs no argument, down to a depth. */
function selectionOf(wrapped, depth) {
  const type = getNamedType(wrapped)
  if (isLeafType(type)) return ''
  const fields = Object.values(type.getFields()).filter(
    (field) => !field.args.some(isRequiredArgument) && (depth > 0 || isLeafType(getNamedType(field.type))),
  )
  return `{ __typename ${fields.map((field) => `${field.name} ${selectionOf(field.type, depth - 1)}`).join(' ')} }`
}

function documentOf(operation, { name, args, type }) {
  const list = (each) => (args.length > 0 ? `(${args.map(each)})` : '')
  const field = `${name}${list(({ name }) => `${name}: $${name}`)} ${selectionOf(type, 1)}`
  return `${operation} ${list(({ name, type }) => `$${name}: ${type}`)} { result: ${field} }`
}

/** What an `id` argument names, by the field that takes it. */
const kindOfId = (owner, name) =>
  [
    [/retryRun id/, 'EndedRun'],
    [/approval/i, 'Approval'],
    [/agentId|deleteAgent/, 'Agent'],
    [/runId|^run id|cancelRun/, 'Run'],
    [/Token/, 'Token'],
    [/confirmation/i, 'Confirmation'],
    [/triggerEvent/, 'TriggerEvent'],
  ].find(([pattern]) => pattern.test(`${owner} ${name}`))?.[1] ?? 'ScheduledActivity'

it('answers any input to any field with data or a refusal', { timeout: ROUNDS * 20_000 }, async () => {
  const server = await startScheduler({ config: { actions: { one: { handler: (input) => input, groups: ['*'] } } } })
  const receiver = await startReceiver()
  onTestFinished(() => receiver.close())
  const admin = holderOf(server)
  const member = await admin.newUser('member', { groups: ['one'] })
  await admin.must('registerAction', { input: { code: 'remote' } })
  await admin.must('saveUser', { input: { username: 'one' } })

  await admin.must('saveCalendar', { input: { code: 'kept', dates: ['2030-01-08'] } })
  await admin.must('saveEndpoint', { input: { code: 'kept', url: receiver.url } })
  const steps = [{ id: 'ask', target: { approval: { title: 'Go?', timeout: '1h' } } }]
  await admin.must('publishWorkflow', { input: { code: 'kept', steps } })

  /** Makes a thing of each kind, since the calls before may have used them up. */
  async function freshThings() {
    const open = { state: null, groups: ['*'], maxRunning: null, maxQueued: null }
    await admin.must('saveProjectNode', { input: { path: '/projects/default', ...open } })
    const agent = await admin.newAgent()
    const remote = await admin.create({ schedule: { cron: '*/10 * * * *' }, target: call('remote') })
    const runs = [await server.runNow(remote)]
    const claimed = (await admin.must('claimRuns', { actions: ['remote'] })).claimed
    const own = await agent.create({ target: call('one') })
    const shared = await admin.create({ schedule: { cron: '*/10 * * * *' }, target: call('one'), ownedBy: 'one' })
    runs.push(await server.runNow(shared))
    const asked = await agent.must('runNow', { id: own })
    const cancelled = await server.cancel((await server.runNow(await admin.create({ target: call('remote') }))).id)
    await server.runNow(await admin.create({ target: { workflow: { code: 'kept' } } }))
    await server.settle()
    const input = { projectCode: 'default', source: 'one', sourceEventId: remote }
    const page = (await admin.gql('{ runs { eventCursor pageInfo { endCursor } } }')).runs
    return {
      agent,
      ScheduledActivity: [remote, own, shared],
      Run: runs.map(({ id }) => id),
      EndedRun: [cancelled.id, ...runs.map(({ id }) => id)],
      Approval: (await admin.gql('{ approvals { nodes { id } } }')).approvals.nodes.map(({ id }) => id),
      Agent: [(await admin.must('createAgent', { name: 'spare' })).agent.id],
      Token: [(await admin.withToken({})).tokenId],
      Confirmation: [asked.confirmation.id],
      TriggerEvent: [(await admin.must('publishEvent', { input })).triggerEvent.id],
      lease: claimed.map(({ lease }) => lease),
      after: [page.eventCursor, page.pageInfo.endCursor],
    }
  }

  const usualIn = (things) => (owner, name, type) => {
    const now = server.clock.now() - (server.clock.now() % (10 * MINUTE))
    if (type === 'ID') return things[kindOfId(owner, name)]
    if (type === 'DateTime') return (name === 'from' ? [-HOUR, 0] : [-HOUR, HOUR, 24 * HOUR]).map((by) => iso(now + by))
    if (name === 'code' && ['calendarDays', 'testEndpoint'].includes(owner)) return ['kept', 'kept', 'one']
    if (/path$/i.test(name)) return ['/projects/default', '/projects/one', '/projects/one/environments/two']
    if (owner === 'GitRemoteInput' && name === 'url') return [join(server.database.dataDir, 'no-repository')]
    if (name === 'action' || name === 'inputsFrom') return ['one', 'one', 'fail']
    if (name === 'actions' || name === 'workerActions') return ['remote']
    if (name === 'projectCode' || name === 'producerProjects') return ['default']
    if (name === 'cron' || name === 'crons') return ['*/10 * * * *', '0 9 L * *', '* * * * SUN']
    return {
      lease: things.lease,
      after: things.after,
      url: [receiver.url],
      wait: ['0s'],
      id: ['a', 'b', 'c', 'd'],
      needs: ['a'],
      year: [2030],
      method: ['PUT', 'GET'],
      headers: [{ 'x-one': 'two' }, { 'x-one': null }],
      timeZone: ['UTC', 'Australia/Lord_Howe'],
      rrule: ['FREQ=HOURLY;COUNT=3', 'FREQ=YEARLY;BYWEEKNO=53'],
      dates: ['2030-01-08'],
      ics: ['BEGIN:VCALENDAR\nBEGIN:VEVENT\nDTSTART:20300109\nEND:VEVENT\nEND:VCALENDAR'],
      inputSchema: [{}, { type: 'object' }],
    }[name]
  }

  const schema = buildClientSchema(await admin.gql(getIntrospectionQuery({ oneOf: true })))
  const roots = {
    mutation: schema.getMutationType(),
    query: schema.getQueryType(),
    subscription: schema.getSubscriptionType(),
  }
  const fields = Object.entries(roots).flatMap(([operation, root]) =>
    Object.values(root.getFields()).map((field) => ({ field, operation, document: documentOf(operation, field) })),
  )
  const neverDone = new Set(fields.map(({ field }) => field.name))
  const faults = []

  async function send({ operation, document }, variables, token) {
    if (operation !== 'subscription') return server.raw(document, variables, token)
    const socket = server.connect(token)
    // A subscription that is accepted may have nothing to say, so a later query's answer stands for its own.
    const accepted = async () => socket.request('{ __typename }').then(() => socket.request('{ eventCursor }'))
    return Promise.race([socket.request(document, variables), accepted()]).finally(socket.close)
  }

  for (let round = 0; round < ROUNDS; round++) {
    const things = await freshThings()
    const usual = usualIn(things)
    const { token } = [admin, admin, member, admin, things.agent][round % 5]
    const order = fc.shuffledSubarray(fields, { minLength: fields.length })
    for (const [index, each] of fc.sample(order, { seed: SEED * 1000 + round, numRuns: 1 })[0].entries()) {
      const { name, args } = each.field
      if (args.length === 0 && round % 8 !== 0) continue
      const seed = SEED * 1e6 + round * 100 + index
      const arbitrary = argumentsOf(each.field, usual, [3, 10, 30][round % 3])
      // A large input has more ways to go wrong, and a field that has only ever refused has not been tried in depth.
      const numRuns = (/Schedule|Workflow/.test(name) ? 3 : 1) * (neverDone.has(name) && args.length > 0 ? 3 : 1)
      for (const variables of fc.sample(arbitrary, { seed, numRuns, unbiased: true })) {
        const { data, errors = [] } = await send(each, variables, token)
        if (errors.length === 0 && !data?.result?.userErrors?.length) neverDone.delete(name)
        const wrong = errors.find(({ extensions }) => !REFUSALS.includes(extensions.code))
        if (wrong) faults.push(`${name} ${JSON.stringify(variables).slice(0, 500)}: ${JSON.stringify(wrong)}`)
      }
    }
    // What was stored must also fire without a fault, which startScheduler would find in the log.
    await server.advance(MINUTE)
  }
  expect(faults).toEqual([])
  expect([...neverDone]).toEqual([])
})
