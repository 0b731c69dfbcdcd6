import type { ActivityState } from '../../db/entities/activity.js'
import { ownerOf } from '../../model/definition.js'
import type { Json } from '../../model/json.js'
import type { Outcome } from '../../model/outcome.js'
import type { LogBuffer } from '../runs/log-buffer.js'
import type { Changes } from '../unit-of-work/changes.js'
import type { OpenRun } from '../unit-of-work/open-run.js'
import type { LocalAttempt } from './local-attempt.js'

export type HeldAttempt = LocalAttempt<HeldRun>

/** A run that this server has taken. */
export class HeldRun {
  /**
   * `reserved` until the claim commits; `backingOff` before a local retry; `waiting` for a slot; `running` while it has
   * one; `reporting` until the database has its result.
   */
  phase: 'reserved' | 'backingOff' | 'waiting' | 'running' | 'reporting' = 'reserved'
  attempt: HeldAttempt | null = null
  /** Its first attempt, where that was made before the instant. */
  presigned: HeldAttempt | null = null
  /** What the database has yet to hear. */
  report: Report | null = null
  /** Its index in `RunningRuns`, while it is among them. */
  place = 0
  /** The completer has it listed. */
  isDue = false
  /** An earlier report is on its way, and the next must wait for it. */
  writing = false
  /** Readings of its row that are under way. It does not start until they are back. */
  doubts = 0
  /** A signal for it came before the reply to the commit that took it. */
  signalledEarly = false
  /** When its log and progress were last written, by the monotonic clock. */
  lastStreamed = -Infinity
  readonly id: string
  readonly queue: string
  readonly owner: string
  /** Its share of the server's memory: one for each KiB. */
  readonly weight: number
  readonly input: Json
  /** Its activity's state as the claim left it, until this server next takes its lock. */
  state: ActivityState | undefined
  /** For a workflow's only open step: its parent as the claim left it, until this server next takes the lock. */
  parent: OpenRun | undefined
  /** The config version at the claim. */
  readonly claimedIn: number

  constructor(
    /** The run as this server last wrote or read it. */
    public run: OpenRun,
    { activities, runs, documents, configVersion }: Changes,
  ) {
    this.id = run.row.id
    this.queue = run.row.queue!
    this.owner = ownerOf(run.definition)
    const parent = run.row.stepId === null ? undefined : runs.get(run.row.parentId!)
    this.parent = parent?.row.plan!.open === 1 ? parent : undefined
    this.weight = 1 + ((documents.sizeOf(run) + (this.parent ? documents.sizeOf(this.parent) : 0)) >> 10)
    this.input = documents.inputOf(run)
    this.state = activities.get(run.row.activityId)?.state
    this.claimedIn = configVersion
  }
}

/** What has happened to a held run since its last write. */
export interface Report {
  start?: { number: number; at: number }
  log?: LogBuffer
  progress?: Json
  commitSha?: string
  end?: { number: number; outcome: Outcome; at: number; bytes: number }
  handBack?: true
  /** Read the row: somebody else may have changed it. */
  verify?: true
}
