import type { MigrationObject } from '@mikro-orm/core'
import { Initial } from './0001-initial.js'
import { Bounds } from './0002-bounds.js'
import { OldSecret } from './0003-old-secret.js'
import { Shifts } from './0004-shifts.js'
import { SplitRuns } from './0005-split-runs.js'

export const migrations: MigrationObject[] = [
  { name: '0001-initial', class: Initial },
  { name: '0002-bounds', class: Bounds },
  { name: '0003-old-secret', class: OldSecret },
  { name: '0004-shifts', class: Shifts },
  { name: '0005-split-runs', class: SplitRuns },
]
