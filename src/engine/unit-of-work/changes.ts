import type { ActivityState } from '../../db/entities/activity.js'
import type { PastAttempt } from '../../db/entities/run.js'
import type { Documents } from './documents.js'
import type { LockedActivity } from './locked-activity.js'
import type { OpenRun } from './open-run.js'

/** What the rest of a server sees of a unit of work, as it is written and after its commit. */
export interface Changes {
  readonly configVersion: number
  /** For a firing that is prepared early: its instant, before which nothing is committed. */
  readonly commitAt?: number
  readonly activities: ReadonlyMap<string, LockedActivity>
  readonly runs: ReadonlyMap<string, OpenRun>
  readonly documents: Documents
  readonly written: { runs: OpenRun[]; states: ActivityState[]; attempts: PastAttempt[] }
  /** Runs whose holders must look at them again. */
  readonly signals: string[]
}
