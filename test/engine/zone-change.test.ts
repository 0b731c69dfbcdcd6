// Vancouver keeps -07:00 through the winter by today's data, where the data of 2025 had -08:00. An activity is made in a
// zone that has the old offset, and then its rows are made to name the real one, and an unknown version of the data.
import { expect, it } from 'vitest'
import { call, onPostgres, startScheduler } from '../support/scheduler.js'
import { runningDatabase } from '../support/warm-database.js'

const at = (text: string) => `2027-01-${text}:00.000Z`
const EARLIER = 'Etc/GMT+8'
const LATER = 'Etc/GMT+6'

async function upgrade(oldZone, time, input, prepare = async (_s, _id) => {}) {
  const database = await runningDatabase()
  const old = await startScheduler({ database, now: at('11T00:00') })
  const { id } = await old.create({
    timeZone: oldZone,
    missedAfter: '9d',
    overlapPolicy: 'ALLOW',
    target: call('ok'),
    ...input,
  })
  await prepare(old, id)
  await old.setTime(at(time))
  await old.app.engine.stop(0)
  await old.app.db.query(`update revision set definition = replace(definition::text, $1, 'America/Vancouver')::json`, [
    oldZone,
  ])
  await old.app.db.query('update activity_state set zone_data = null')
  await old.stop()
  const options = { database, clock: old.clock }
  const servers = await Promise.all(Array.from({ length: onPostgres ? 2 : 1 }, () => startScheduler(options)))
  const idle = async () => {
    for (const server of [...servers, ...servers]) await server.idle()
  }
  await idle()
  const [s] = servers
  const recordsBy = async (end) => {
    s.clock.set(Date.parse(at(end)))
    await idle()
    return (await s.runs(id)).map(({ scheduledAt, reason }) => scheduledAt.slice(8, 16) + (reason ? ` ${reason}` : ''))
  }
  return { s, id, recordsBy }
}

const cron = (text) => ({ schedule: { cron: text } })

it('works the next time out again at the first start', async () => {
  const { s, id } = await upgrade(EARLIER, '11T01:00', cron('0 9 * * *'))
  expect((await s.activity(id)).nextRunAt).toBe(at('11T16:00'))
})

it.each([
  ['has just fired and lies an hour later', LATER, '11T15:30', '0 9 * * *', ['11T15:00', '12T16:00']],
  ['has not fired and lies an hour later', LATER, '11T14:30', '0 9 * * *', ['11T16:00', '12T16:00']],
  ['is now in the past', EARLIER, '11T16:30', '0 9 * * *', ['11T16:00', '12T16:00']],
  [
    'moves to where its neighbour was',
    LATER,
    '11T16:30',
    '0 9,10 * * *',
    ['11T15:00', '11T16:00', '12T16:00', '12T17:00'],
  ],
  [
    'moves to where its neighbour has run',
    EARLIER,
    '11T17:30',
    '0 9,10 * * *',
    ['11T17:00', '11T18:00', '12T16:00', '12T17:00'],
  ],
])('neither doubles nor loses an occurrence that %s', async (_, oldZone, time, text, expected) => {
  const { recordsBy } = await upgrade(oldZone, time, cron(text))
  expect(await recordsBy('12T23:00')).toEqual(expected)
})

it('does not count one as missed for having moved into the past', async () => {
  const { recordsBy } = await upgrade(EARLIER, '11T16:30', {
    ...cron('0 9 * * *'),
    missedAfter: '1m',
    missedRunPolicy: 'SKIP',
  })
  expect(await recordsBy('11T16:31')).toEqual(['11T16:00'])
})

it('moves marks with their occurrences', async () => {
  const { recordsBy } = await upgrade(EARLIER, '11T01:00', cron('0 9 * * *'), (s, id) =>
    s.must('skip', { id, at: at('12T17:00') }),
  )
  expect(await recordsBy('13T23:00')).toEqual(['11T16:00', '12T16:00 MARKED', '13T16:00'])
})

it('does not run again what a calendar has moved to an earlier day', async () => {
  const { recordsBy } = await upgrade(EARLIER, '11T20:00', cron('0 9 * * *'), async (s, id) => {
    await s.must('saveCalendar', { input: { code: 'holidays', dates: ['2027-01-12'] } })
    await s.update(id, { calendars: [{ code: 'holidays', shift: 'PREVIOUS_DAY' }] })
  })
  expect(await recordsBy('13T23:00')).toEqual(['11T17:00', '13T16:00'])
})
