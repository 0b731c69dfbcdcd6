import { MEMBER } from '../seed.mjs'
import { ago, DAY, HOUR, newApproval, newConfirmation, newEvent } from './makers.mjs'

const ACTIVITY =
  'id key name nodePath enabled scheduleDescription nextRunAt lastRun { id status scheduledAt finishedAt }'
const RUN = 'id status cause scheduledAt startedAt finishedAt attempt activity { id name }'

const isFull = ({ nodes }) => nodes.length === 50
const hasSome = ({ nodes }) => nodes.length > 0
const isEmpty = ({ nodes }) => nodes.length === 0
const isListed = (list) => list.length > 0
const isCounted = ({ totalCount }) => totalCount > 0

/** `given` is the variables, or a function that makes them. */
const rowsOf = (query) => (label, given, check, more) => ({
  label,
  query,
  prepare: typeof given === 'function' ? given : () => given,
  check,
  ...more,
})

const activities = rowsOf(`query ($filter: ScheduledActivityFilter, $orderBy: ScheduledActivityOrder, $after: String) {
  scheduledActivities(filter: $filter, orderBy: $orderBy, after: $after) { nodes { ${ACTIVITY} } }
}`)
const activityCount = rowsOf(`query ($filter: ScheduledActivityFilter) {
  scheduledActivities(filter: $filter, first: 0) { totalCount }
}`)
const runs = rowsOf(`query ($filter: RunFilter) { runs(filter: $filter) { nodes { ${RUN} } } }`)
const runCount = rowsOf('query ($filter: RunFilter) { runs(filter: $filter, first: 0) { totalCount } }')
const statistics = rowsOf(`query ($from: DateTime!, $to: DateTime!, $filter: RunFilter) {
  runStatistics(from: $from, to: $to, bucket: "1h", filter: $filter) { total failed lateness { p99 } }
}`)
const explain = rowsOf('query ($id: ID!, $at: DateTime!) { explain(id: $id, at: $at) { verdict message run { id } } }')
const audit = rowsOf(
  'query ($activityId: ID) { auditLog(activityId: $activityId) { nodes { id at operation changes } } }',
)
const upcoming = rowsOf(`query ($until: DateTime!) {
  upcomingOccurrences(until: $until) { activity { id name } occurrence { at local } }
}`)

const member = { as: 'member' }
const inLargeGroup = { as: 'member of a large group' }
const grows = { grows: true }
const ofBusy = ({ busyId }) => ({ filter: { scheduledActivityId: busyId } })
const lastDay = () => ({ from: ago(DAY), to: ago(0) })
const hasRuns = (buckets) => buckets.some(({ total }) => total > 0)
const ORDERS = ['NEWEST', 'NAME', 'NEXT_RUN']

