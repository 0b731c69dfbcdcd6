import { Ajv2020 } from 'ajv/dist/2020.js'
import { expect, it } from 'vitest'
import { config, holderOf, NO_SUCH_ID, NOOP } from '../access/people.js'
import { textOf } from '../docs/pages.js'
import { call, DAY, startScheduler } from '../support/scheduler.js'
import { assistantOn, overHttp } from './assistant.js'

const DAILY = { schedule: { cron: '0 9 * * *' }, timeZone: 'Europe/Paris' }

it('lists the tools of the manual, each with a valid schema in which every argument is described', async () => {
  const { client } = await assistantOn(overHttp(await startScheduler()))
  const { tools } = await client.listTools()
  const documented = textOf('docs/mcp.md')
    .split('## Tools')[1]
    .match(/(?<=`)[a-z]+_[a-z]+(?=`)/g)
  expect(tools.map(({ name }) => name).sort()).toEqual([...new Set(documented)].sort())
  const validators = Object.fromEntries(
    tools.map(({ name, inputSchema }) => [name, new Ajv2020().compile(inputSchema)]),
  )
  expect(
    tools.flatMap(({ inputSchema }) => Object.values(inputSchema.properties)).filter((each) => !each.description),
  ).toEqual([])
  expect(validators.create_activity({ ...DAILY, target: NOOP })).toBe(true)
  expect(validators.create_activity(DAILY)).toBe(false)
  expect(validators.update_activity({ id: 'x', endAt: null })).toBe(true)
})

it('previews, creates, changes, pauses, runs, explains and deletes', async () => {
  const s = await startScheduler()
  const { use } = await assistantOn(overHttp(s))
  const preview = await use('preview_schedule', { ...DAILY, count: 1000 })
  expect(preview.occurrences).toHaveLength(50)
  expect(preview).toMatchObject({ now: '2030-01-07T00:00:00.000Z', description: expect.stringContaining('09:00') })
  expect((await use('list_catalog', { search: 'HOLD' })).items).toMatchObject([{ kind: 'action', code: 'hold' }])

  const target = call('ok', { keeps: null })
  const { activity } = await use('create_activity', { ...DAILY, name: 'Report', jitter: '1m', target })
  const { id } = activity
  await use('update_activity', { id, jitter: null, expectedRevision: 1 })
  const read = await use('get_activity', { id })
  expect(read).toMatchObject({ revision: 2, nextRunAt: '2030-01-07T08:00:00.000Z', definition: { target } })

  await use('set_enabled', { id, enabled: false, until: '2030-01-08T00:00:00Z', note: 'Audit' })
  await s.advance(2 * DAY - 1)
  expect(await use('explain_occurrence', { id, at: '2030-01-07T09:00:00+01:00' })).toMatchObject({
    verdict: 'DISABLED',
  })
  const { run } = await use('run_activity', { id, input: [1] })
  await s.idle()
  expect(await use('get_run', { id: run.id })).toMatchObject({ status: 'SUCCEEDED', output: [1] })
  expect((await use('list_runs', { scheduledActivityId: id, cause: 'MANUAL' })).items).toMatchObject([{ id: run.id }])
  expect((await use('list_activities', { search: 'repo' })).items).toMatchObject([{ id, lastRun: { id: run.id } }])
  expect((await use('delete_activity', { id })).activity.deletedAt).toBeDefined()
  expect(await use('list_activities')).toEqual({ items: [] })
})

it('finds what is failing, and retries it once it is mended', async () => {
  const s = await startScheduler()
  const { use, refusal } = await assistantOn(overHttp(s))
  const { id } = await s.create({ ...DAILY, target: call('fail', { error: { retryable: false } }) })
  await s.setTime('2030-01-07T08:00:00Z')
  const { items } = await use('list_alerts')
  expect(items).toMatchObject([{ kind: 'FAILING', activity: { id }, message: expect.stringContaining('It broke.') }])
  await use('update_activity', { id, target: call('ok') })
  const { run } = await use('retry_run', items[0].run)
  await s.idle()
  expect(await use('get_run', { id: run.id })).toMatchObject({ cause: 'RETRY', status: 'SUCCEEDED' })
  expect(await use('list_alerts')).toEqual({ items: [] })
  expect(await refusal('retry_run', { id: run.id })).toMatch(/succeeded/i)
})

