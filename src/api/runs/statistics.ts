import { Float, Int, ObjectType } from 'type-graphql'
import { Nullable, Required } from '../fields.js'
import { DateTime } from '../scalars.js'

@ObjectType({
  description:
    'Milliseconds from `scheduledAt` to `startedAt`. Jitter, deferral and waiting in a queue are part of it.',
  simpleResolvers: true,
})
export class Lateness {
  @Required(() => Float, 'Half of the runs were no later.')
  p50!: number

  @Required(() => Float, '95 in 100 were no later.')
  p95!: number

  @Required(() => Float, '99 in 100 were no later.')
  p99!: number

  @Required(() => Float, 'The latest of them.')
  max!: number
}

@ObjectType({
  description: 'The top-level runs that were fired in one stretch of time, by where they stand now.',
  simpleResolvers: true,
})
export class RunBucket {
  @Required(() => DateTime, "The bucket's first instant.")
  from!: number

  @Required(() => DateTime, 'The instant after its last.')
  to!: number

  @Required(
    () => Boolean,
    'One call counts the newest 200,000 runs. False for the buckets that this may have cut short.',
  )
  complete!: boolean

  @Required(() => Int, 'The sum of the other counts.')
  total!: number

  @Required(() => Int, 'QUEUED, RUNNING, RETRYING or CANCELLING.')
  active!: number

  @Required(() => Int, 'Those that ended SUCCEEDED.')
  succeeded!: number

  @Required(() => Int, 'Those that ended FAILED.')
  failed!: number

  @Required(() => Int, 'Those that ended TIMED_OUT.')
  timedOut!: number

  @Required(() => Int, 'Those that ended CANCELLED.')
  cancelled!: number

  @Required(() => Int, 'SKIPPED records. One that stands for several occurrences counts once.')
  skipped!: number

  @Required(() => Int, 'Those that admission refused.')
  rejected!: number

  @Nullable(() => Lateness, 'Of those whose cause is SCHEDULE. Null when none has started.')
  lateness!: Lateness | null
}
