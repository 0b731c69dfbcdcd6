import { CloudEvent, HTTP } from 'cloudevents'
import fc from 'fast-check'
import { expect, it, vi } from 'vitest'
import { findTriggers } from '../../src/triggers/find-triggers.js'
import { EventFirer } from '../../src/engine/triggers/fire-events.js'
import { contains } from '../../src/model/containment.js'
import { brief, call, HOUR, iso, startScheduler } from '../support/scheduler.js'
import { START } from '../support/server.js'

const onEvent = (match = {}) => ({ onEvent: { source: 'ci', ...match } })
const event = (sourceEventId, more = {}) => ({
  input: { projectCode: 'default', source: 'ci', sourceEventId, ...more },
})

it('starts the activities that match, once however often the event is sent', async () => {
  const s = await startScheduler()
  const target = call('ok', '{{ event.payload.ref }}')
  const [all, main, other] = await Promise.all(
    [{}, { type: 'push', match: { ref: 'main', tags: ['a'] } }, { match: { ref: 'dev' } }].map((match) =>
      s.create({ schedule: onEvent(match), target }),
    ),
  )
  const push = event('1', { type: 'push', payload: { ref: 'main', tags: ['b', 'a'] } })
  const { matchEvent } = await s.gql('query ($input: PublishEventInput!) { matchEvent(input: $input) { id } }', push)
  expect(matchEvent.map(({ id }) => id).sort()).toEqual([all.id, main.id].sort())
  await s.must('publishEvent', push)
  const again = await s.must('publishEvent', push)
  expect(again).toMatchObject({ deduplicated: true, triggerEvent: { deliveryCount: 2 } })
  await s.idle()
  const { triggerEvent } = await s.gql(
    'query ($id: ID!) { triggerEvent(id: $id) { status runs { cause output } } }',
    again.triggerEvent,
  )
  expect(triggerEvent).toEqual({ status: 'ACCEPTED', runs: Array(2).fill({ cause: 'EVENT', output: 'main' }) })
  expect(await s.runs(other.id)).toEqual([])
})

it('runs events in the order of their arrival, from the CloudEvents SDK in both modes', async () => {
  const s = await startScheduler()
  await s.create({ schedule: onEvent(), target: call('ok') })
  for (let n = 0; n < 20; n++) {
    const { headers, body } = (n % 2 ? HTTP.binary : HTTP.structured)(
      new CloudEvent({ id: `e${n}`, source: 'ci', type: 'push', data: { n } }),
    )
    const response = await fetch(`${s.url}/projects/default/events`, {
      method: 'POST',
      headers: { ...headers, authorization: `Bearer ${s.token}` },
      body,
    })
    expect(response.ok).toBe(true)
  }
  await s.idle()
  expect(s.calls.map(({ input }) => input.n)).toEqual([...Array(20).keys()])
})

it('fails the run and names the path that the event lacks', async () => {
  const s = await startScheduler()
  const { id } = await s.create({ schedule: onEvent(), target: call('ok', '{{ event.payload.sha }}') })
  await s.must('publishEvent', event('1', { payload: {} }))
  await s.idle()
  expect(await s.runs(id)).toMatchObject([
    { status: 'FAILED', error: { message: expect.stringContaining('event.payload.sha') } },
  ])
})

it('holds a run through a calendar that defers, and is exhausted at endAt', async () => {
  const s = await startScheduler()
  await s.must('saveCalendar', { input: { code: 'freeze', periods: [{ from: iso(START), to: iso(START + HOUR) }] } })
  const { id } = await s.create({
    schedule: onEvent(),
    target: call('ok'),
    calendars: [{ code: 'freeze', defer: true }],
    endAt: iso(START + 2 * HOUR),
  })
  for (const n of ['1', '2']) await s.must('publishEvent', event(n))
  await s.idle()
  expect(brief(await s.runs(id))).toEqual(['QUEUED/CALENDAR', 'QUEUED/OVERLAP'])
  await s.advance(HOUR)
  expect(brief(await s.runs(id))).toEqual(['SUCCEEDED', 'SUCCEEDED'])
  await s.advance(2 * HOUR)
  expect((await s.activity(id)).disabledReason).toBe('EXHAUSTED')
})

