// Months of edits, pauses, outages, holidays and slow runs under every policy, held against a plain model of what came due.
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { call, DAY, HOUR, iso, MINUTE, startScheduler } from '../support/scheduler.js'
import { START } from '../support/server.js'

const SCHEDULES = [
  { schedule: { cron: '0 */6 * * *' }, isDue: (at) => at % (6 * HOUR) === 0 },
  { schedule: { cron: '30 9 * * *' }, isDue: (at) => at % DAY === 9.5 * HOUR },
  { schedule: { every: '7h' }, isDue: (at) => (at - START) % (7 * HOUR) === 0 },
  {
    schedule: { rrule: 'FREQ=WEEKLY;BYDAY=MO,TH;BYHOUR=12' },
    isDue: (at) => at % DAY === 12 * HOUR && [1, 4].includes(new Date(at).getUTCDay()),
  },
]
/** The longer run is SIMULATION_DAYS=365 SIMULATION_SEEDS=1,2. */
const DAYS = Number(process.env.SIMULATION_DAYS ?? 90)
const SEEDS = (process.env.SIMULATION_SEEDS ?? '1').split(',').map(Number)
const VERDICTS = { TIMED_OUT: 'FAILED', RETRYING: 'RUNNING', CANCELLING: 'RUNNING' }

const options = fc.record({
  overlapPolicy: fc.constantFrom('SKIP', 'ALLOW', 'QUEUE', 'QUEUE_LATEST', 'REPLACE'),
  missedRunPolicy: fc.constantFrom('FIRE_ONCE', 'SKIP', 'FIRE_ALL'),
  missedAfter: fc.constantFrom('1m', '8h', '2d'),
  jitter: fc.constantFrom(null, null, '3h'),
  calendars: fc.constantFrom(
    [],
    [{ code: 'weekends' }],
    [{ code: 'weekends', defer: true }],
    ...['PREVIOUS_DAY', 'NEXT_DAY'].flatMap((shift) => [
      [
        { code: 'weekends', shift },
        { code: 'holidays', shift },
      ],
      [
        { code: 'weekends', defer: true },
        { code: 'holidays', shift },
      ],
      [{ code: 'weekends', shift }, { code: 'holidays' }],
    ]),
  ),
  target: fc.constantFrom(
    call('ok'),
    call('ok'),
    call('hold', { obeys: true }),
    call('fail', { error: { retryable: false } }),
  ),
})
const step = fc.record({
  which: fc.nat(3),
  action: fc.constantFrom(
    'wait',
    'options',
    'schedule',
    'disable',
    'pause',
    'enable',
    'enable',
    'mark',
    'release',
    'holiday',
    'holiday',
  ),
  /** Days from now, each of which becomes a holiday, or stops being one. */
  days: fc.array(fc.integer({ min: -1, max: 5 }), { minLength: 1, maxLength: 3 }),
  options,
  schedule: fc.nat(SCHEDULES.length - 1),
  halfHours: fc.oneof(
    { weight: 6, arbitrary: fc.integer({ min: 1, max: 24 }) },
    { weight: 1, arbitrary: fc.integer({ min: 100, max: 900 }) },
  ),
  /** The edit may come before the engine has seen the new time. */
  racing: fc.boolean(),
})

