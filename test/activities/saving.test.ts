import { describe, expect, it } from 'vitest'
import { brief, call, DAY, HOUR, iso, MINUTE, startScheduler } from '../support/scheduler.js'
import { START } from '../support/server.js'

const hourly = { schedule: { cron: '0 * * * *' }, target: call('ok') }

describe('updating', () => {
  it('keeps what is absent, resets what is null, and replaces a schedule whole', async () => {
    const s = await startScheduler()
    const { id } = await s.create({ ...hourly, name: 'Report', maximumRunCount: 9, metadata: { aKey: 1 } })
    const updated = await s.update(id, { schedule: { runAt: iso(START + DAY) }, maximumRunCount: null })
    expect(updated).toMatchObject({ revision: 2, name: 'Report', nextRunAt: iso(START + DAY) })
    expect(JSON.parse(updated.attributesJson)).toEqual({
      run_at: iso(START + DAY),
      action: 'ok',
      time_zone: 'UTC',
      metadata: { aKey: 1 },
      allow_parallel_execution: false,
      overlap_policy: 'QUEUE',
      missed_run_policy: 'FIRE_ONCE',
    })
    const stale = await s.tries.update({ id, input: { expectedRevision: 1, name: 'Lost' } })
    expect(stale.userErrors).toMatchObject([{ code: 'CONFLICT', field: ['input', 'expectedRevision'] }])
  })

  it('changes nothing when a definition is saved back, by update or by apply', async () => {
    const s = await startScheduler()
    await s.must('saveCalendar', { input: { code: 'holidays', dates: ['2030-12-25'] } })
    const rich = {
      timeZone: 'europe/berlin',
      jitter: '10s',
      calendars: [{ code: 'holidays', defer: true }],
      overlapPolicy: 'QUEUE',
      missedAfter: '5m',
      execution: { retryPolicy: { maximumAttempts: 2, initialInterval: '3s' }, headers: { secret: 'hush' } },
      notify: [{ on: ['FAILED'], usernames: ['admin'] }],
      target: {
        outbound: { url: 'http://127.0.0.1:9/hook', headers: { authorization: 'hush' }, body: { b: 1, a: [2] } },
      },
    }
    const inputs = [
      { ...rich, schedule: { every: '90m' } },
      { ...rich, schedule: { rrule: 'FREQ=WEEKLY;BYDAY=FR;BYHOUR=9' } },
      { ...hourly, allowParallelExecution: true },
      { schedule: { onEvent: { source: 'ci', match: { ok: true } } }, target: call('ok'), overlapPolicy: 'SKIP' },
    ]
    const events = await s.subscribe('subscription { activityEvents { type } }')
    for (const [index, input] of inputs.entries()) {
      const created = await s.create({ ...input, key: `k${index}` })
      expect(JSON.stringify(created)).not.toContain('hush')
      await s.advance(MINUTE)
      const { key, nodePath, enabled, ...fields } = created.definition
      expect(await s.update(created.id, fields)).toEqual(created)
      expect(await s.apply([created.definition])).toMatchObject([{ kind: 'UNCHANGED' }])
      expect(await s.apply([{ ...input, key }])).toMatchObject([{ kind: 'UNCHANGED' }])
    }
    expect((await events.take(4)).map(({ type }) => type)).toEqual(Array(4).fill('CREATED'))
  })

  it('keeps nextRunAt when the timing is left alone, and never fires from before a new schedule', async () => {
    const s = await startScheduler()
    const { id, nextRunAt } = await s.create({ schedule: { every: '1d' }, target: call('ok') })
    await s.advance(5 * HOUR)
    expect((await s.update(id, { name: 'Renamed' })).nextRunAt).toBe(nextRunAt)
    expect((await s.update(id, { schedule: { every: '5m' } })).nextRunAt).toBe(iso(START + 5 * HOUR + 5 * MINUTE))
    expect((await s.update(id, { schedule: { cron: '0 * * * *' }, startAt: iso(START) })).nextRunAt).toBe(
      iso(START + 6 * HOUR),
    )
    await s.idle()
    expect(await s.runs(id)).toEqual([])
  })

  it('lets allowParallelExecution turn ALLOW on and off, and leave the other policies', async () => {
    const s = await startScheduler()
    const { id } = await s.create({ ...hourly, allowParallelExecution: true })
    expect((await s.update(id, { allowParallelExecution: false })).overlapPolicy).toBe('SKIP')
    await s.update(id, { overlapPolicy: 'QUEUE' })
    expect((await s.update(id, { allowParallelExecution: false })).overlapPolicy).toBe('QUEUE')
  })

  it('carries a run out with the revision that it was fired with', async () => {
    const s = await startScheduler()
    const { id } = await s.create({ ...hourly, target: call('fail', { until: 2 }) })
    const run = await s.runNow(id)
    await s.idle()
    await s.update(id, { target: call('ok', 'new') })
    await s.advance(1000)
    expect(await s.run(run.id)).toMatchObject({ activityRevision: 1, output: 'at last', input: { until: 2 } })
  })
})

