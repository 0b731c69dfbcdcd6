import { formatDuration } from '../time/duration.js'
import type { CancellationType } from './enums.js'
import { type Headers, hideHeaders, readHeaders } from './headers.js'
import type { ExecutionInput } from './inputs.js'
import { type JsonObject, withoutBlanks } from './json.js'
import { invalid } from './refusal.js'
import { anyNamesSecret, WHERE_SECRETS_GO } from './secrets.js'
import { readList, readName } from './text.js'

export interface RetryPolicy {
  maximumAttempts?: number
  initialInterval?: number
  backoffCoefficient?: number
  maximumInterval?: number
  nonRetryableErrorTypes?: string[]
}

/** The options that a user set. `policyFor` fills in the rest. */
export interface ExecutionOptions {
  retryPolicy?: RetryPolicy
  scheduleToCloseTimeout?: number
  scheduleToStartTimeout?: number
  startToCloseTimeout?: number
  localRetryThreshold?: number
  cancellationType?: CancellationType
  headers?: Headers
}

export function readAtLeast(
  value: number | null | undefined,
  least: number,
  field: string[],
  unit = '',
): number | undefined {
  if (value != null && value < least)
    throw invalid(field, `${value}${unit} is too small. Give ${least}${unit} or more.`)
  return value ?? undefined
}

const unlessEmpty = <T extends object>(object: T) => (Object.keys(object).length > 0 ? object : undefined)

/** The options as they will be stored. They replace `stored` whole, but for null header values. */
function readPlainHeaders(input: unknown, stored: Headers | undefined): Headers | undefined {
  const headers = readHeaders(input, stored, ['headers'])
  if (!anyNamesSecret(headers)) return headers
  throw invalid(['headers'], `${WHERE_SECRETS_GO} An action reads its own from its environment.`)
}

export function readExecution(
  input: ExecutionInput,
  stored: ExecutionOptions | undefined,
): ExecutionOptions | undefined {
  const retry = input.retryPolicy ?? {}
  const retryPolicy = withoutBlanks<RetryPolicy>({
    maximumAttempts: readAtLeast(retry.maximumAttempts, 0, ['retryPolicy', 'maximumAttempts']),
    initialInterval: readAtLeast(retry.initialInterval, 1, ['retryPolicy', 'initialInterval'], 'ms'),
    backoffCoefficient: readAtLeast(retry.backoffCoefficient, 1, ['retryPolicy', 'backoffCoefficient']),
    maximumInterval: readAtLeast(
      retry.maximumInterval,
      retry.initialInterval ?? 1,
      ['retryPolicy', 'maximumInterval'],
      'ms',
    ),
    nonRetryableErrorTypes:
      retry.nonRetryableErrorTypes &&
      readList(retry.nonRetryableErrorTypes, ['retryPolicy', 'nonRetryableErrorTypes'], readName),
  })
  return unlessEmpty(
    withoutBlanks<ExecutionOptions>({
      retryPolicy: unlessEmpty(retryPolicy),
      scheduleToCloseTimeout: readAtLeast(input.scheduleToCloseTimeout, 1, ['scheduleToCloseTimeout'], 'ms'),
      scheduleToStartTimeout: readAtLeast(input.scheduleToStartTimeout, 1, ['scheduleToStartTimeout'], 'ms'),
      startToCloseTimeout: readAtLeast(input.startToCloseTimeout, 1, ['startToCloseTimeout'], 'ms'),
      localRetryThreshold: input.localRetryThreshold,
      cancellationType: input.cancellationType,
      headers: readPlainHeaders(input.headers, stored?.headers),
    }),
  )
}

export const durationText = (duration: number | undefined) =>
  duration === undefined ? undefined : formatDuration(duration)

/** The input that would save these options as they are. */
export function executionAsInput({ retryPolicy, ...options }: ExecutionOptions): JsonObject {
  return withoutBlanks<JsonObject>({
    retryPolicy:
      retryPolicy &&
      withoutBlanks<JsonObject>({
        ...retryPolicy,
        initialInterval: durationText(retryPolicy.initialInterval),
        maximumInterval: durationText(retryPolicy.maximumInterval),
      }),
    scheduleToCloseTimeout: durationText(options.scheduleToCloseTimeout),
    scheduleToStartTimeout: durationText(options.scheduleToStartTimeout),
    startToCloseTimeout: durationText(options.startToCloseTimeout),
    localRetryThreshold: durationText(options.localRetryThreshold),
    cancellationType: options.cancellationType,
    headers: hideHeaders(options.headers),
  })
}
