import { ID, InputType, Int } from 'type-graphql'
import { DayShift, DstGapPolicy, DstRepeatPolicy, RunStatus } from '../enums.js'
import { Nullable, OneOf, Required } from '../fields.js'
import { DateTime, Duration, JSONScalar } from '../scalars.js'

@InputType({ description: "Which trigger events of the activity's project fire it." })
export class EventMatchInput {
  @Required(() => String, "The event's source, exactly.")
  source!: string

  @Nullable(() => String, "The event's type, exactly. Absent: any.")
  type?: string | null

  @Nullable(() => JSONScalar, 'Matches an event whose payload contains this document.')
  match?: unknown
}

@InputType({ description: "Which runs of another activity fire it. Such a run's output is the event's payload." })
export class AfterInput {
  @Required(() => String, 'The key of an activity on the same node.')
  key!: string

  @Nullable(() => [RunStatus], 'The statuses in which its top-level runs must end.', ['SUCCEEDED'])
  on?: RunStatus[] | null
}

@OneOf()
@InputType({ description: 'When to fire. Give exactly one field.' })
export class ScheduleSpec {
  @Nullable(() => String, 'Five fields: minute, hour, day of month, month, day of week.')
  cron?: string | null

  @Nullable(() => DateTime, 'An instant in the past fires at once.')
  runAt?: number | null

  @Nullable(() => String, 'An RFC 5545 rule. Its DTSTART is `startAt`, read in `timeZone`.')
  rrule?: string | null

  @Nullable(() => Duration, 'Elapsed time counted from `startAt`, 1 second at least.')
  every?: number | null

  @Nullable(() => EventMatchInput, 'Each trigger event that matches.')
  onEvent?: EventMatchInput | null

  @Nullable(() => AfterInput, 'The end of each run of another activity.')
  after?: AfterInput | null
}

@InputType({ description: 'A calendar in whose periods the activity does not fire.' })
export class CalendarRuleInput {
  @Required(() => String, 'The code of a saved calendar.')
  code!: string

  @Nullable(() => Boolean, 'True: an occurrence inside the calendar waits for its end. False: it is skipped.', false)
  defer?: boolean | null

  @Nullable(
    () => DayShift,
    'Moves an occurrence that the calendar covers to the same time on the nearest free day. Not with `defer`.',
  )
  shift?: DayShift | null
}

/** How a schedule is laid on the clock: the same when previewed, created and updated. */
@InputType()
export abstract class ClockInput {
  @Nullable(() => String, 'An IANA name. UTC by default.')
  timeZone?: string | null

  @Nullable(() => DateTime, 'No occurrence comes before it. It anchors `every` and `rrule`.')
  startAt?: number | null

  @Nullable(() => DateTime, 'No occurrence comes after it.')
  endAt?: number | null

  @Nullable(() => [CalendarRuleInput], 'Calendars that skip, defer or shift occurrences.')
  calendars?: CalendarRuleInput[] | null

  @Nullable(() => DstGapPolicy, 'For a wall time that a clock change leaves out. RUN_AFTER by default.')
  dstGap?: DstGapPolicy | null

  @Nullable(() => DstRepeatPolicy, 'For a wall time that a clock change repeats. FIRST by default.')
  dstRepeat?: DstRepeatPolicy | null
}

@InputType({ description: 'A schedule to try out.' })
export class PreviewScheduleInput extends ClockInput {
  @Required(() => ScheduleSpec, 'When it would fire.')
  schedule!: ScheduleSpec

  @Nullable(() => ID, 'The activity that is being edited, whose marked occurrences are then shown as skipped.')
  activityId?: string | null

  @Nullable(() => DateTime, 'Occurrences strictly after this instant. Now by default.')
  after?: number | null

  @Nullable(() => Int, '1,000 at most.', 5)
  count?: number | null
}
