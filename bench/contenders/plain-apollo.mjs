// Apollo, TypeGraphQL, MikroORM and dataloader in their usual arrangement: a keyset page, and one batched read of its
// last runs. It checks no token. Decorators are called as functions, because this file is not compiled.
import 'reflect-metadata'
import { ApolloServer } from '@apollo/server'
import { ApolloServerPluginCacheControlDisabled } from '@apollo/server/plugin/disabled'
import fastifyApollo from '@as-integrations/fastify'
import { EntitySchema, MikroORM } from '@mikro-orm/postgresql'
import DataLoader from 'dataloader'
import Fastify from 'fastify'
import { Arg, buildSchema, Ctx, Field, FieldResolver, ID, Int, ObjectType, Query, Resolver, Root } from 'type-graphql'
import { offer } from '../harness/probe.mjs'

class Run {}
class ScheduledActivity {}
class PageInfo {}
class ScheduledActivityConnection {}

const nullable = true
const instant = { type: 'datetime', nullable }
const id = { type: 'uuid', primary: true }
const text = { type: 'text' }

const entities = [
  new EntitySchema({
    class: Run,
    properties: {
      id,
      activityId: { type: 'uuid', index: true },
      status: text,
      scheduledAt: instant,
      finishedAt: instant,
    },
  }),
  new EntitySchema({
    class: ScheduledActivity,
    properties: {
      id,
      key: text,
      name: text,
      nodePath: text,
      enabled: { type: 'boolean' },
      cronSchedule: text,
      timeZone: text,
      target: { type: 'json' },
      nextRunAt: instant,
      lastRunId: { type: 'uuid', nullable },
    },
  }),
]
const orm = await MikroORM.init({ clientUrl: process.env.STORE_URL, entities })
await orm.schema.createSchema()

function objectType(type, fields) {
  for (const [name, fieldType] of Object.entries(fields)) Field(() => fieldType, { nullable })(type.prototype, name)
  ObjectType()(type)
}
objectType(Run, { id: ID, status: String, scheduledAt: Date, finishedAt: Date })
objectType(ScheduledActivity, {
  id: ID,
  key: String,
  name: String,
  nodePath: String,
  enabled: Boolean,
  cronSchedule: String,
  timeZone: String,
  nextRunAt: Date,
})
objectType(PageInfo, { hasNextPage: Boolean, endCursor: String })
objectType(ScheduledActivityConnection, { nodes: [ScheduledActivity], pageInfo: PageInfo })

class ActivityResolver {
  async scheduledActivities(first, after, { em }) {
    const where = after ? { id: { $lt: after } } : {}
    const found = await em.find(ScheduledActivity, where, { orderBy: { id: 'desc' }, limit: first + 1 })
    const nodes = found.slice(0, first)
    return { nodes, pageInfo: { hasNextPage: found.length > first, endCursor: nodes.at(-1)?.id } }
  }

  lastRun(activity, { runs }) {
    return activity.lastRunId ? runs.load(activity.lastRunId) : null
  }
}

function decorate(method, decorator, parameters) {
  // What the compiler's emitDecoratorMetadata would leave.
  Reflect.defineMetadata('design:paramtypes', [], ActivityResolver.prototype, method)
  parameters.forEach((parameter, index) => parameter(ActivityResolver.prototype, method, index))
  decorator(ActivityResolver.prototype, method)
}
decorate(
  'scheduledActivities',
  Query(() => ScheduledActivityConnection),
  [Arg('first', () => Int), Arg('after', () => String, { nullable }), Ctx()],
)
decorate(
  'lastRun',
  FieldResolver(() => Run, { nullable }),
  [Root(), Ctx()],
)
Resolver(() => ScheduledActivity)(ActivityResolver)

function context() {
  const em = orm.em.fork()
  const runs = new DataLoader(async (ids) => {
    const found = new Map((await em.find(Run, ids)).map((run) => [run.id, run]))
    return ids.map((runId) => found.get(runId))
  })
  return { em, runs }
}

const apollo = new ApolloServer({
  schema: await buildSchema({ resolvers: [ActivityResolver] }),
  plugins: [ApolloServerPluginCacheControlDisabled()],
})
await apollo.start()
const http = Fastify().register(fastifyApollo(apollo), { context })

const uuid = (number) => `lpad(to_hex(${number}), 32, '0')::uuid`
const load = ({ activities, runs }) =>
  orm.em.execute(`
    insert into run (id, activity_id, status, scheduled_at, finished_at)
    select ${uuid('j')}, ${uuid(`j % ${activities}`)}, 'SUCCEEDED', now(), now() from generate_series(0, ${runs - 1}) j;
    insert into scheduled_activity
      (id, key, name, node_path, enabled, cron_schedule, time_zone, target, next_run_at, last_run_id)
    select ${uuid('i')}, 'key-' || i, 'Nightly ' || left(md5(i::text), 10), '/projects/p1/environments/e1', true,
      '0 0 1 1 *', 'UTC', '{"url": "http://127.0.0.1:9/hook"}', now(), ${uuid(`${runs - activities} + i`)}
    from generate_series(0, ${activities - 1}) i`)

offer({ load: async (sizes) => void (await load(sizes)) }, { url: await http.listen({ host: '127.0.0.1', port: 0 }) })
