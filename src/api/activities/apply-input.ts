import { InputType } from 'type-graphql'
import { SaveCalendarInput } from '../catalog/calendars.js'
import { SaveEndpointInput } from '../catalog/endpoints.js'
import { SaveProjectNodeInput } from '../catalog/nodes.js'
import { PublishWorkflowInput } from '../catalog/workflows.js'
import { Nullable, Required } from '../fields.js'
import { CreateScheduledActivityInput } from './inputs.js'

@InputType({ description: 'The activities that should exist, and the entries of the catalog that they need.' })
export class ApplyScheduledActivitiesInput {
  @Required(() => [CreateScheduledActivityInput], 'Each needs a key.')
  activities!: CreateScheduledActivityInput[]

  @Nullable(
    () => String,
    "Marks these activities as one set, such as a repository's. Pruning then deletes only that set's.",
  )
  set?: string | null

  @Nullable(() => [SaveProjectNodeInput], 'For admins. Each replaces the stored one, but an absent `state` is kept.')
  nodes?: SaveProjectNodeInput[] | null

  @Nullable(() => [SaveCalendarInput], 'For admins. Each replaces the stored one.')
  calendars?: SaveCalendarInput[] | null

  @Nullable(
    () => [SaveEndpointInput],
    'For admins. Each replaces the stored one, but an absent `enabled` or `routingKey` is kept.',
  )
  endpoints?: SaveEndpointInput[] | null

  @Nullable(
    () => [PublishWorkflowInput],
    'For admins. Each that differs from its latest version is published. An absent `schedule` is kept.',
  )
  workflows?: PublishWorkflowInput[] | null

  @Nullable(
    () => String,
    'Deletes the keyed activities of exactly this node that the list leaves out, among those of its own sets.',
  )
  pruneNodePath?: string | null

  @Nullable(() => Boolean, "Deletes the keyed activities of the list's sets that it leaves out, in every node.")
  pruneSet?: boolean | null

  @Nullable(() => [String], 'Prunes no keys but these, 1,000 at most. It is for a list that is applied in parts.')
  pruneKeys?: string[] | null

  @Nullable(() => Boolean, 'Reports the changes, and makes none.', false)
  dryRun?: boolean | null
}