it('fires for the events that came before endAt, even if their turn comes afterwards', async () => {
  const s = await startScheduler()
  const { id } = await s.create({ schedule: onEvent(), target: call('ok'), endAt: iso(START + HOUR) })
  const stalled = vi.spyOn(EventFirer.prototype, 'step').mockResolvedValue(null)
  for (const n of [1, 2]) await s.must('publishEvent', event(`${n}`, { payload: n }))
  await s.advance(2 * HOUR)
  expect(await s.runs(id)).toEqual([])
  stalled.mockRestore()
  await s.must('publishEvent', event('3', { payload: 3 }))
  await s.advance(HOUR)
  expect(s.calls.map(({ input }) => input)).toEqual([1, 2])
  expect((await s.activity(id)).disabledReason).toBe('EXHAUSTED')
})

it('finds exactly the triggers whose document the payload contains', async () => {
  const s = await startScheduler()
  const { json } = fc.letrec((tie) => ({
    json: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom(1, '1', true, null),
      fc.array(tie('json'), { maxLength: 2 }),
      fc.dictionary(fc.constantFrom('a', 'b'), tie('json')),
    ),
  }))
  const documents = fc.sample(json, { seed: 4, numRuns: 400 }).filter((document) => document !== null)
  const target = call('ok')
  const activities = documents.map((match, index) => ({ key: `${index}`, schedule: onEvent({ match }), target }))
  const { applyScheduledActivities } = await s.gql(
    'mutation ($activities: [CreateScheduledActivityInput!]!) { applyScheduledActivities(input: {activities: $activities}) { userErrors { message } } }',
    { activities },
  )
  expect(applyScheduledActivities.userErrors).toEqual([])
  const payloads = fc.sample(json, { seed: 5, numRuns: 300 })
  const contained = await s.app.db.query(
    `select place::int - 1 as index, id from jsonb_array_elements($1::jsonb) with ordinality e(payload, place), activity
     where payload @> event_match order by 1, 2`,
    [JSON.stringify(payloads)],
  )
  expect(contained.length).toBeGreaterThan(1000)
  const facts = { projectCode: 'default', source: 'ci', publisher: 'admin', reachesAll: true }
  const events = payloads.map((payload) => ({ ...facts, payload }))
  const stored = new Map((await s.app.db.query('select id, event_match from activity')).map(Object.values))
  const found = await findTriggers(s.app.db, events)
  expect(found.filter(({ index, id }) => contains(payloads[index], stored.get(id)))).toEqual(contained)
})

it('agrees with PostgreSQL on containment in lists that are long enough to be indexed', async () => {
  const s = await startScheduler()
  const { json } = fc.letrec((tie) => ({
    json: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom(1, '1', '.a', true, null),
      fc.array(tie('json'), { maxLength: 2 }),
      fc.dictionary(fc.constantFrom('a', 'b'), tie('json')),
    ),
  }))
  const pair = fc
    .tuple(fc.array(json, { minLength: 30, maxLength: 40 }), fc.array(json, { maxLength: 2 }))
    .map(([list, more]) => [list, [...list.slice(-9).reverse(), ...more]])
  const pairs = fc.sample(pair, { seed: 6, numRuns: 1000 })
  const answers = await s.app.db.query('select pair -> 0 @> (pair -> 1) as yes from jsonb_array_elements($1) pair', [
    JSON.stringify(pairs),
  ])
  expect(new Set(answers.map(({ yes }) => yes)).size).toBe(2)
  expect(pairs.map(([list, wanted]) => contains(list, wanted))).toEqual(answers.map(({ yes }) => yes))
})

it('compares two long lists with a few looks at each item', () => {
  let looks = 0
  const counting = (n) => new Proxy({ n }, { get: (item, key) => (looks++, item[key]) })
  const numbers = [...Array(20_000).keys()]
  expect(contains({ list: numbers.map(counting) }, { list: numbers.toReversed().map((n) => ({ n })) })).toBe(true)
  expect(looks).toBeLessThan(5 * numbers.length)
})
