import { ID, Int, ObjectType } from 'type-graphql'
import { CatalogChange } from '../catalog/catalog-change.js'
import { AppliedChangeKind } from '../enums.js'
import { Nullable, Required } from '../fields.js'
import { Payload } from '../payload.js'
import { Confirmation } from '../who/types.js'
import { ScheduledActivity } from './activity.js'
import { Occurrence } from './occurrence.js'

@ObjectType({ description: 'The answer to a change of one activity.', simpleResolvers: true })
export class ScheduledActivityPayload extends Payload {
  @Nullable(() => ScheduledActivity, 'The activity as it now is.')
  scheduledActivity!: ScheduledActivity | null

  @Nullable(() => Confirmation, 'Set when an agent asked, and its user must answer first.')
  confirmation!: Confirmation | null

  @Required(() => Boolean, 'True when the idempotency key had been used, and the activity is the earlier one.')
  deduplicated!: boolean
}

@ObjectType({ description: 'What an apply did, or would do, to one activity.', simpleResolvers: true })
export class AppliedChange {
  @Required(() => String, "The activity's node.")
  nodePath!: string

  @Required(() => String, "The activity's key.")
  key!: string

  @Required(() => AppliedChangeKind, 'What happened to it.')
  kind!: AppliedChangeKind

  @Required(() => [String], 'The input fields that an update changed.')
  fields!: string[]

  @Nullable(() => ID, 'Null for an activity that a dry run would create.')
  id!: string | null
}

@ObjectType({ description: 'The answer to `applyScheduledActivities`.', simpleResolvers: true })
export class ApplyPayload extends Payload {
  @Required(() => [AppliedChange], 'One for each activity that was listed or pruned.')
  changes!: AppliedChange[]

  @Required(() => [CatalogChange], 'One for each node, calendar, endpoint and workflow that was listed.')
  catalogChanges!: CatalogChange[]
}

@ObjectType({ description: 'The answer to `previewSchedule`.', simpleResolvers: true })
export class PreviewSchedulePayload extends Payload {
  @Nullable(() => String, 'The schedule in words.')
  description!: string | null

  @Required(() => [Occurrence], 'Its next occurrences, earliest first.')
  occurrences!: Occurrence[]
}

@ObjectType({ description: 'The answer to `backfill`.', simpleResolvers: true })
export class BackfillPayload extends Payload {
  @Required(() => Int, 'How many occurrences were queued.')
  queued!: number

  @Required(() => Int, 'How many already had a run, and were left alone.')
  deduplicated!: number

  @Required(() => Int, 'How many admission rejected, such as for a quota.')
  rejected!: number

  @Nullable(() => String, 'Why it rejected the first of those.')
  message!: string | null
}
