import type { Json } from './json.js'

export interface RunError {
  type: string
  message: string
}

export interface Message {
  title: string
  message?: string
  url?: string
}

/** How an attempt ended. */
export type Outcome =
  /** A `notification` is stored for the run's user in the commit that ends the run, so exactly once. */
  | { kind: 'succeeded'; output: Json; notification?: Message }
  /** `retryAfter` is the least wait that the other side asked for. */
  | { kind: 'failed'; error: RunError; retryable: boolean; retryAfter?: number }
  | { kind: 'noNewCommits'; message: string }
  /** The server's part is done, and a remote worker carries out the rest as the same attempt. */
  | { kind: 'handedOver'; action: string; input: Json }
  | { kind: 'cancelled' }
  | { kind: 'timedOut' }
  | { kind: 'lost' }
