// graphql-ws over an in-memory PubSub, as its manual sets it up. It stores nothing and checks no token.
import { randomUUID } from 'node:crypto'
import { EventEmitter, once } from 'node:events'
import { buildSchema } from 'graphql'
import { PubSub } from 'graphql-subscriptions'
import { useServer } from 'graphql-ws/use/ws'
import { WebSocketServer } from 'ws'
import { offer } from '../harness/probe.mjs'

const schema = buildSchema(`
  type Query { serverTime: String }
  type Mutation { runNow(id: ID!): RunPayload! }
  type Subscription { runEvents(filter: RunEventFilter): RunEvent! }
  type RunPayload { run: Run }
  type Run { id: ID! }
  input RunEventFilter { types: [RunEventType!] }
  enum RunEventType { FIRED }
  type RunEvent { cursor: String!, type: RunEventType!, at: String!, runId: ID!, activityId: ID!, attempt: Int! }
`)
const eventEmitter = new EventEmitter().setMaxListeners(0)
const pubsub = new PubSub({ eventEmitter })
let position = 0

const mutation = {
  async runNow({ id }) {
    const [runId, at] = [randomUUID(), new Date().toISOString()]
    const runEvents = { cursor: String(++position), type: 'FIRED', at, runId, activityId: id, attempt: 0 }
    await pubsub.publish('FIRED', { runEvents })
    return { run: { id: runId } }
  },
}
const subscription = { runEvents: ({ filter }) => pubsub.asyncIterableIterator(filter.types) }

const server = new WebSocketServer({ host: '127.0.0.1', port: 0, path: '/graphql' })
useServer({ schema, roots: { mutation, subscription } }, server)
await once(server, 'listening')

offer(
  { addManualActivity: () => randomUUID(), countSubscribers: () => eventEmitter.listenerCount('FIRED') },
  { url: `http://127.0.0.1:${server.address().port}` },
)
