import { newActivity, runNow } from './makers.mjs'

/** Timed from the request that causes an event until a subscriber on an open socket has it. */
const subscription = (query, fields, check, as) => ({
  query,
  as,
  async prepare(world) {
    const activity = await newActivity(world, fields, as)
    return { ...activity, after: await world.server.ask('{ eventCursor }') }
  },
  async perform(world, variables) {
    const token = world.tokens[as]
    const sockets = (world.sockets ??= {})
    const socket = (sockets[token] ??= await world.server.connect(token))
    const [event] = await Promise.all([socket.first(query, variables), runNow(world, variables)])
    return event
  },
  check,
})

const RUN_EVENTS = `subscription ($id: ID!, $after: String) {
  runEvents(after: $after, filter: {scheduledActivityId: $id}) { type run { id status } }
}`
const ACTIVITY_EVENTS = `subscription ($after: String) {
  activityEvents(after: $after) { type activity { id lastRun { status } } }
}`
const NOTIFICATIONS = 'subscription ($after: String) { notificationReceived(after: $after) { title run { id } } }'

export const SUBSCRIPTIONS = [
  subscription(RUN_EVENTS, {}, ({ type }) => type === 'FIRED'),
  subscription(RUN_EVENTS, {}, ({ type }) => type === 'FIRED', 'member'),
  subscription(ACTIVITY_EVENTS, {}, ({ type }) => type === 'RAN'),
  subscription(NOTIFICATIONS, { target: { notify: { title: 'Hello' } } }, ({ title }) => title === 'Hello'),
]
