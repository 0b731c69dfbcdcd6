import { accepted } from '../../../client/index.js'
import { request } from '../../data/client.js'
import { useLoad } from '../../data/live.js'
import { type Field, placeFaults, toInput, type Values } from '../../forms/fields.js'
import { FormFaults } from '../../forms/form-faults.js'
import { PreviewDocument, type PreviewScheduleInput } from '../../generated/operations.js'
import { faultsOf } from '../../ui/faults.js'
import { useSettled } from '../../ui/settled.js'
import { Due, Occurrence } from '../occurrence.js'

const PREVIEWED = /^(schedule\.|(timeZone|startAt|endAt|dstGap|dstRepeat|calendars)$)/
const SHOWN = 6
/** It looks this far ahead for an occurrence that a clock change touches: over a year of daily ones. */
const LOOKED_AT = 400

export const zoneOf = (values: Values) => String(values.timeZone ?? '').trim() || 'UTC'

/** The schedule's part of the input, or null while that cannot be read. */
export function timingOf(fields: Field[], values: Values): Values | null {
  try {
    return toInput(
      fields.filter(({ name }) => PREVIEWED.test(name)),
      values,
      zoneOf(values),
    )
  } catch (error) {
    if (error instanceof FormFaults) return null
    throw error
  }
}

export function usePreview(fields: Field[], values: Values, timing: Values | null) {
  const input = useSettled(timing)
  const { data, error } = useLoad(
    ['preview', input],
    async (signal) => {
      const variables = { input: { ...input, count: LOOKED_AT } as PreviewScheduleInput }
      return { ...accepted((await request(PreviewDocument, variables, signal)).result), zone: zoneOf(input!) }
    },
    { enabled: input !== null, keep: true, poll: 15_000 },
  )
  const isCurrent = JSON.stringify(input) === JSON.stringify(timing)
  const faults = error && isCurrent ? faultsOf(error) : []
  return {
    isBlank: input === null,
    answer: input && !error ? data : undefined,
    /** By the name of their field. Those of no field are under ''. */
    problems: placeFaults(faults, fields, values),
  }
}

export function Preview({ answer, isBlank, problems, mostRuns }: ReturnType<typeof usePreview> & { mostRuns: number }) {
  // Those that are moved to one time are one run.
  const runs = [...new Set(answer?.occurrences.filter(({ skipReason }) => !skipReason).map(({ at }) => at))]
  const end = runs[mostRuns]
  const occurrences = answer?.occurrences.filter(({ at }) => end === undefined || at < end) ?? []
  const later = occurrences.slice(SHOWN).find(({ note, shiftedFrom }) => note && !shiftedFrom)
  const waiting =
    Object.keys(problems).length > 0
      ? (problems[''] ?? 'Correct the schedule to see when it fires.')
      : isBlank && 'Fill in the schedule to see when it fires.'
  return (
    <section className="preview" aria-label="Preview" tabIndex={0}>
      <h3>Next occurrences</h3>
      <p className={answer ? 'described' : 'muted'} role="status">
        {answer?.description ?? waiting}
      </p>
      {answer && occurrences.length === 0 && <p className="muted">No timed occurrence lies ahead.</p>}
      {answer && (
        <ol>
          {occurrences.slice(0, SHOWN).map((occurrence) => (
            <li key={occurrence.shiftedFrom ?? occurrence.at}>
              <Occurrence occurrence={occurrence} zone={answer.zone} />
              <small>
                <Due occurrence={occurrence} />
              </small>
            </li>
          ))}
        </ol>
      )}
      {answer && later && (
        <>
          <h3>Further ahead</h3>
          <Occurrence occurrence={later} zone={answer.zone} />
        </>
      )}
    </section>
  )
}
