import { Args, ArgsType, Ctx, ID, InputType, Int, Mutation, ObjectType, Resolver, Root } from 'type-graphql'
import { originalRunIdOf } from '../../model/lineage.js'
import { instant } from '../../model/text.js'
import { type ClaimedRun as Claimed, claimRuns } from '../../services/workers/claim.js'
import { finishRun, finishRuns } from '../../services/workers/finish.js'
import { heartbeatRun } from '../../services/workers/heartbeat.js'
import type { Context } from '../context.js'
import { Nullable, OneOf, Required } from '../fields.js'
import { Payload } from '../payload.js'
import { RunPayload } from '../runs/payload.js'
import { Run } from '../runs/run.js'
import { DateTime, Duration, JSONScalar } from '../scalars.js'

@ObjectType({ description: 'A run that a worker now holds.', simpleResolvers: true })
export class ClaimedRun {
  @Required(() => String, 'Pass it to `heartbeatRun` and `finishRun`.')
  lease!: string

  @Required(
    () => DateTime,
    "When the lease began. With `leaseExpiresAt` it gives the lease's length, whatever the worker's clock says.",
  )
  leasedAt!: number

  @Required(() => DateTime, 'With no heartbeat by then, the attempt fails as WORKER_LOST.')
  leaseExpiresAt!: number

  @Required(() => String, 'The code of the action to carry out.')
  action!: string

  @Nullable(() => JSONScalar, 'The headers of its execution options, with their values.')
  headers!: unknown

  @Required(() => ID, "The run's activity.")
  activityId!: string

  @Nullable(() => ID, 'The agent that the activity is bound to.')
  agentId!: string | null

  @Nullable(() => String, 'The conversation in which that agent created it.')
  conversationId!: string | null

  @Nullable(() => JSONScalar, "The activity's `metadata`, in the revision that the run carries out.")
  metadata!: unknown

  @Nullable(() => String, 'The W3C trace context of the run, with `tracingEnabled`.')
  traceparent!: string | null

  @Required(() => Boolean, "The action is a workflow's `inputsFrom`, so its output is a list of inputs.")
  yieldsInputs!: boolean

  @Nullable(() => JSONScalar, "The action's input.")
  input!: unknown

  @Required(
    () => JSONScalar,
    "The facts of a handler's `ctx` in one object, which is much quicker to give for many runs than a field for each.",
  )
  context(@Root() claimed: Claimed) {
    const { run, activityId, runAs, agentId, conversationId, metadata, headers, traceparent, yieldsInputs } = claimed
    return {
      runId: run.id,
      originalRunId: originalRunIdOf(run),
      activityId,
      stepId: run.stepId,
      attempt: run.attempt,
      scheduledAt: instant(run.scheduledAt),
      runAs,
      agentId,
      conversationId,
      metadata,
      headers: headers ?? {},
      traceparent,
      yieldsInputs,
    }
  }

  @Required(() => Run, 'The run.')
  run!: Run
}

@ObjectType({ description: 'The answer to `claimRuns`.', simpleResolvers: true })
export class ClaimRunsPayload extends Payload {
  @Required(() => [ClaimedRun], 'Empty when nothing came within `wait`.')
  claimed!: ClaimedRun[]

  @Required(() => Int, 'How many milliseconds a lease lasts from its claim, and from each heartbeat.')
  leaseLength(@Ctx() { app }: Context) {
    return app.settings.lease
  }
}

@InputType({ description: 'An attempt that succeeded.' })
export class RunSuccessInput {
  @Nullable(() => JSONScalar, "Becomes the run's `output`.")
  output?: unknown
}

@InputType({ description: 'An attempt that failed.' })
export class RunFailureInput {
  @Nullable(() => String, "The error's name, which `nonRetryableErrorTypes` can list.")
  type?: string | null

  @Required(() => String, 'What went wrong, for people.')
  message!: string

  @Nullable(() => Boolean, 'False ends the run, whatever its retry policy.', true)
  retryable?: boolean | null
}

@OneOf()
@InputType({ description: 'How an attempt ended. Give exactly one field.' })
export class RunResultInput {
  @Nullable(() => RunSuccessInput, 'The work is done.')
  succeeded?: RunSuccessInput | null

  @Nullable(() => RunFailureInput, 'The work failed.')
  failed?: RunFailureInput | null

  @Nullable(() => Boolean, 'True: the worker stopped, as it was asked to.')
  cancelled?: boolean | null
}

@ArgsType()
class ClaimRunsArgs {
  @Required(() => [String], 'The codes of the remote actions that this worker can carry out.')
  actions!: string[]

  @Nullable(() => Int, 'The most runs to take: 1,000 at most.', 1)
  limit?: number | null

  @Nullable(() => Duration, 'How long to wait when none is queued. Absent: not at all.')
  wait?: number | null
}

@ArgsType()
class HeartbeatArgs {
  @Required(() => String, 'The lease that `claimRuns` gave.')
  lease!: string

  @Nullable(() => JSONScalar, "Becomes the run's `progress`.")
  progress?: unknown

  @Nullable(() => [String], "Lines to add to the run's `log`.")
  log?: string[] | null
}

@ArgsType()
class FinishRunArgs {
  @Required(() => String, 'The lease that `claimRuns` gave.')
  lease!: string

  @Required(() => RunResultInput, 'How the attempt ended.')
  result!: RunResultInput
}

@InputType({ description: 'The result of one attempt.' })
export class FinishRunInput {
  @Required(() => String, 'The lease that `claimRuns` gave.')
  lease!: string

  @Required(() => RunResultInput, 'How the attempt ended.')
  result!: RunResultInput
}

@ArgsType()
class FinishRunsArgs {
  @Required(() => [FinishRunInput], '1,000 at most.')
  results!: FinishRunInput[]
}

@ObjectType({ description: 'The answer to `finishRuns`.', simpleResolvers: true })
export class FinishRunsPayload extends Payload {
  @Required(
    () => [String],
    'The leases whose results were refused, for which `finishRun` says why. All others are stored.',
  )
  refused!: string[]
}

@Resolver()
export class WorkerResolver {
  @Mutation(() => ClaimRunsPayload, {
    description: 'Leases queued runs of these remote actions, waiting up to `wait` for the first.',
  })
  claimRuns(@Args(() => ClaimRunsArgs) args: ClaimRunsArgs, @Ctx() { app, caller, signal }: Context) {
    return claimRuns(app, caller, args, signal?.())
  }

  @Mutation(() => RunPayload, {
    description: 'Renews the lease. A run that comes back CANCELLING asks the worker to stop.',
  })
  heartbeatRun(@Args(() => HeartbeatArgs) args: HeartbeatArgs, @Ctx() { app, caller }: Context) {
    return heartbeatRun(app, caller, args)
  }

  @Mutation(() => RunPayload, { description: 'Ends the attempt. A result under a lease that has lapsed is refused.' })
  finishRun(@Args(() => FinishRunArgs) args: FinishRunArgs, @Ctx() { app, caller }: Context) {
    return finishRun(app, caller, args)
  }

  @Mutation(() => FinishRunsPayload, { description: 'Ends many attempts, each as `finishRun` would.' })
  finishRuns(@Args(() => FinishRunsArgs) args: FinishRunsArgs, @Ctx() { app, caller }: Context) {
    return finishRuns(app, caller, args)
  }
}
