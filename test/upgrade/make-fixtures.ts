// `npm run fixtures` writes this version's data folder and backup. Those of a released version are never made again.
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { backup } from '../../src/db/backup/backup.js'
import { listTables } from '../../src/db/backup/schema-catalog.js'
import { holderOf } from '../access/people.js'
import { emptyFolder, open, place } from '../db/open.js'
import { freshEmbedded } from '../support/database.js'
import { startReceiver } from '../support/receiver.js'
import { call, DAY, HOUR, iso, operationsOf } from '../support/scheduler.js'
import { START, startTestServer } from '../support/server.js'
import { newRepository } from '../targets/repository.js'
import { config } from './config.js'
import { filesOf, pack, RELEASES } from './fixtures.js'

const RUN = `id status reason message cause scheduledAt occurrenceCount attempt nextAttemptAt input output progress commitSha
  stepId error { type message } attempts { number error { type } } log { at text }`
const QUERY = `{
  scheduledActivities(filter: { includeDeleted: true }) { nodes {
    id key revision definition enabled disabledReason disabledUntil nextRunAt runCount createdBy
    upcoming(count: 3) { at skipReason } grants { access agent { name } }
  } }
  runs { nodes { ${RUN} triggerEvent { id payload status } children(first: 5) { nodes { ${RUN} } } } }
  projectNodes { definition } calendars { definition } endpoints { definition } workflows { version definition }
  actions { code kind inputSchema } notifications { nodes { id title } } confirmations { id status }
  users { nodes { username role groups walletBalance quotas { kind used limit } agents { id name } } }
  auditLog(first: 100) { nodes { id operation username refused changes } } me { webhookSecret }
}`.replace(/\s+/g, ' ')

async function fill(server) {
  const admin = holderOf(server)
  const api = operationsOf(server)
  const receiver = await startReceiver({ body: { thanks: true } })
  onTestFinished(() => receiver.close())
  const { eventCursor } = await server.gql('{ eventCursor }')
  const once = { runAt: iso(START) }

  const member = await admin.newUser('mia', { groups: ['ops'] })
  await admin.must('setQuota', { input: { username: 'mia', kind: 'DAILY_FIRES', limit: 500 } })
  await admin.must('creditWallet', { username: 'mia', amount: 10, idempotencyKey: 'first' })
  const gitRemotes = [{ name: 'origin', url: newRepository(await emptyFolder()).url }]
  await admin.must('saveProjectNode', { input: { path: '/projects/web', groups: ['ops'], maxRunning: 5, gitRemotes } })
  const ics = await readFile(join(import.meta.dirname, '../time/calendars/outlook-style.ics'), 'utf8')
  await admin.must('saveCalendar', { input: { code: 'holidays', dates: ['2030-01-11'], crons: ['* 5 * * *'], ics } })
  await admin.must('saveEndpoint', {
    input: { code: 'paid', url: receiver.url, price: 2, ratePerMinute: 60, groups: ['*'] },
  })
  await admin.must('registerAction', { input: { code: 'remote', inputSchema: { type: 'object' } } })
  const steps = [
    { id: 'first', target: call('talk', { n: 1 }) },
    { id: 'wait', target: { sleep: '4d' } },
    { id: 'last', target: call('talk', '{{ steps.first.output }}') },
  ]
  await admin.must('publishWorkflow', { input: { code: 'slow', steps } })

  const calendars = [{ code: 'holidays' }]
  const ids = {
    cron: await admin.create({
      key: 'cron',
      schedule: { cron: '0 9 * * *' },
      timeZone: 'Asia/Kolkata',
      calendars,
      target: { notify: { title: 'Grüße 😀' } },
    }),
    sleeping: await admin.create({ schedule: once, target: { workflow: { code: 'slow' } } }),
    retrying: await admin.create({
      schedule: once,
      target: call('failOnce'),
      execution: { retryPolicy: { initialInterval: '4d' } },
    }),
    remote: await admin.create({ schedule: once, target: call('remote', { n: 2 }) }),
    paused: await admin.create({ schedule: { every: '1d' }, jitter: '1m', target: call('talk') }),
  }
  await api.setEnabled(ids.paused, false, { until: iso(START + 4 * DAY), note: 'Away' })
  await api.update(ids.cron, { name: 'Morning', metadata: { team: 'ops' } })
  await api.must('skip', { id: ids.cron, at: '2030-01-12T03:30:00Z' })
  await member.create({ schedule: once, target: { outbound: { endpoint: 'paid' } }, ownedBy: 'ops' })
  await admin.create({
    schedule: once,
    nodePath: '/projects/web',
    target: { change: { action: 'talk', gitRemote: 'origin', gitRev: 'main', newCommitsOnly: true } },
  })
  await admin.must('deleteScheduledActivity', {
    id: await admin.create({ schedule: { rrule: 'FREQ=WEEKLY;BYDAY=FR' }, target: call('talk') }),
  })
  await admin.create({ schedule: { onEvent: { source: 'shop', match: { paid: true } } }, target: call('talk') })
  const event = { projectCode: 'default', source: 'shop', sourceEventId: '1', payload: { paid: true } }
  await admin.must('publishEvent', { input: event })
  await server.idle()
  await server.advance(2 * DAY + 12 * HOUR)

  // Last, since they are soon removed.
  const recent = (await server.gql('{ eventCursor }')).eventCursor
  await api.runNow(await member.create({ target: { outbound: { endpoint: 'paid' } } }))
  const agent = await admin.newAgent()
  await agent.must('runNow', { id: await agent.create({ target: call('talk') }) })
  await server.idle()
  return {
    ids,
    event,
    memberToken: member.token,
    expiredCursor: eventCursor,
    cursor: recent,
    now: iso(server.clock.now()),
  }
}

it('writes the fixtures of this version', async () => {
  const { version } = JSON.parse(await readFile('package.json', 'utf8'))
  const database = await place(freshEmbedded)
  const server = await startTestServer({ database, config })
  const facts = await fill(server)
  const answer = await server.gql(QUERY)
  await server.close()

  const files = filesOf(version)
  await rm(join(RELEASES, version), { recursive: true, force: true })
  await mkdir(join(RELEASES, version), { recursive: true })
  await writeFile(files.facts, `${JSON.stringify({ ...facts, query: QUERY, answer })}\n`)
  await pack(database.dataDir, files.folder)
  const db = await open(database)
  await backup(db, files.backup)

  const empty = []
  for (const { name } of await db.transaction(listTables))
    if ((await db.query(`select from ${name} limit 1`)).length === 0) empty.push(name)
  expect(empty, 'Only a running server has a row of its own').toEqual(['server'])
})
