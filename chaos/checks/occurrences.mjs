// Each occurrence has exactly one record. What came due is worked out here, with none of the product's code.
import { iso } from '../work/catalog.mjs'

/** Servers read the database's clock a round trip apart, so an occurrence this near to an edit may fall on either side. */
const BLUR = 100

/** The occurrences of a definition from `from` to `to`, both included. The work's only cron is "* * * * *". */
function occurrencesOf({ schedule, startAt }, from, to) {
  const [origin, step] = schedule.kind === 'EVERY' ? [startAt, schedule.every] : [0, 60_000]
  const occurrences = []
  for (let n = Math.max(0, Math.ceil((from - origin) / step)); origin + n * step <= to; n++)
    occurrences.push(origin + n * step)
  return occurrences
}

/** The stretches of time in which the activity was enabled under one timing. */
function periodsOf({ revisions, enablings }, now) {
  const timingOf = ({ schedule, startAt }) => JSON.stringify([schedule, startAt])
  const periods = []
  let state = { enabled: true }
  for (const change of [...revisions, ...enablings].sort((a, b) => a.at - b.at)) {
    const next = { ...state, ...change }
    const same =
      state.definition && next.enabled === state.enabled && timingOf(next.definition) === timingOf(state.definition)
    if (!same && state.enabled && periods.length > 0) periods.at(-1).to = change.at
    if (!same && next.enabled) periods.push({ definition: next.definition, from: change.at, to: now })
    state = next
  }
  return periods
}

/** The occurrences that must have a record, and those that may. */
export function dueOf(activity, now) {
  const { schedule } = activity.revisions[0].definition
  if (schedule.kind === 'EVENT' || schedule.kind === 'AFTER') return { certain: [], possible: [] }
  if (schedule.kind === 'ONCE') return { certain: [schedule.runAt], possible: [schedule.runAt] }
  const within = (margin) =>
    periodsOf(activity, now).flatMap(({ definition, from, to }) =>
      occurrencesOf(definition, from + margin, to - margin),
    )
  return { certain: within(BLUR), possible: within(-BLUR) }
}

export function* occurrences({ activities }) {
  const now = Date.now()
  for (const activity of activities.values()) {
    const { id, runs, revisions } = activity
    const { certain, possible } = dueOf(activity, now)
    const mayHave = new Set(possible)
    const recorded = new Set()
    for (const run of runs.filter(({ cause }) => cause === 'SCHEDULE' || cause === 'CATCH_UP')) {
      const { scheduledAt, coversUntil, occurrenceCount, revision } = run
      const covered = coversUntil
        ? occurrencesOf(revisions[revision - 1].definition, scheduledAt, coversUntil)
        : [scheduledAt]
      if (covered.length !== occurrenceCount)
        yield `Run ${run.id} counts ${occurrenceCount}, and covers ${covered.length}.`
      for (const at of covered) {
        if (recorded.has(at)) yield `Activity ${id} has a second record of ${iso(at)}: run ${run.id}.`
        if (!mayHave.has(at)) yield `Activity ${id} was not due at ${iso(at)}, and has run ${run.id}.`
        recorded.add(at)
      }
    }
    for (const at of certain) if (!recorded.has(at)) yield `Activity ${id} has no record of ${iso(at)}.`
  }
}
