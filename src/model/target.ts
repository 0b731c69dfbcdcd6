import type { ExecutionOptions } from './execution.js'
import type { Json } from './json.js'

/** What a run carries out, as it is stored. Its other fields are known only in its kind's folder under `targets/`. */
export interface Target {
  type: string
  /** For a kind that takes one: the run's input, unless the firing brings another. */
  input?: Json
}

/** A step's `if`. */
export interface Condition {
  text: string
  /** The steps whose results it needs. */
  reads: string[]
}

export interface Step {
  id: string
  /** Always filled in: an absent `needs` is stored as the step before. */
  needs: string[]
  target: Target
  execution?: ExecutionOptions
  condition?: Condition
  continueOnFailure?: true
}

export const storedInputOf = (target: Target): Json => target.input ?? null
