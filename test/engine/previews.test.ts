import fc from 'fast-check'
import { expect, it, onTestFinished } from 'vitest'
import { startServerProcess } from '../support/process.js'
import { call, DAY, iso, operationsOf, startScheduler } from '../support/scheduler.js'

const PREVIEW = `query ($input: PreviewScheduleInput!) {
  previewSchedule(input: $input) { occurrences { at local skipReason } userErrors { message } }
}`

const when = fc.record({
  schedule: fc.constantFrom(
    ...['0 0 * * *', '15,45 2 * * *', '30 23,0,1,2,3 * * *', '*/30 0-2 * * *'].map((cron) => ({ cron })),
    ...['FREQ=DAILY;BYHOUR=0,2,23;BYMINUTE=15', 'FREQ=HOURLY;INTERVAL=5;COUNT=9'].map((rrule) => ({ rrule })),
    { every: '7h' },
  ),
  dstGap: fc.constantFrom('RUN_AFTER', 'SKIP'),
  dstRepeat: fc.constantFrom('FIRST', 'SECOND', 'BOTH'),
  calendars: fc.constantFrom([], [{ code: 'quiet' }]),
})

it('fires what the preview shows, across odd clock changes', async () => {
  const changes = [
    ['Pacific/Apia', '2011-12-30'],
    ['Australia/Lord_Howe', '2027-04-03'],
    ['America/Santiago', '2027-04-04'],
    ['Africa/Cairo', '2027-04-29'],
    ['America/Santiago', '2027-09-05'],
    ['Australia/Lord_Howe', '2027-10-02'],
    ['Africa/Casablanca', '2028-01-23'],
  ]
  const s = await startScheduler({ now: '2011-01-01T00:00:00Z' })
  for (const [seed, [timeZone, date]] of changes.entries()) {
    const start = Date.parse(date) + seed - DAY
    const from = Math.max(start, s.clock.now())
    const endAt = iso(from + 3 * DAY)
    await s.setTime(from)
    await s.must('saveCalendar', { input: { code: 'quiet', timeZone, crons: ['* 1,23 * * *'] } })
    const cases = []
    for (const sample of fc.sample(when, { seed, numRuns: 8 })) {
      const input = { ...sample, timeZone, endAt }
      const { occurrences } = (await s.gql(PREVIEW, { input: { ...input, count: 1000 } })).previewSchedule
      // Never missed, so that one step of the clock fires each occurrence for itself.
      const { id } = await s.create({ ...input, target: call('ok'), missedAfter: '7d', overlapPolicy: 'ALLOW' })
      cases.push({ id, input, occurrences })
    }
    await s.setTime(endAt)
    for (const { id, input, occurrences } of cases) {
      expect(occurrences.length).toBeGreaterThan(1)
      expect(await s.runs(id, 'at: scheduledAt skipReason: reason'), JSON.stringify(input)).toEqual(
        occurrences.map(({ at, skipReason }) => ({ at, skipReason })),
      )
    }
  }
})

it("is not moved by the server's own time zone", async () => {
  const server = await startServerProcess({ env: { TZ: 'Pacific/Chatham', PGTZ: 'Pacific/Chatham' } })
  onTestFinished(() => server.close())
  const { create, activity } = operationsOf(server)
  const { id } = await create({
    schedule: { cron: '0 9 * * *' },
    startAt: '2099-01-01T00:00:00Z',
    target: { notify: { title: 'Nine' } },
  })
  expect(await activity(id, 'nextRunAt upcoming(count: 1) { local }')).toEqual({
    nextRunAt: '2099-01-01T09:00:00.000Z',
    upcoming: [{ local: '2099-01-01T09:00:00+00:00' }],
  })
})

it('looks a year ahead in a calendar that has no end, and goes on deferring when that year has passed', async () => {
  const s = await startScheduler()
  const ics =
    'BEGIN:VCALENDAR\nBEGIN:VEVENT\nDTSTART:20200101T000000Z\nDURATION:PT1H\nRRULE:FREQ=HOURLY\nEND:VEVENT\nEND:VCALENDAR'
  await s.must('saveCalendar', { input: { code: 'frozen', ics } })
  const calendars = [{ code: 'frozen', defer: true }]
  const { id } = await s.create({ schedule: { cron: '0 9 * * *' }, calendars, missedAfter: '999d', target: call('ok') })
  const { upcoming } = await s.activity(id, 'upcoming(count: 1000) { deferredUntil }')
  expect([upcoming[0], upcoming.length]).toEqual([{ deferredUntil: '2031-01-08T00:00:00.000Z' }, 1000])
  await s.advance(DAY)
  await s.setTime('2031-01-09T00:00:00Z')
  expect(await s.runs(id)).toEqual([])
  await s.must('saveCalendar', { input: { code: 'frozen', ics: null } })
  await s.idle()
  expect(await s.runs(id)).toMatchObject([{ status: 'SUCCEEDED', occurrenceCount: 367 }])
})
