import { Float, InputType, Int } from 'type-graphql'
import { CancellationType } from '../enums.js'
import { Nullable } from '../fields.js'
import { Duration, JSONScalar } from '../scalars.js'

@InputType({ description: 'How failed attempts are retried.' })
export class RetryPolicyInput {
  @Nullable(() => Int, '0 is unlimited. 5 by default, and 1 for a change or a command.')
  maximumAttempts?: number | null

  @Nullable(() => Duration, 'The wait before the second attempt. 1 second by default.')
  initialInterval?: number | null

  @Nullable(() => Float, 'What each wait is multiplied by. 2 by default.')
  backoffCoefficient?: number | null

  @Nullable(() => Duration, 'The longest wait. 100 seconds by default.')
  maximumInterval?: number | null

  @Nullable(() => [String], 'An error of one of these types ends the run at once.')
  nonRetryableErrorTypes?: string[] | null
}

@InputType({ description: 'Retries, timeouts and cancelling.' })
export class ExecutionOptionsInput {
  @Nullable(() => RetryPolicyInput, 'How failed attempts are retried.')
  retryPolicy?: RetryPolicyInput | null

  @Nullable(() => Duration, 'Bounds the run, all attempts and waits included.')
  scheduleToCloseTimeout?: number | null

  @Nullable(() => Duration, 'Bounds the wait for a free slot or worker. Never retried.')
  scheduleToStartTimeout?: number | null

  @Nullable(() => Duration, 'Bounds one attempt. Retried.')
  startToCloseTimeout?: number | null

  @Nullable(() => Duration, 'A longer backoff gives up its process and waits in the database. 1 minute by default.')
  localRetryThreshold?: number | null

  @Nullable(() => CancellationType, 'WAIT_CANCELLATION_COMPLETED by default.')
  cancellationType?: CancellationType | null

  @Nullable(
    () => JSONScalar,
    'Handed to the action on every attempt. Values read back as null, and null keeps the stored value.',
  )
  headers?: unknown
}