it.each(SEEDS)(
  'covers each occurrence that came due with exactly one record (seed %i)',
  { timeout: DAYS * 3000 },
  async (seed) => {
    const s = await startScheduler({ settings: { keepRuns: 1000 * DAY } })
    await s.must('saveCalendar', { input: { code: 'weekends', crons: ['* * * * SAT,SUN'] } })
    await s.must('saveCalendar', { input: { code: 'holidays' } })
    const holidays = new Set()
    const execution = { startToCloseTimeout: '20h', retryPolicy: { maximumAttempts: 1 } }
    const models = []
    for (const [n, first] of fc.sample(options, { seed, numRuns: 4 }).entries()) {
      const { id } = await s.create({ ...first, schedule: SCHEDULES[n].schedule, startAt: iso(START), execution })
      models.push({ id, kind: SCHEDULES[n], enabledFrom: START, due: [], off: [] })
    }

    for (const { which, action, options, schedule, halfHours, racing, days } of fc.sample(step, {
      seed,
      numRuns: 2000,
    })) {
      const before = s.clock.now()
      const now = before + halfHours * 30 * MINUTE
      if (before > START + DAYS * DAY) break
      for (let at = before + 30 * MINUTE; at <= now; at += 30 * MINUTE) {
        for (const model of models) if (model.kind.isDue(at)) (at >= model.enabledFrom ? model.due : model.off).push(at)
      }
      s.clock.set(now)
      if (!racing) await s.settle()
      const model = models[which]
      const { id } = model
      if (action === 'options') await s.update(id, options)
      if (action === 'schedule') await s.update(id, { schedule: (model.kind = SCHEDULES[schedule]).schedule })
      if (action === 'disable' || action === 'pause') {
        model.enabledFrom = action === 'pause' ? now + 2 * DAY : Infinity
        await s.setEnabled(id, false, action === 'pause' ? { until: iso(model.enabledFrom) } : {})
      }
      if (action === 'enable') {
        model.enabledFrom = now
        await s.setEnabled(id, true)
      }
      if (action === 'mark') {
        const { upcoming } = await s.activity(id, 'upcoming(count: 3) { at shiftedFrom }')
        if (Date.parse(upcoming[2]?.at) > now)
          await s.must('skip', { id, at: upcoming[2].shiftedFrom ?? upcoming[2].at })
      }
      if (action === 'holiday') {
        for (const date of days.map((day) => iso(now + day * DAY).slice(0, 10)))
          if (!holidays.delete(date)) holidays.add(date)
        await s.must('saveCalendar', { input: { code: 'holidays', dates: [...holidays] } })
      }
      if (action === 'release') for (const { release } of s.held.splice(0)) release(null)
      await s.settle()
    }
    for (const { id } of models) await s.setEnabled(id, false)
    await s.settle()

    const reasons = new Set()
    const moves = new Set()
    for (const model of models) {
      const { id } = model
      const stored = await s.app.db.query(
        'select id, originals from run_history where activity_id = $1 and originals is not null',
        [id],
      )
      const originalsOf = new Map(stored.map((run) => [run.id, run.originals]))
      // One that was moved to an earlier day has its record, even if the activity was changed before its own time came.
      const early = stored.flatMap(({ originals }) => originals).filter((at) => !model.due.includes(at))
      const due = [...model.due, ...early].sort((a, b) => a - b)
      const off = model.off.filter((at) => !early.includes(at))
      const runs = await s.runs(id, 'id status reason scheduledAt occurrenceCount')
      expect(runs.reduce((sum, run) => sum + run.occurrenceCount, 0)).toBe(due.length)
      const explained = new Map(runs.map((run) => [run.id, { run, covered: [] }]))
      for (const [at, { verdict, run }] of await explainAll(s, id, due)) {
        const record = explained.get(run?.id)
        expect(record, `${iso(at)} is ${verdict}`).toBeDefined()
        record.covered.push(at)
        const { status, reason } = record.run
        const skipped = { OVERLAP: ['DEDUPLICATED'], MISSED: ['DEDUPLICATED', 'SKIPPED'] }[reason] ?? ['SKIPPED']
        expect(status === 'SKIPPED' ? skipped : [VERDICTS[status] ?? status]).toContain(verdict)
      }
      for (const { run, covered } of explained.values()) {
        const originals = originalsOf.get(run.id)
        const scheduledAt = Date.parse(run.scheduledAt)
        expect(covered.length).toBe(run.occurrenceCount)
        if (originals) expect(covered).toEqual(originals)
        else expect(covered[0]).toBe(scheduledAt)
        for (const at of covered.filter((each) => early.includes(each))) expect(at).toBeGreaterThan(scheduledAt)
        if (originals && run.reason !== 'MISSED') {
          for (const at of originals) moves.add(Math.sign(scheduledAt - at))
          expect(originals.map((at) => at % DAY)).toEqual(originals.map(() => scheduledAt % DAY))
        }
        reasons.add(run.reason)
      }
      for (const [at, { verdict }] of await explainAll(
        s,
        id,
        off.filter((_, n) => n % 5 === 0),
      ))
        expect(verdict, iso(at)).toBe('DISABLED')
      const [state] = await s.app.db.query(
        `select active_runs = (select count(*) from active_run where activity_id = $1 and id is distinct from sole_run_id and finished_at is null) as counted,
         waiting_runs < greatest(active_runs, 1) as moving from activity_state where id = $1`,
        [id],
      )
      expect(state).toEqual({ counted: true, moving: true })
    }
    expect([...reasons]).toEqual(expect.arrayContaining([null, 'MISSED', 'OVERLAP', 'CALENDAR']))
    expect([...moves].sort()).toEqual([-1, 0, 1])
  },
)

async function explainAll(s, id, instants) {
  const answers = []
  for (let start = 0; start < instants.length; start += 20) {
    const some = instants.slice(start, start + 20)
    const fields = some.map((at, n) => `at${n}: explain(id: "${id}", at: "${iso(at)}") { verdict run { id } }`)
    const data = await s.gql(`{ ${fields.join(' ')} }`)
    answers.push(...some.map((at, n) => [at, data[`at${n}`]]))
  }
  return answers
}
