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

export interface Success {
  kind: 'succeeded'
  output: Json
  /** Stored for the run's user in the commit that ends the run, so exactly once. */
  notification?: Message
}

/** The attempt is over, and the run ends or is retried. */
export type Result =
  | Success
  /** `retryAfter` is the least wait that the other side asked for. */
  | { kind: 'failed'; error: RunError; retryable: boolean; retryAfter?: number }
  | { kind: 'noNewCommits'; message: string }
  /** The server's part is done, and a remote worker of this queue carries out the rest as the same attempt. */
  | { kind: 'handedOver'; queue: string; input: Json }
  | { kind: 'cancelled' }
  | { kind: 'timedOut' }
  | { kind: 'lost' }

/** The run ends when its child runs have: one for each of `inputs`, or without them its workflow's steps. */
export interface Children {
  kind: 'children'
  inputs?: Json[]
}

/** The run waits in the database by its kind's `WaitRules`, and holds no slot. */
export interface Wait {
  kind: 'wait'
}

/** What an attempt gives. */
export type Outcome = Result | Children | Wait

/** How a wait ends its run. It is never retried. */
export type WaitEnd = { status: 'SUCCEEDED'; output?: Json } | { status: 'FAILED' | 'TIMED_OUT'; error: RunError }
