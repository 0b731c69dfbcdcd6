import { Args, ArgsType, Ctx, ID, InputType, Mutation, Query, Resolver } from 'type-graphql'
import { cancelRuns } from '../../services/runs/cancel-many.js'
import { cancelRun } from '../../services/runs/cancel.js'
import { listRuns } from '../../services/runs/list.js'
import { findRun } from '../../services/runs/read.js'
import { retryRuns } from '../../services/runs/retry-many.js'
import { retryRun } from '../../services/runs/retry.js'
import { runNow } from '../../services/runs/run-now.js'
import { runStatistics } from '../../services/runs/statistics.js'
import { BulkArgs, BulkPayload } from '../bulk.js'
import type { Context } from '../context.js'
import { RunCause, RunStatus } from '../enums.js'
import { Nullable, Required } from '../fields.js'
import { IdArgs } from '../id-args.js'
import { PageArgs } from '../paging.js'
import { DateTime, Duration, JSONScalar } from '../scalars.js'
import { RunConnection } from './connection.js'
import { RunPayload } from './payload.js'
import { Run } from './run.js'
import { RunBucket } from './statistics.js'

@InputType({ description: 'Fields combine with AND. An absent, null or empty field does not restrict.' })
export class RunFilter {
  @Nullable(() => ID, 'The runs of this activity.')
  scheduledActivityId?: string | null

  @Nullable(() => String, 'This node and everything below it.')
  underNodePath?: string | null

  @Nullable(() => [RunStatus], 'Any of these statuses.')
  statuses?: RunStatus[] | null

  @Nullable(() => RunCause, 'Fired by this.')
  cause?: RunCause | null

  @Nullable(() => DateTime, 'A `scheduledAt` at or after this instant.')
  scheduledFrom?: number | null

  @Nullable(() => DateTime, 'A `scheduledAt` at or before this instant.')
  scheduledTo?: number | null

  @Nullable(() => Boolean, 'Whether a retry of it exists.')
  retried?: boolean | null
}

@ArgsType()
class ManyRunsArgs extends BulkArgs {
  @Required(() => RunFilter, 'Which runs.')
  filter!: RunFilter
}

@ArgsType()
class RunsArgs extends PageArgs {
  @Nullable(() => RunFilter, 'Which runs. Absent: all.')
  filter?: RunFilter | null
}

@ArgsType()
class RunStatisticsArgs {
  @Required(() => DateTime, 'The start of the first bucket.')
  from!: number

  @Required(() => DateTime, 'The end of the last bucket, not included.')
  to!: number

  @Required(() => Duration, 'The length of each bucket. There may be 1,000 at most.')
  bucket!: number

  @Nullable(() => RunFilter, 'Which runs to count. Absent: all.')
  filter?: RunFilter | null
}

@ArgsType()
class RunNowArgs extends IdArgs {
  @Nullable(() => JSONScalar, 'Replaces the stored input, for this run alone.')
  input?: unknown

  @Nullable(() => String, 'A second call with the same key on the same activity returns the first run.')
  idempotencyKey?: string | null
}

@Resolver()
export class RunResolver {
  @Query(() => Run, {
    nullable: true,
    description: 'One run, top-level or child. Null when the caller sees none with that id.',
  })
  run(@Args(() => IdArgs) args: IdArgs, @Ctx() { app, caller }: Context) {
    return findRun(app, caller, args)
  }

  @Query(() => RunConnection, {
    description: 'Top-level runs, newest first, skipped and rejected occurrences among them.',
  })
  runs(@Args(() => RunsArgs) args: RunsArgs, @Ctx() { app, caller }: Context) {
    return listRuns(app, caller, args)
  }

  @Query(() => [RunBucket], {
    description: 'Outcomes and lateness over time, for charts: every bucket of the range, oldest first.',
  })
  runStatistics(@Args(() => RunStatisticsArgs) args: RunStatisticsArgs, @Ctx() { app, caller }: Context) {
    return runStatistics(app, caller, args)
  }

  @Mutation(() => RunPayload, {
    description: 'Fires an activity now, also when disabled, through the same checks as a timed firing.',
  })
  runNow(@Args(() => RunNowArgs) args: RunNowArgs, @Ctx() { app, caller }: Context) {
    return runNow(app, caller, args)
  }

  @Mutation(() => RunPayload, {
    description: 'Cancels an active run and its children, on whichever server or worker holds them.',
  })
  cancelRun(@Args(() => IdArgs) args: IdArgs, @Ctx() { app, caller }: Context) {
    return cancelRun(app, caller, args)
  }

  @Mutation(() => BulkPayload, {
    description: 'Cancels the active top-level runs that the filter takes, newest first.',
  })
  cancelRuns(@Args(() => ManyRunsArgs) args: ManyRunsArgs, @Ctx() { app, caller }: Context) {
    return cancelRuns(app, caller, args)
  }

  @Mutation(() => RunPayload, {
    description: 'Fires again a top-level run that did not succeed, as a new run with the present definition.',
  })
  retryRun(@Args(() => IdArgs) args: IdArgs, @Ctx() { app, caller }: Context) {
    return retryRun(app, caller, args)
  }

  @Mutation(() => BulkPayload, {
    description:
      'Retries the runs that have no retry, oldest first: failed and timed-out ones, unless the filter names statuses.',
  })
  retryRuns(@Args(() => ManyRunsArgs) args: ManyRunsArgs, @Ctx() { app, caller }: Context) {
    return retryRuns(app, caller, args)
  }
}
