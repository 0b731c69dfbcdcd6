import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, it, onTestFinished } from 'vitest'
import { parse } from 'yaml'
import { startTestServer } from '../support/server.js'
import { newRepository } from './repository.js'
import { logOf, schedulingOn } from './scheduling.js'

async function startExample(name) {
  const folder = join(import.meta.dirname, '../../examples', name)
  const server = await startTestServer({ config: join(folder, 'punctual.config.js') })
  onTestFinished(() => server.close())
  const admin = schedulingOn(server)
  const env = { PUNCTUAL_URL: server.url, PUNCTUAL_TOKEN: server.token }
  return {
    folder,
    server,
    setUp: (...args) => execa(process.execPath, [join(folder, 'setup.js'), ...args], { env }),
    runs: async () => admin.runsOf((await admin.query('{ scheduledActivities { nodes { id } } }')).nodes[0]),
    titles: async () => (await admin.query('{ notifications { nodes { title } } }')).nodes.map(({ title }) => title),
  }
}

it('nightly-report adds up the orders at half past two in Berlin', async () => {
  const { folder, server, runs, titles } = await startExample('nightly-report')
  await server.gql(
    'mutation ($input: ApplyScheduledActivitiesInput!) { applyScheduledActivities(input: $input) { __typename } }',
    { input: parse(await readFile(join(folder, 'punctual.yaml'), 'utf8')) },
  )
  const asOf = '2030-01-07T01:30:00.000Z'
  await server.setTime(asOf)
  expect(await runs()).toMatchObject([{ output: { asOf, cents: { north: 5250, south: 990 } } }])
  expect(await titles()).toHaveLength(1)
})

it('deploy-on-commit deploys each commit that changes more than Markdown', async () => {
  const { server, setUp, runs } = await startExample('deploy-on-commit')
  const { folder, commit } = newRepository(server.database.dataDir)
  await setUp(folder)
  for (const file of ['index.html', 'NOTES.md', 'style.css']) {
    commit({ [file]: 'text' })
    await server.advance(60_000)
  }
  expect((await runs()).map((run) => [run.reason ?? logOf(run)[0], run.output])).toEqual([
    ['Deploying: style.css', { files: 4 }],
    ['NO_NEW_COMMITS', null],
    ['Deploying: index.html', { files: 2 }],
  ])
})

it('fan-out-workflow invoices each paying customer', async () => {
  const { server, setUp, runs, titles } = await startExample('fan-out-workflow')
  await setUp()
  await server.setTime('2030-02-01T06:00:00Z')
  await server.advance(2000)
  expect(await runs()).toMatchObject([{ status: 'SUCCEEDED', children: { totalCount: 2 } }])
  expect((await titles()).sort()).toEqual(['Shop A owes 48', 'Shop B owes 132'])
})
