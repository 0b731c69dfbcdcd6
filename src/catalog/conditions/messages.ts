// What passes between `evaluator.ts` and its thread.
import type { RunStatus } from '../../model/enums.js'
import type { Json } from '../../model/json.js'

export type StepResults = Record<string, { status: RunStatus; output: Json }>

export interface Question {
  text: string
  input: Json
  steps: StepResults
}

/** A boolean, or why there is none. */
export type Answer = boolean | string

/** Why the text is no condition, or what it reads. `steps` is null if it may read any. */
export type Analysis = { fault: string } | { steps: string[] | null }

export type ToThread = { analyse: string } | { evaluate: Question[] }