describe('refusing', () => {
  const nested = (depth) => (depth === 0 ? 1 : [nested(depth - 1)])
  it('names the field at fault, and stores nothing', async () => {
    const s = await startScheduler()
    const cases = [
      [{ schedule: { cron: '0 0 9 * * *' } }, 'INVALID', 'schedule.cron'],
      [{ schedule: { cron: '0 0 30 2 *' } }, 'INVALID', 'schedule.cron'],
      [{ schedule: { every: '500ms' } }, 'INVALID', 'schedule.every'],
      [{ schedule: { rrule: 'FREQ=NEVER' } }, 'INVALID', 'schedule.rrule'],
      [{ timeZone: 'Mars/Olympus' }, 'INVALID', 'timeZone'],
      [{ endAt: iso(START - DAY) }, 'INVALID', 'endAt'],
      [{ name: 'a\0b' }, 'INVALID', 'name'],
      [{ key: 'k'.repeat(257) }, 'TOO_LARGE', 'key'],
      [{ metadata: { a: '\0' } }, 'INVALID', 'metadata'],
      [{ metadata: 'x'.repeat(256 * 1024) }, 'TOO_LARGE', 'metadata'],
      [{ metadata: nested(65) }, 'TOO_LARGE', 'metadata'],
      [{ maximumRunCount: 0 }, 'INVALID', 'maximumRunCount'],
      [{ nodePath: '/projects/none' }, 'NOT_FOUND', 'nodePath'],
      [{ nodePath: 'projects' }, 'INVALID', 'nodePath'],
      [{ calendars: [{ code: 'none' }] }, 'NOT_FOUND', 'calendars.0.code'],
      [{ runAs: 'nobody' }, 'NOT_FOUND', 'runAs'],
      [{ overlapPolicy: 'QUEUE', allowParallelExecution: true }, 'INVALID', 'allowParallelExecution'],
      [{ notify: [{ on: ['FAILED'] }] }, 'INVALID', 'notify.0'],
      [
        { execution: { retryPolicy: { backoffCoefficient: 0.5 } } },
        'INVALID',
        'execution.retryPolicy.backoffCoefficient',
      ],
      [{ target: { outbound: { url: 'ftp://example.test' } } }, 'INVALID', 'target.outbound.url'],
    ]
    for (const [input, code, field] of cases) {
      const { userErrors } = await s.tries.create({ input: { ...hourly, ...input } })
      expect(userErrors, field).toMatchObject([{ code, field: ['input', ...field.split('.')] }])
    }
    expect((await s.gql('{ scheduledActivities { totalCount } }')).scheduledActivities.totalCount).toBe(0)
    await s.create({ ...hourly, metadata: nested(64) })
  })

  it('gives each of many concurrent creates its own answer', async () => {
    const s = await startScheduler()
    const inputs = Array.from({ length: 30 }, (_, n) => ({
      ...hourly,
      key: `k${n % 20}`,
      timeZone: n === 3 ? 'Nowhere' : 'UTC',
    }))
    const payloads = await Promise.all(inputs.map((input) => s.tries.create({ input })))
    const codes = payloads.map(({ userErrors }) => userErrors[0]?.code ?? 'OK')
    expect(['OK', 'CONFLICT', 'INVALID'].map((code) => codes.filter((each) => each === code).length)).toEqual([
      20, 9, 1,
    ])
    expect((await s.gql('{ scheduledActivities { totalCount } }')).scheduledActivities.totalCount).toBe(20)
  })
})