export const QUERIES = [
  ...ORDERS.flatMap((orderBy) => [
    activities(`by ${orderBy}`, { orderBy }, isFull),
    activities(
      `by ${orderBy}, a later page`,
      async (world) => ({ orderBy, after: await world.middleCursor(orderBy) }),
      hasSome,
    ),
    activities(`by ${orderBy}`, { orderBy }, isFull, { ...member, strict: true }),
  ]),
  activities('by NEWEST', {}, isFull, inLargeGroup),
  activities('one key', ({ middleKey }) => ({ filter: { key: middleKey } }), hasSome),
  activities('one node', { filter: { nodePath: '/projects/p7/environments/e1' } }, hasSome),
  activities('under a node', { filter: { underNodePath: '/projects/p7' } }, isFull),
  activities('under an empty node', { filter: { underNodePath: '/projects/none' } }, isEmpty),
  activities('one action', { filter: { action: 'action7' } }, hasSome),
  activities('an unused workflow', { filter: { workflowCode: 'none' } }, isEmpty),
  activities('one type', { filter: { activityType: 'NOTIFY' } }, isFull),
  activities('an unused type', { filter: { activityType: 'CHANGE' } }, isEmpty),
  activities('an unused schedule kind', { filter: { scheduleKind: 'RRULE' } }, isEmpty),
  activities('disabled', { filter: { enabled: false } }, isFull),
  activities('disabled, by NEXT_RUN', { filter: { enabled: false }, orderBy: 'NEXT_RUN' }, isFull),
  activities('one creator', { filter: { createdBy: MEMBER.username } }, isFull),
  activities('one group', { filter: { ownedBy: MEMBER.group } }, isFull),
  activities('search for a common word', { filter: { search: 'nightly' } }, isFull),
  activities('search for the names that sort last', { filter: { search: 'weekly' }, orderBy: 'NAME' }, isFull, grows),
  activities('one-offs, by NEXT_RUN', { filter: { scheduleKind: 'ONCE' }, orderBy: 'NEXT_RUN' }, isFull, grows),
  activities('search for one name', { filter: { search: 'c81e728' } }, hasSome),
  activities('search for what could be part of an id', { filter: { search: 'c81e728d9d' } }, hasSome, grows),
  activities('search in vain', { filter: { search: 'zebra' } }, isEmpty),
  activities('search in vain for two letters', { filter: { search: 'zq' } }, isEmpty, grows),
  activities('search', { filter: { search: 'nightly' } }, hasSome, member),
  activityCount('totalCount', {}, ({ totalCount }, { activities }) => totalCount > 0.99 * activities, grows),
  activityCount('totalCount of enabled', { filter: { enabled: true } }, isCounted, grows),
  activityCount('totalCount of disabled', { filter: { enabled: false } }, isCounted, grows),
  activityCount('totalCount under a node', { filter: { underNodePath: '/projects/p7' } }, isCounted, grows),
  activityCount('totalCount', {}, isCounted, member),
  {
    label: 'with its runs and what is to come',
    query: `query ($id: ID!) { scheduledActivity(id: $id) { ${ACTIVITY} definition upcoming { at } runs { nodes { ${RUN} } } } }`,
    prepare: ({ busyId }) => ({ id: busyId }),
    check: ({ runs, upcoming }) => isFull(runs) && upcoming.length === 5,
  },
  upcoming(
    '',
    () => ({ until: ago(-7 * DAY) }),
    (list) => list.length === 50,
  ),
  upcoming(
    '',
    () => ({ until: ago(-7 * DAY) }),
    (list) => list.length === 50,
    member,
  ),

  runs('', {}, isFull),
  runs('', {}, isFull, { ...member, strict: true }),
  runs('', {}, isFull, inLargeGroup),
  runs('of a long history', ofBusy, isFull),
  runs(
    'failed, of a long history',
    ({ busyId }) => ({ filter: { scheduledActivityId: busyId, statuses: ['FAILED'] } }),
    ({ nodes }) => nodes.length < 2,
  ),
  runs("of another's long history", ofBusy, isEmpty, member),
  runs('failed', { filter: { statuses: ['FAILED', 'TIMED_OUT'] } }, isFull),
  runs('failed', { filter: { statuses: ['FAILED', 'TIMED_OUT'] } }, hasSome, member),
  runs('retrying', { filter: { statuses: ['RETRYING'] } }, isEmpty),
  runs('manual', { filter: { cause: 'MANUAL' } }, hasSome),
  runs('catch-ups', { filter: { cause: 'CATCH_UP' } }, isEmpty),
  runs('under a node', { filter: { underNodePath: '/projects/p7' } }, isFull, grows),
  runs(
    'of an hour, two weeks ago',
    () => ({ filter: { scheduledFrom: ago(14 * DAY + HOUR), scheduledTo: ago(14 * DAY) } }),
    isFull,
  ),
  runs('up to two weeks ago', () => ({ filter: { scheduledTo: ago(14 * DAY) } }), isFull),
  runCount('totalCount', {}, ({ totalCount }, { activities }) => totalCount > 5 * activities, grows),
  runCount('totalCount of failed', { filter: { statuses: ['FAILED'] } }, isCounted, grows),
  runCount('totalCount of retrying', { filter: { statuses: ['RETRYING'] } }, ({ totalCount }) => totalCount === 0),
  runCount('totalCount of a long history', ofBusy, isCounted, grows),
  runCount('totalCount', {}, isCounted, member),
  statistics('of a day', lastDay, hasRuns, grows),
  statistics('of a day', lastDay, hasRuns, member),
  {
    query: `query ($id: ID!) { run(id: $id) { ${RUN} input output attempts { number } log { text } children { totalCount } } }`,
    prepare: ({ middle }) => ({ id: middle.lastRun.id }),
    check: ({ id }, { middle }) => id === middle.lastRun.id,
  },
  explain(
    'a run in a long history',
    async ({ server, busyId }) => {
      const { nodes } = await server.ask(
        `{ runs(first: 500, filter: {scheduledActivityId: "${busyId}"}) { nodes { scheduledAt } } }`,
      )
      return { id: busyId, at: nodes.at(-1).scheduledAt }
    },
    ({ run }) => run !== null,
  ),
  explain(
    'a time when nothing was due',
    ({ middle }) => ({ id: middle.id, at: ago(40 * DAY) }),
    ({ verdict }) => verdict === 'NOT_DUE',
  ),

  audit('', {}, isFull),
  audit('', {}, isFull, member),
  audit('of one activity', ({ middle }) => ({ activityId: middle.id }), hasSome),
  { query: '{ alerts { nodes { id kind activity { id } } } }', check: isFull },
  { query: '{ alerts { nodes { id kind activity { id } } } }', as: 'member', check: hasSome },
  { query: '{ notifications { nodes { id title createdAt } } }', check: isFull },
  {
    query: 'query ($input: PublishEventInput!) { matchEvent(input: $input) { id } }',
    prepare: newEvent,
    check: (list) => list.length === 1,
  },
  {
    query: 'query ($id: ID!) { triggerEvent(id: $id) { id status runs { id } } }',
    async prepare(world) {
      const publish = 'mutation ($input: PublishEventInput!) { publishEvent(input: $input) { triggerEvent { id } } }'
      return (await world.server.ask(publish, await newEvent(world))).triggerEvent
    },
    check: (event) => event !== null,
  },
  {
    query: 'query ($id: ID!) { confirmation(id: $id) { status activity { id } agent { id } } }',
    ...member,
    prepare: newConfirmation,
    check: ({ status }) => status === 'PENDING',
  },
  {
    query: '{ approvals { nodes { id title } } }',
    ...member,
    prepare: newApproval,
    check: ({ nodes }) => nodes.length > 0,
  },
  { query: '{ confirmations { id activity { id } } }', ...member, check: isListed },
  { query: '{ me { user { username } } }', check: ({ user }) => user.username === 'admin' },
  {
    label: 'with quotas',
    query: '{ me { user { quotas { used } } } }',
    ...grows,
    check: ({ user }) => user.quotas[0].used > 0,
  },
  {
    label: 'with quotas',
    query: '{ me { user { quotas { used } } } }',
    ...member,
    check: ({ user }) => user.quotas[0].used > 0,
  },
  { query: '{ users { nodes { username role groups walletBalance tokens { id } agents { id } } } }', check: isFull },
  { query: '{ projectNodes { path name state } }', check: (list) => list.length > 400 },
  { query: '{ actions { code kind } }', check: isListed },
  { query: '{ calendars { code definition } }', check: isListed },
  { query: '{ calendarDays(code: "holidays", year: 2030) { date } }', check: isListed },
  { query: '{ defaultQuotas { kind limit } }', check: isListed },
  { query: '{ endpoints { code url } }', check: isListed },
  { query: '{ workflows { code version } }', check: isListed },
  { query: '{ workflow(code: "nap") { steps { id } } }', check: ({ steps }) => isListed(steps) },
  {
    query: '{ previewSchedule(input: {schedule: {cron: "0 9 * * MON"}}) { description occurrences { at local } } }',
    check: ({ occurrences }) => occurrences.length === 5,
  },
  { query: '{ eventCursor }', check: isListed },
  { query: '{ serverTime }', check: (time) => Math.abs(Date.parse(time) - Date.now()) < 60_000 },
]
