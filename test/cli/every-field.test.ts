import { readFileSync } from 'node:fs'
import { buildSchema } from 'graphql'
import { expect, it } from 'vitest'
import { parse } from 'yaml'
import { call, startScheduler } from '../support/scheduler.js'
import { note, pathsOf, terminal } from './punctual.js'

const ROOT = buildSchema(readFileSync('schema/schema.graphql', 'utf8')).getType('CreateScheduledActivityInput')

const HEADERS = { 'x-team': 'secret' }

/** No value is its field's default, so that one which is lost on the way shows. */
const activitiesWith = (agentId: string) => [
  note('everything', {
    name: 'Everything: "quoted" #1',
    nodePath: '/projects/shop',
    set: 'shop',
    schedule: { cron: '30 2 * * MON' },
    timeZone: 'Europe/Berlin',
    dstGap: 'SKIP',
    dstRepeat: 'BOTH',
    startAt: '2031-01-01T00:00:00.000Z',
    endAt: '2032-01-01T00:00:00.000Z',
    jitter: 'PT5M',
    calendars: [
      { code: 'freeze', defer: true },
      { code: 'holidays', shift: 'PREVIOUS_DAY' },
    ],
    enabled: false,
    maximumRunCount: 7,
    deleteWhenDone: true,
    missedAfter: 'PT10M',
    missedRunPolicy: 'FIRE_ALL',
    overlapPolicy: 'QUEUE_LATEST',
    pauseAfterFailures: 3,
    succeedWithin: 'PT4H',
    alertTo: ['hook'],
    metadata: { ticket: '007', yes: 'no', list: [1.5, null, true] },
    notify: [
      { on: ['FAILED', 'TIMED_OUT'], endpoint: 'hook' },
      { on: ['SUCCEEDED'], groups: ['ops'], usernames: ['ann'] },
    ],
    ownedBy: 'ops',
    tracingEnabled: true,
    target: call('ok', { at: '{{ run.scheduledAt }}' }),
    execution: {
      cancellationType: 'ABANDON',
      headers: HEADERS,
      localRetryThreshold: 'PT20S',
      scheduleToCloseTimeout: 'PT3H',
      scheduleToStartTimeout: 'PT2H',
      startToCloseTimeout: 'PT1H',
      retryPolicy: {
        backoffCoefficient: 1.5,
        initialInterval: 'PT3S',
        maximumAttempts: 9,
        maximumInterval: 'PT4M',
        nonRetryableErrorTypes: ['Fatal'],
      },
    },
  }),
  note('as-another', { runAs: 'ann', schedule: { runAt: '2031-02-03T04:05:06.000Z' } }),
  note('of-an-agent', { agentId, schedule: { every: 'PT7H' }, startAt: '2031-01-01T00:00:00.000Z' }),
  note('for-a-user', { createdFor: 'admin' }),
  note('literal', { target: { actionCall: { action: 'ok', input: '{{ name }}', literal: true } } }),
  note('a-follower', { schedule: { after: { key: 'literal', on: ['FAILED', 'TIMED_OUT'] } } }),
  note('parallel', { allowParallelExecution: true }),
  note('notify', {
    schedule: { rrule: 'FREQ=WEEKLY;BYDAY=TU' },
    startAt: '2031-01-01T09:00:00.000Z',
    target: { notify: { title: 'Title', message: 'Two\nlines', url: 'https://example.com/page' } },
  }),
  note('to-an-endpoint', {
    schedule: { onEvent: { source: 'shop', type: 'order.paid', match: { total: 5 } } },
    target: { outbound: { endpoint: 'hook', event: 'order.seen' } },
  }),
  note('to-a-url', {
    target: { outbound: { url: 'https://example.com/hook', method: 'PUT', headers: HEADERS, body: { n: 1 } } },
  }),
  note('workflow', { target: { workflow: { code: 'flow', version: 1, input: { n: 1 }, literal: true } } }),
  note('fan-out', { target: { workflow: { code: 'flow', inputsFrom: 'ok' } } }),
  note('change', {
    nodePath: '/projects/shop',
    target: {
      change: {
        action: 'ok',
        gitRemote: 'origin',
        gitRev: 'release',
        newCommitsOnly: true,
        commitFilter: ['src/**'],
        overrides: { replicas: 2 },
      },
    },
  }),
]

/** What the file says where that is not what was given. */
const WRITTEN_AS = {
  'for-a-user': ({ createdFor, ...given }) => given,
  everything: (given) => ({ ...given, execution: { ...given.execution, headers: { 'x-team': null } } }),
  'to-a-url': (given) => ({
    ...given,
    target: { outbound: { ...given.target.outbound, headers: { 'x-team': null } } },
  }),
}

/** A server that has all that the activities refer to. Its clock stands still, so nothing is sent or fetched. */
async function furnished() {
  const s = await startScheduler()
  const gitRemotes = [{ name: 'origin', url: 'https://example.com/shop.git' }]
  await s.must('saveUser', { input: { username: 'ann', role: 'ADMIN', groups: ['ops'] } })
  await s.must('saveNode', { input: { path: '/projects/shop', gitRemotes } })
  await s.must('saveCalendar', { input: { code: 'freeze', dates: ['2031-06-01'] } })
  await s.must('saveCalendar', { input: { code: 'holidays', dates: ['2031-12-25'] } })
  await s.must('saveEndpoint', { input: { code: 'hook', url: 'https://example.com/hook' } })
  await s.must('publishWorkflow', { input: { code: 'flow', steps: [{ id: 'only', target: call('ok') }] } })
  const { createAgent } = await s.gql('mutation { createAgent(name: "assistant") { agent { id } } }')
  return { ...s, ...(await terminal(s)), agentId: createAgent.agent.id }
}

it('has a case for every field of an activity', () => {
  const covered = activitiesWith('an-id').flatMap((activity) => pathsOf(ROOT, activity))
  expect([...new Set(covered)].sort()).toEqual(pathsOf(ROOT).sort())
})

it('takes every field through export and apply, on the same server and to another', async () => {
  const [s, other] = [await furnished(), await furnished()]
  const given = activitiesWith(s.agentId)
  for (const activity of given) await s.create(activity)

  const { stdout: text } = await s.punctual('export')
  const written = Object.fromEntries(parse(text).activities.map((activity) => [activity.key, activity]))
  expect(written).toMatchObject(
    Object.fromEntries(given.map((each) => [each.key, WRITTEN_AS[each.key]?.(each) ?? each])),
  )
  const again = await s.punctual('apply', await s.write('all.yaml', text))
  expect(again.stdout).toMatch(/^0 created, 0 updated, 0 deleted/)

  // Ids and header values do not travel.
  const moved = text.replace(s.agentId, other.agentId)
  const filledIn = moved.replaceAll('x-team: null', 'x-team: secret')
  expect((await other.punctual('apply', await other.write('all.yaml', filledIn))).stdout).toContain(
    `${given.length} created`,
  )
  expect((await other.punctual('export')).stdout).toBe(moved)
  for (const server of [s, other]) {
    const changes = await server.apply(activitiesWith(server.agentId), { dryRun: true })
    expect(changes.map(({ kind }) => kind)).toEqual(given.map(() => 'UNCHANGED'))
  }
})
