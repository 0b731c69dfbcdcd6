import { afterAll, beforeAll, expect, it } from 'vitest'
import { operationsOf } from '../support/scheduler.js'
import { startTestServer } from '../support/server.js'
import { create, idsOf } from './scenery.js'

let server, s
beforeAll(async () => {
  server = await startTestServer()
  s = operationsOf(server)
  const calendars = {
    week: { periods: [{ from: '2030-01-07T00:00:00Z', to: '2030-01-14T00:00:30Z' }] },
    always: { crons: ['* * * * *'] },
  }
  for (const [code, rest] of Object.entries(calendars)) await s.must('saveCalendar', { input: { code, ...rest } })
})
afterAll(() => server.close())

it.each([
  [undefined, '2030-01-07T00:01:00.000Z'],
  [[{ code: 'week' }], '2030-01-14T00:01:00.000Z'],
  [[{ code: 'week', defer: true }], '2030-01-14T00:00:30.000Z'],
  [[{ code: 'always' }], null],
])('gives as nextFiringAt, with the calendars %j, %s', async (calendars, nextFiringAt) => {
  const id = await create(server, { schedule: { cron: '* * * * *' }, calendars })
  expect(await s.activity(id, 'nextFiringAt')).toEqual({ nextFiringAt })
})

it('passes over a marked occurrence in nextFiringAt, and shows it in the preview of an edit', async () => {
  const id = await create(server, { schedule: { cron: '0 9 * * *' } })
  await s.must('skip', { id, at: '2030-01-07T09:00:00Z' })
  expect(await s.activity(id, 'nextFiringAt')).toEqual({ nextFiringAt: '2030-01-08T09:00:00.000Z' })
  const { previewSchedule } = await server.gql(`{
    previewSchedule(input: { activityId: "${id}", schedule: { cron: "0 9,10 * * *" }, count: 2 }) { occurrences { skipReason } } }`)
  expect(previewSchedule.occurrences).toEqual([{ skipReason: 'MARKED' }, { skipReason: null }])
})

it("lists the days of a year that a calendar covers, in the calendar's zone", async () => {
  const ics = `BEGIN:VCALENDAR\nBEGIN:VEVENT\nDTSTART:20300301T101100\nDURATION:PT1M\nRRULE:FREQ=MONTHLY;COUNT=3
EXDATE:20300401T101100\nEND:VEVENT\nEND:VCALENDAR`
  const periods = [{ from: '2030-06-01T20:00:00Z', to: '2030-06-03T16:00:00Z' }]
  const input = {
    code: 'mixed',
    timeZone: 'Asia/Tokyo',
    dates: ['2029-12-31', '2030-12-31'],
    crons: ['7 7 2 2 *'],
    periods,
    ics,
  }
  await s.must('saveCalendar', { input })
  const { calendarDays } = await server.gql('{ calendarDays(code: "mixed", year: 2030) { date isWhole } }')
  expect(calendarDays.map(({ date, isWhole }) => date.slice(5) + (isWhole ? ' whole' : ''))).toEqual([
    '02-02',
    '03-01',
    '05-01',
    '06-02',
    '06-03 whole',
    '06-04',
    '12-31 whole',
  ])
})

it('finds an activity by its exact name, and by a part of its id', async () => {
  const [first, , unnamed] = [
    await create(server, { name: 'Sync 1' }),
    await create(server, { name: 'Sync 12' }),
    await create(server),
  ]
  const find = async (filter) =>
    idsOf((await server.gql(`{ scheduledActivities(filter: { ${filter} }) { nodes { id } } }`)).scheduledActivities)
  expect(await find('name: "sync 1"')).toEqual([first])
  expect(await find(`search: "${unnamed}"`)).toEqual([unnamed])
  expect(await find(`search: "${unnamed.slice(-8).toUpperCase()}"`)).toEqual([unnamed])
  for (let start = 0; start <= 26; start++)
    expect(await find(`search: "${unnamed.slice(start, start + 10)}"`)).toContain(unnamed)
})
