// All that the API says of each kind of target.
import { InputType, Int, registerEnumType } from 'type-graphql'
import { Nullable, OneOf, Required } from '../fields.js'
import { Duration, JSONScalar } from '../scalars.js'

const ACTIVITY_TYPES = {
  CHANGE: { description: 'An action carried out on a node at a git revision.' },
  WORKFLOW: { description: 'A published graph of steps.' },
  OUTBOUND: { description: 'A signed HTTP request.' },
  NOTIFY: { description: 'A notification for the user that it runs as.' },
  ACTION_CALL: { description: 'One call of an action.' },
}

export const ActivityType = Object.fromEntries(Object.keys(ACTIVITY_TYPES).map((type) => [type, type]))

registerEnumType(ActivityType, {
  name: 'ActivityType',
  description: 'The kind of target that an activity has.',
  valuesConfig: ACTIVITY_TYPES,
})

@InputType({ description: "An action carried out on the activity's node at a git revision." })
export class ChangeInput {
  @Required(() => String, 'The code of the action.')
  action!: string

  @Required(() => String, "The name of one of the project's git remotes.")
  gitRemote!: string

  @Required(() => String, 'A branch, tag or commit, resolved at each firing.')
  gitRev!: string

  @Nullable(() => Boolean, 'Skips a firing when nothing was committed since the last one that succeeded.')
  newCommitsOnly?: boolean | null

  @Nullable(() => [String], 'With `newCommitsOnly`: only commits that touch one of these globs count.')
  commitFilter?: string[] | null

  @Nullable(() => JSONScalar, 'Handed to the action in its input.')
  overrides?: unknown
}

@InputType({ description: 'A run of a published workflow.' })
export class WorkflowCallInput {
  @Required(() => String, 'The code of the workflow.')
  code!: string

  @Nullable(() => Int, 'Absent: the latest version that is published at fire time.')
  version?: number | null

  @Nullable(() => JSONScalar, "The workflow's input. Its strings may hold templates.")
  input?: unknown

  @Nullable(() => Boolean, 'The input is data: nothing in it is read as a template.')
  literal?: boolean | null

  @Nullable(() => String, 'An action that turns the occurrence into a list of inputs. Each input gets a child run.')
  inputsFrom?: string | null
}

@InputType({ description: 'An HTTP request to exactly one of `url` and `endpoint`.' })
export class OutboundInput {
  @Nullable(() => String, "An http or https URL. Only an admin's may reach a private address.")
  url?: string | null

  @Nullable(() => String, 'The code of a saved endpoint.')
  endpoint?: string | null

  @Nullable(() => String, 'The `type` of the default body: activity.fired when absent.')
  event?: string | null

  @Nullable(() => String, 'POST by default.')
  method?: string | null

  @Nullable(
    () => JSONScalar,
    "Values read back as null, and null keeps the stored value unless the URL's origin changes.",
  )
  headers?: unknown

  @Nullable(() => JSONScalar, 'Sent in place of the default body. Its strings may hold templates.')
  body?: unknown
}

@InputType({ description: 'A notification for the user that the activity runs as.' })
export class NotifyInput {
  @Required(() => String, 'Its headline. It may hold templates.')
  title!: string

  @Nullable(() => String, 'Its text. It may hold templates.')
  message?: string | null

  @Nullable(() => String, 'An http or https link to go with it.')
  url?: string | null
}

@InputType({ description: 'One call of an action.' })
export class ActionCallInput {
  @Required(() => String, 'The code of the action.')
  action!: string

  @Nullable(() => JSONScalar, "The action's input. Its strings may hold templates.")
  input?: unknown

  @Nullable(() => Boolean, 'The input is data: nothing in it is read as a template.')
  literal?: boolean | null
}

@InputType({ description: "A wait for a trigger event of the activity's project." })
export class WaitForEventInput {
  @Required(() => String, "The event's source, exactly.")
  source!: string

  @Nullable(() => String, "The event's type, exactly. Absent: any.")
  type?: string | null

  @Nullable(() => JSONScalar, 'As in `onEvent`, and it may hold templates.')
  match?: unknown

  @Required(() => Duration, 'After this long the step ends TIMED_OUT.')
  timeout!: number
}

@InputType({ description: 'A wait for a person to approve or deny.' })
export class ApprovalInput {
  @Required(() => String, 'What is asked, and all that an approver sees of the run. It may hold templates.')
  title!: string

  @Nullable(() => [String], 'Whose members may answer. Admins always may.')
  groups?: string[] | null

  @Required(() => Duration, 'After this long the step ends TIMED_OUT.')
  timeout!: number
}

@OneOf()
@InputType({ description: 'What a firing does. Give exactly one field.' })
export class TargetInput {
  @Nullable(() => ChangeInput, 'Carries out an action at a git revision.')
  change?: ChangeInput | null

  @Nullable(() => WorkflowCallInput, 'Runs a workflow.')
  workflow?: WorkflowCallInput | null

  @Nullable(() => OutboundInput, 'Sends a signed HTTP request.')
  outbound?: OutboundInput | null

  @Nullable(() => NotifyInput, 'Stores and pushes a notification.')
  notify?: NotifyInput | null

  @Nullable(() => ActionCallInput, 'Calls an action.')
  actionCall?: ActionCallInput | null
}

@OneOf()
@InputType({ description: 'What a step does. Give exactly one field.' })
export class StepTargetInput {
  @Nullable(() => ChangeInput, 'Carries out an action at a git revision.')
  change?: ChangeInput | null

  @Nullable(() => ActionCallInput, 'Calls an action.')
  actionCall?: ActionCallInput | null

  @Nullable(() => OutboundInput, 'Sends a signed HTTP request.')
  outbound?: OutboundInput | null

  @Nullable(() => NotifyInput, 'Stores and pushes a notification.')
  notify?: NotifyInput | null

  @Nullable(() => Duration, 'Waits this long, and holds no slot meanwhile.')
  sleep?: number | null

  @Nullable(
    () => WaitForEventInput,
    "Succeeds with the payload of the first matching event since the workflow's run began.",
  )
  waitForEvent?: WaitForEventInput | null

  @Nullable(() => ApprovalInput, 'Asks people, and waits for the first answer.')
  approval?: ApprovalInput | null
}