describe('deleting', () => {
  it('keeps the runs, cancels queued ones, lets running ones finish, and frees the key', async () => {
    const s = await startScheduler()
    const { id } = await s.create({ ...hourly, key: 'k', target: call('hold'), overlapPolicy: 'QUEUE' })
    await s.runNow(id)
    await s.runNow(id)
    await s.settle()
    expect((await s.must('delete', { id })).scheduledActivity).toMatchObject({
      disabledReason: 'DELETED',
      deletedAt: iso(START),
      nextRunAt: null,
    })
    await s.release(0)
    await s.advance(DAY)
    expect(brief(await s.runs(id))).toEqual(['SUCCEEDED', 'CANCELLED'])
    expect((await s.tries.runNow({ id })).userErrors).toMatchObject([{ code: 'NOT_FOUND' }])
    await s.create({ ...hourly, key: 'k' })
  })
})

describe('applying', () => {
  it('creates, replaces whole and prunes, and a dry run says the same and does nothing', async () => {
    const s = await startScheduler()
    const unkeyed = await s.create(hourly)
    const [a] = await s.apply([
      { ...hourly, key: 'a', name: 'A' },
      { ...hourly, key: 'b' },
      { ...hourly, key: 'c' },
    ])
    await s.setEnabled(a.id, false)
    const next = [
      { ...hourly, key: 'a' },
      { ...hourly, key: 'b' },
      { ...hourly, key: 'd' },
    ]
    const expected = [
      { key: 'a', kind: 'UPDATED', fields: ['name'] },
      { key: 'b', kind: 'UNCHANGED', fields: [] },
      { key: 'd', kind: 'CREATED' },
      { key: 'c', kind: 'DELETED' },
    ]
    expect(await s.apply(next, { pruneNodePath: '/projects/default', dryRun: true })).toMatchObject(expected)
    expect(await s.apply(next, { pruneNodePath: '/projects/default' })).toMatchObject(expected)
    expect(await s.activity(a.id)).toMatchObject({ name: null, enabled: false, revision: 2 })
    expect((await s.activity(unkeyed.id)).deletedAt).toBeNull()
  })

  it('is all or nothing', async () => {
    const s = await startScheduler()
    const activities = [
      { ...hourly, key: 'a' },
      { ...hourly, key: 'b', timeZone: 'Nowhere' },
    ]
    expect((await s.tries.apply({ input: { activities } })).userErrors).toMatchObject([
      { field: ['input', 'activities', '1', 'timeZone'] },
    ])
    const tooMany = Array.from({ length: 1001 }, (_, n) => ({ ...hourly, key: `k${n}` }))
    expect((await s.tries.apply({ input: { activities: tooMany } })).userErrors).toMatchObject([{ code: 'TOO_LARGE' }])
    expect((await s.gql('{ scheduledActivities { totalCount } }')).scheduledActivities.totalCount).toBe(0)
  })

  it('never fires an unchanged runAt again', async () => {
    const s = await startScheduler()
    const once = { key: 'once', schedule: { runAt: iso(START - HOUR) }, target: call('ok'), enabled: true }
    const [{ id }] = await s.apply([once])
    await s.idle()
    expect(await s.apply([once])).toMatchObject([{ kind: 'UNCHANGED' }])
    await s.apply([{ ...once, name: 'Renamed', timeZone: 'Asia/Tokyo' }])
    await s.idle()
    expect(await s.runs(id)).toMatchObject([{ cause: 'SCHEDULE', status: 'SUCCEEDED', scheduledAt: iso(START - HOUR) }])
  })
})
