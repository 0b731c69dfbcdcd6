import { afterAll, beforeAll, expect, it } from 'vitest'
import { CREATE, create, mutate, runNow, YEARLY_NOTE } from '../server/operations.js'
import { startTestServer, type TestServer } from '../support/server.js'

let server: TestServer
beforeAll(async () => void (server = await startTestServer()))
afterAll(() => server.close())

const newest = async () =>
  (await server.gql('{ notifications(first: 1) { nodes { title message } } }')).notifications.nodes[0]

it.each(['title', 'message', 'url'])('takes a %s of 4,096 characters, and no more', async (field) => {
  const target = (length) => ({ notify: { title: 'Hello', [field]: 'https://example.com/'.padEnd(length, 'x') } })
  await create(server, { target: target(4096) })
  const { createScheduledActivity } = await server.gql(CREATE, { input: { ...YEARLY_NOTE, target: target(4097) } })
  expect(createScheduledActivity.userErrors).toEqual([
    { field: ['input', 'target', 'notify', field], message: expect.stringMatching(/limit is 4096/) },
  ])
})

it('cuts a title and a message that their templates make too long', async () => {
  const id = await create(server, { target: { notify: { title: '{{ input }}', message: 'See {{ input }}' } } })
  await mutate(server, `runNow(id: "${id}", input: "${'x'.repeat(5000)}")`)
  await server.idle()
  expect(await newest()).toEqual({ title: `${'x'.repeat(4095)}…`, message: `See ${'x'.repeat(4091)}…` })
})

it('saves back and sends a longer message that an earlier version stored', async () => {
  const message = 'x'.repeat(10_000)
  const id = await create(server, { target: { notify: { title: 'Old', message: 'MESSAGE' } } })
  await server.app.db.query(
    `update revision set definition = replace(definition::text, 'MESSAGE', $2)::json, bytes = 11000 where activity_id = $1`,
    [id, message],
  )
  await mutate(
    server,
    `updateScheduledActivity(id: "${id}", input: { target: { notify: { title: "New", message: "${message}" } } })`,
  )
  await runNow(server, id)
  expect(await newest()).toEqual({ title: 'New', message })
})

it('cuts a page of such messages short, and reads on behind it', async () => {
  const id = await create(server, { overlapPolicy: 'ALLOW' })
  for (let count = 0; count < 20; count++) await runNow(server, id)
  const rows = await server.app.db.query(`update notification set message = repeat('x', 250000) returning id`)
  const PAGE =
    'query ($after: String) { notifications(after: $after) { nodes { id } pageInfo { hasNextPage endCursor } } }'
  const { notifications: first } = await server.gql(PAGE)
  const { notifications: rest } = await server.gql(PAGE, { after: first.pageInfo.endCursor })
  expect([first.nodes.length, first.pageInfo.hasNextPage, rest.pageInfo.hasNextPage]).toEqual([16, true, false])
  expect(new Set([...first.nodes, ...rest.nodes])).toEqual(new Set(rows))
})
