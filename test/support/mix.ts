// A seeded mix of activities, played for six minutes, so that a quick path can be held equal to the plain one.
import fc from 'fast-check'
import { expect, onTestFinished, vi } from 'vitest'
import { startReceiver } from './receiver.js'
import { call, iso, MINUTE, SECOND, startScheduler } from './scheduler.js'
import { START } from './server.js'

const INSTANTS = [1, 2, 3, 4, 5, 6].map((minutes) => START + minutes * MINUTE)
const RUN = `activity { key } status reason message cause scheduledAt occurrenceCount attempt activityRevision firedAt startedAt
  finishedAt nextAttemptAt input output error { type message }`
const ACTIVITY = 'key revision enabled disabledReason nextRunAt runCount'

// Jitter is left out, since it is drawn from the activity's id, which differs between the two servers.
const activity = fc.record({
  schedule: fc.constantFrom(
    { cron: '* * * * *' },
    { cron: '*/2 * * * *' },
    { every: '1m' },
    { rrule: 'FREQ=MINUTELY;INTERVAL=3' },
    { runAt: iso(INSTANTS[1]) },
  ),
  target: fc.constantFrom(
    call('ok', { due: '{{ run.scheduledAt }}' }),
    call('fail', { error: { retryable: false } }),
    call('fail', { until: 2 }),
    call('hold', { obeys: true }),
    { notify: { title: 'Due at {{ run.scheduledAt }}' } },
    { outbound: { endpoint: 'hook', body: { due: '{{ run.scheduledAt }}' } } },
    { workflow: { code: 'pair' } },
  ),
  overlapPolicy: fc.constantFrom('SKIP', 'ALLOW', 'QUEUE', 'QUEUE_LATEST', 'REPLACE'),
  calendars: fc.constantFrom([], [], [{ code: 'third' }], [{ code: 'third', defer: true }]),
  nodePath: fc.constantFrom(null, null, null, '/projects/paused'),
  maximumRunCount: fc.constantFrom(null, null, 2),
  pauseAfterFailures: fc.constantFrom(null, 2),
  endAt: fc.constantFrom(null, null, iso(INSTANTS[3])),
})

export const sampleMix = (seed: number) =>
  fc.sample(activity, { seed, numRuns: 40 }).map((fields, index) => ({
    ...fields,
    key: `${fields.target.actionCall?.action ?? Object.keys(fields.target)[0]}-${index}`,
    ...(fields.schedule.runAt ? { endAt: null } : { startAt: iso(INSTANTS[0]) }),
    execution: { retryPolicy: { initialInterval: '30s' } },
  }))

const sorted = (values) => values.map((value) => JSON.stringify(value)).sort()

/** All that users can see of these activities after six minutes, and how many runs were ready before their instant. */
export async function play(activities, lead = 0) {
  const receiver = await startReceiver()
  onTestFinished(() => receiver.close())
  const s = await startScheduler({ now: START + SECOND })
  s.app.settings.lead = lead
  const presign = vi.spyOn(s.app.engine, 'presign')
  await s.must('saveEndpoint', { input: { code: 'hook', url: receiver.url } })
  await s.must('saveCalendar', { input: { code: 'third', crons: ['3 * * * *'] } })
  await s.must('saveNode', { input: { path: '/projects/paused' } })
  const steps = [
    { id: 'first', target: call('ok') },
    { id: 'second', needs: ['first'], target: call('ok') },
  ]
  await s.must('publishWorkflow', { input: { code: 'pair', steps } })
  const keys = new Map((await s.apply(activities)).map(({ id, key }) => [id, key]))
  await s.must('saveNode', { input: { path: '/projects/paused', state: 'PAUSED' } })
  const events = await s.subscribe('subscription { runEvents { activityId scheduledAt type at attempt } }')
  const effects = async () => [await s.runs(), s.calls.length, s.held.length, receiver.requests.length]
  const settleAt = async (at: number) => {
    s.clock.set(at)
    // Only the held attempts may still be in flight when the clock moves on.
    for (let running = true; running;) {
      await s.settle()
      const runs = await s.runs(undefined, 'status activity { key }')
      running = runs.some(({ status, activity }) => status === 'RUNNING' && !activity.key.startsWith('hold'))
    }
    await s.settle()
  }

  for (const at of INSTANTS) {
    await settleAt(at - SECOND)
    const before = await effects()
    s.clock.set(at - 10)
    if (lead > 0) await expect.poll(() => presign.mock.lastCall?.[1], { timeout: 30_000 }).toBe(at)
    expect(await effects()).toEqual(before)
    await settleAt(at)
  }

  const byKey = ({ activityId, ...rest }) => ({ key: keys.get(activityId), ...rest })
  const withoutIds = (value) => JSON.parse(JSON.stringify(value).replace(/[\da-f]{8}-[\da-f-]{27}/g, 'ID'))
  const runs = await s.runs(undefined, RUN)
  const last = await s.create({ schedule: { runAt: iso(s.clock.now()) }, target: call('ok') })
  const heard = (await events.until(({ activityId }) => activityId === last.id)).slice(0, -1)
  const seen = {
    runs: sorted(withoutIds(runs)),
    events: sorted(heard.map(byKey)),
    activities: sorted(await Promise.all([...keys.keys()].map((id) => s.activity(id, ACTIVITY)))),
    notifications: sorted(withoutIds(await s.notifications())),
    requests: sorted(receiver.requests.map(({ headers, body }) => [headers['webhook-timestamp'], body])),
  }
  return { seen, prepared: presign.mock.calls.flatMap(([changes]) => changes.written.runs).length }
}
