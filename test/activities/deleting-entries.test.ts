import { expect, it } from 'vitest'
import { call, onPostgres, startScheduler } from '../support/scheduler.js'

const HOOK = { code: 'it', url: 'https://example.com/hush', headers: { 'x-key': 'hush' } }
const SENDING = { outbound: { endpoint: 'it' } }
const flow = (target, code = 'it') => ({
  input: {
    code,
    steps: [
      { id: 'nap', target: { sleep: '1h' } },
      { id: 'b', target },
    ],
  },
})
const yearly = (more) => ({ schedule: { cron: '0 0 1 1 *' }, target: call('ok'), ...more })

/** A calendar, an endpoint and a workflow, which all have the code "it". */
async function start(options?) {
  const s = await startScheduler(options)
  const furnish = async () => {
    await s.must('saveCalendar', { input: { code: 'it', dates: ['2030-12-25'] } })
    await s.must('saveEndpoint', { input: HOOK })
    await s.must('publishWorkflow', flow(call('ok')))
  }
  const remove = async (type, code = 'it') =>
    (await s.gql(`mutation { gone: delete${type}(code: "${code}") { userErrors { code message } } }`)).gone
      .userErrors[0]
  return { ...s, furnish, remove }
}

const USES = [
  ['Calendar', { calendars: [{ code: 'it' }] }],
  ['Endpoint', { target: SENDING }],
  [
    'Endpoint',
    {
      notify: [
        { on: ['FAILED'], usernames: ['admin'] },
        { on: ['FAILED'], endpoint: 'it' },
      ],
    },
  ],
  ['Endpoint', { alertTo: ['it'] }],
  ['Workflow', { target: { workflow: { code: 'it' } } }],
]
const usedBy = (what) => ({ code: 'CONFLICT', message: expect.stringContaining(`is used by ${what}. `) })

it('names the activity that uses an entry, paused or not, and deletes the entry after it', async () => {
  const s = await start()
  await s.create(yearly({ metadata: { target: { endpoint: 'it', code: 'it' } }, name: 'it' }))
  for (const [type, use] of USES) {
    await s.furnish()
    const { id } = await s.create(yearly({ key: 'user', enabled: false, ...use }))
    expect(await s.remove(type)).toEqual(usedBy('the activity "user" in /projects/default'))
    await s.must('delete', { id })
    expect(await s.remove(type)).toBeUndefined()
    expect(await s.remove(type)).toMatchObject({ code: 'NOT_FOUND' })
    expect((await s.tries.create({ input: yearly(use) })).userErrors).toMatchObject([{ code: 'NOT_FOUND' }])
  }
})

it("names an endpoint's nodes and workflows, and ten uses at most", async () => {
  const s = await start()
  await s.furnish()
  await s.must('saveNode', { input: { path: '/projects/web', alertTo: ['it'] } })
  await s.must('publishWorkflow', flow(SENDING, 'sender'))
  expect(await s.remove('Endpoint')).toEqual(usedBy('the node /projects/web and the workflow "sender"'))
  await s.apply(Array.from({ length: 20 }, (_, n) => yearly({ key: `k${n}`, target: SENDING })))
  const { message } = await s.remove('Endpoint')
  expect([message.match(/the activity/g).length, message.includes(', and more. ')]).toEqual([8, true])
})

it('keeps what an earlier version, or a run of a deleted activity, still needs', async () => {
  const s = await start()
  await s.furnish()
  await s.must('publishWorkflow', flow(SENDING))
  const { id } = await s.create(yearly({ key: 'pinned', target: { workflow: { code: 'it', version: 2 } } }))
  await s.must('publishWorkflow', flow(call('ok')))
  expect(await s.remove('Endpoint')).toEqual(usedBy('the activity "pinned" in /projects/default'))

  const run = await s.runNow(id)
  await s.idle()
  await s.must('delete', { id })
  for (const type of ['Endpoint', 'Workflow']) expect(await s.remove(type)).toEqual(usedBy(`the active run ${run.id}`))
  await s.cancel(run.id)
  await s.idle()
  for (const type of ['Endpoint', 'Workflow']) expect(await s.remove(type)).toBeUndefined()
  expect(await s.run(run.id, 'status children { nodes { stepId } }')).toMatchObject({ status: 'CANCELLED' })
})

it('leaves no credentials, and frees the code for a new entry whose versions go on', async () => {
  const s = await start()
  await s.furnish()
  const { secret } = s.app.configCache.endpoints.get('it')
  for (const type of ['Calendar', 'Endpoint', 'Workflow']) await s.remove(type)
  const ALL =
    '{ calendars { code } endpoints { code } workflows { version } workflow(code: "it", version: 1) { code } }'
  expect(await s.gql(ALL)).toEqual({ calendars: [], endpoints: [], workflows: [], workflow: null })
  const stored = JSON.stringify(await s.app.db.query('select * from endpoint'))
  expect([stored.includes('hush'), stored.includes(secret)]).toEqual([false, false])

  await s.furnish()
  expect(await s.gql(ALL)).toEqual({
    calendars: [{ code: 'it' }],
    endpoints: [{ code: 'it' }],
    workflows: [{ version: 2 }],
    workflow: null,
  })
  const pinned = await s.tries.create({ input: yearly({ target: { workflow: { code: 'it', version: 1 } } }) })
  expect(pinned.userErrors).toMatchObject([{ code: 'NOT_FOUND' }])
})

it.runIf(onPostgres)('lets exactly one of a save and a deletion through, on two servers at once', async () => {
  const s = await start()
  const other = await start({ database: s.database, clock: s.clock })
  for (let round = 0; round < 3; round++) {
    for (const [type, use] of USES) {
      await s.furnish()
      await other.gql('{ calendars { code } }')
      const [saved, refusal] = await Promise.all([other.tries.create({ input: yearly(use) }), s.remove(type)])
      expect([saved.userErrors[0]?.code, refusal?.code]).toBeOneOf([
        ['NOT_FOUND', undefined],
        [undefined, 'CONFLICT'],
      ])
      if (saved.scheduledActivity) await s.must('delete', { id: saved.scheduledActivity.id })
    }
  }
  await other.stop()
})

it.runIf(onPostgres)('waits for a save that has yet to commit', async () => {
  const s = await start()
  await s.furnish()
  const waiting = async () =>
    (
      await s.app.db.query(
        `select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`,
      )
    ).length
  let removing, saving
  // Every commit takes the log's counter last, so both get as far as they can.
  await s.app.db.transaction(async (tx) => {
    await tx.query('select from log_head for update')
    saving = s.create(yearly({ key: 'slow', target: SENDING }))
    await expect.poll(waiting, { timeout: 30_000 }).toBeGreaterThanOrEqual(1)
    removing = s.remove('Endpoint')
    const isHeldUp = `select from pg_stat_activity where datname = current_database() and wait_event = 'advisory'`
    await expect.poll(() => s.app.db.query(isHeldUp), { timeout: 30_000 }).toHaveLength(1)
  })
  await saving
  expect(await removing).toEqual(usedBy('the activity "slow" in /projects/default'))
})
