import type { Optional } from '../../model/inputs.js'
import type { Json } from '../../model/json.js'

export type ChangeInput = { action: string; gitRemote: string; gitRev: string } & Optional<{
  newCommitsOnly: boolean
  commitFilter: string[]
  overrides: unknown
}>

export interface ChangeTarget {
  type: 'CHANGE'
  action: string
  gitRemote: string
  gitRev: string
  newCommitsOnly?: true
  commitFilter?: string[]
  overrides?: Json
}
