import { ArgsType, Int, ObjectType } from 'type-graphql'
import { RunReason, Verdict } from '../enums.js'
import { Nullable, Required } from '../fields.js'
import { Run } from '../runs/run.js'
import { DateTime } from '../scalars.js'
import { ScheduledActivity } from './activity.js'

@ObjectType({ description: 'One instant that a schedule yields.', simpleResolvers: true })
export class Occurrence {
  @Required(() => DateTime, 'The nominal time, or the one that a calendar shifts it to, without jitter or deferral.')
  at!: number

  @Required(() => String, "The same instant on the zone's clock, with its offset.")
  local!: string

  @Nullable(() => RunReason, 'Set when a calendar or a mark will skip it.')
  skipReason!: RunReason | null

  @Nullable(() => DateTime, "Set when it will wait for the end of a calendar's period.")
  deferredUntil!: number | null

  @Nullable(() => DateTime, 'Where it lay before a calendar moved it.')
  shiftedFrom!: number | null

  @Nullable(() => String, 'In words, what a clock change or a calendar did to it.')
  note!: string | null
}

@ArgsType()
export class UpcomingArgs {
  @Nullable(() => Int, 'How many: 1,000 at most.', 5)
  count?: number | null
}

@ObjectType({ description: 'An occurrence to come, with its activity.', simpleResolvers: true })
export class UpcomingOccurrence {
  @Required(() => ScheduledActivity, 'Whose occurrence it is.')
  activity!: ScheduledActivity

  @Required(() => Occurrence, 'When, and whether it will be skipped, deferred or shifted.')
  occurrence!: Occurrence
}

@ObjectType({ description: 'Why an activity did or did not run at an instant.', simpleResolvers: true })
export class Explanation {
  @Required(() => Verdict, 'The answer, for programs.')
  verdict!: Verdict

  @Required(() => String, 'The answer, for people.')
  message!: string

  @Nullable(() => Run, 'The record that covers the occurrence, if there is one.')
  run!: Run | null
}
