import { expect, it } from 'vitest'
import { startScheduler } from '../support/scheduler.js'
import { START } from '../support/server.js'
import { config, DAY, holderOf, iso, MINUTE, NO_SUCH_ID } from './people.js'

const LARGE = 'x'.repeat(250_000)

async function withMember(quotas = {}) {
  const s = await startScheduler({ config })
  const admin = holderOf(s)
  const mia = await admin.newUser('mia')
  for (const [kind, limit] of Object.entries(quotas))
    await admin.must('setQuota', { input: { username: 'mia', kind, limit } })
  return { s, admin, mia }
}

const event = (n, payload?) => ({ input: { projectCode: 'default', source: 'a', sourceEventId: `${n}`, payload } })

it.each([
  ['events', (mia, id, n) => mia.attempt('publishEvent', event(n, LARGE))],
  ['edits', (mia, id, n) => mia.attempt('updateScheduledActivity', { id, input: { metadata: LARGE + n } })],
  ['rejected runs', (mia, id) => mia.attempt('runNow', { id, input: LARGE })],
])("bounds a member's %s in bytes, until the next day", async (_, store) => {
  const { s, admin, mia } = await withMember({ DAILY_BYTES: 900_000 })
  const id = await mia.create()
  await admin.must('setQuota', { input: { username: 'mia', kind: 'DAILY_FIRES', limit: 1 } })
  const refusals = []
  for (let n = 0; n < 6; n++) refusals.push(...(await store(mia, id, n)).userErrors)
  expect(refusals).toMatchObject(
    Array(2).fill({ code: 'QUOTA_EXCEEDED', message: expect.stringContaining('DAILY_BYTES') }),
  )
  expect((await mia.quotas()).DAILY_BYTES[0]).toBeGreaterThan(1_000_000)
  await mia.must('setEnabled', { id, enabled: false })
  await s.advance(DAY)
  expect((await store(mia, id, 7)).userErrors).toEqual([])
})

it('has a limit for members by default, and counts no admin', async () => {
  const { admin, mia } = await withMember()
  expect((await mia.quotas()).DAILY_BYTES).toEqual([0, 100_000_000])
  expect((await admin.quotas()).DAILY_BYTES).toEqual([0, null])
})

it('counts refused calls, and audits no more of them once it is used up', async () => {
  const { s, mia } = await withMember({ DAILY_BYTES: 1024 })
  const codes = []
  for (let n = 0; n < 4; n++) codes.push((await mia.refused('runNow', { id: NO_SUCH_ID })).code)
  expect(codes).toEqual(['NOT_FOUND', 'NOT_FOUND', 'QUOTA_EXCEEDED', 'QUOTA_EXCEEDED'])
  expect(await s.app.db.query("select from audit_entry where username = 'mia'")).toHaveLength(2)
})

it("counts the runs that a member's event fires", async () => {
  const { s, mia } = await withMember()
  for (let n = 0; n < 10; n++) await mia.create({ schedule: { onEvent: { source: 'a' } } })
  await mia.must('publishEvent', event(1))
  await s.idle()
  const [before] = (await mia.quotas()).DAILY_BYTES
  await mia.must('publishEvent', event(2))
  await s.idle()
  expect((await mia.quotas()).DAILY_BYTES[0] - before).toBeGreaterThan(11 * 512)
})

it('renders and stores no input for a backfill that the quota rejects', async () => {
  const { s, admin, mia } = await withMember({ DAILY_FIRES: null })
  const id = await mia.create({
    schedule: { every: '1m' },
    startAt: iso(START - DAY),
    target: { actionCall: { action: 'noop', input: { id: '{{ run.id }}', data: LARGE } } },
  })
  await admin.must('setQuota', { input: { username: 'mia', kind: 'DAILY_FIRES', limit: 0 } })
  expect((await mia.must('backfill', { id, from: iso(START - 1000 * MINUTE), to: iso(START - MINUTE) })).queued).toBe(0)
  await s.idle()
  expect(
    await s.app.db.query("select count(*), count(given) as inputs from run_history where cause = 'BACKFILL'"),
  ).toEqual([{ count: 1000, inputs: 0 }])
})