it('refuses in words that name the argument and what to do', async () => {
  const { refusal } = await assistantOn(overHttp(await startScheduler()))
  const create = (more) => refusal('create_activity', { ...DAILY, target: call('ok'), ...more })
  expect(await create({ schedule: { cron: '0 0 9 * * *' } })).toMatch(
    /^schedule\.cron: .*Leave out the seconds.*\nCorrect the arguments/,
  )
  expect(await create({ endAt: '2031-01-01T09:00:00' })).toMatch(/^endAt: .*has no offset/)
  expect(await create({ target: undefined })).toMatch(/^Field "target" .* was not provided/)
  expect(await create({ target: call('nope') })).toMatch(/^target\.actionCall\.action: .*\n.*list_catalog/)
  expect(await create({ metadata: { order: 2 ** 60 } })).toMatch(/order.*cannot be kept exactly/)
  expect(await refusal('delete_activity', { id: NO_SUCH_ID, dryRun: true })).toMatch(
    /no argument "dryRun". It takes id\./,
  )
  expect(await refusal('get_run', { id: NO_SUCH_ID })).toMatch(/^There is no run with this id/)
  expect(await refusal('get_run', {})).toMatch(/^id: A value is required/)
})

it("holds an agent to its grants, its quotas and its user's confirmation, and audits it", async () => {
  const s = await startScheduler({ config })
  const admin = holderOf(s)
  const ann = await admin.newUser('ann')
  const agent = await ann.newAgent()
  const { use, refusal } = await assistantOn(overHttp(s, agent.token))
  const hidden = await ann.create()
  const { id } = (await use('create_activity', { ...DAILY, target: NOOP })).activity
  expect((await use('list_activities')).items).toMatchObject([{ id }])
  expect(await refusal('set_enabled', { id: hidden, enabled: false })).toMatch(/^id: There is no activity/)
  expect(await refusal('create_activity', { schedule: { every: '1s' }, target: NOOP })).toMatch(/quota/)

  const { next, confirmation } = await use('run_activity', { id })
  expect(next).toMatch(/^Nothing has happened yet/)
  expect(await ann.outcomes(id)).toEqual([])
  await ann.must('answerConfirmation', { id: confirmation.id, approve: true })
  await s.idle()
  expect(await use('get_confirmation', { id: confirmation.id })).toMatchObject({
    status: 'APPROVED',
    run: { status: 'SUCCEEDED' },
  })
  expect((await use('delete_activity', { id })).confirmation).toMatchObject({ operation: 'DELETE', status: 'PENDING' })
  const audited = await s.app.db.query(
    'select operation from audit_entry where agent_id = $1 and refused is null order by id',
    [agent.id],
  )
  expect(audited.map(({ operation }) => operation)).toEqual([
    'createScheduledActivity',
    'runNow',
    'deleteScheduledActivity',
  ])

  const reader = await assistantOn(overHttp(s, (await ann.withToken({ readOnly: true })).token))
  expect(await reader.refusal('set_enabled', { id, enabled: false })).toMatch(/read-only token.*\n.*Tell your user/)
})

it('pages lists and logs without loss, and cuts large documents', async () => {
  const lines = Array.from({ length: 400 }, (_, index) => `line ${index} ${'é'.repeat(30)}`)
  const chatty = (_input, { log }) => (lines.forEach((line) => log(line)), { text: 'x'.repeat(200_000) })
  const s = await startScheduler({ config: { actions: { chatty } } })
  const { use, texts } = await assistantOn(overHttp(s))
  const many = Array.from({ length: 60 }, (_, n) => ({
    ...DAILY,
    key: `${n}`.padEnd(200, '鍵'),
    target: call('chatty'),
  }))
  const ids = (await s.apply(many)).map(({ id }) => id)
  const [text] = await texts('list_activities', { first: 1000 })
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(24 * 1024)
  const { items, after } = JSON.parse(text)
  const rest = await use('list_activities', { after })
  expect([items.length, rest.after]).toEqual([50, undefined])
  expect([...items, ...rest.items].map(({ id }) => id).sort()).toEqual(ids.sort())

  const { id } = await s.runNow(ids[0])
  await s.idle()
  const [run, tail] = await texts('get_run', { id })
  expect(JSON.parse(run).output).toMatch(/^\{"text":"x+… \[cut: 192011 more characters\]$/)
  expect(tail.split('\n').slice(1)).toEqual(lines.slice(-50))
  const read = []
  for (let logAfter = 0, head = 'There is more'; head.startsWith('There is more');) {
    const [first, ...page] = (await texts('get_run', { id, logAfter }))[1].split('\n')
    expect(page.length).toBeLessThan(150)
    read.push(...page)
    ;[head, logAfter] = [first, Number(/logAfter: (\d+)/.exec(first)[1])]
  }
  expect(read).toEqual(lines)
})
