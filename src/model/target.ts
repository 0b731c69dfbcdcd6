import type { ExecutionOptions } from './execution.js'
import type { Json } from './json.js'

export interface ChangeTarget {
  type: 'CHANGE'
  action: string
  gitRemote: string
  gitRev: string
  newCommitsOnly?: true
  commitFilter?: string[]
  overrides?: Json
}

export interface WorkflowTarget {
  type: 'WORKFLOW'
  code: string
  version?: number
  input?: Json
  inputsFrom?: string
}

export interface OutboundTarget {
  type: 'OUTBOUND'
  url?: string
  /** An admin wrote this request, so its URL may reach a loopback or private address. */
  trusted?: true
  endpoint?: string
  event?: string
  method?: string
  headers?: Record<string, string>
  body?: Json
}

export interface NotifyTarget {
  type: 'NOTIFY'
  title: string
  message?: string
  url?: string
}

export interface ActionCallTarget {
  type: 'ACTION_CALL'
  action: string
  input?: Json
}

export interface SleepTarget {
  type: 'SLEEP'
  duration: number
}

export type ActivityTarget = ChangeTarget | WorkflowTarget | OutboundTarget | NotifyTarget | ActionCallTarget
export type StepTarget = ChangeTarget | OutboundTarget | NotifyTarget | ActionCallTarget | SleepTarget
export type Target = ActivityTarget | StepTarget

export interface Step {
  id: string
  /** Always filled in: an absent `needs` is stored as the step before. */
  needs: string[]
  target: StepTarget
  execution?: ExecutionOptions
}

export const storedInputOf = (target: Target): Json => ('input' in target ? (target.input ?? null) : null)
