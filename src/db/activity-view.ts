import type { Definition } from '../model/definition.js'
import type { Standing } from '../model/log-event.js'
import type { Activity, ActivityState } from './entities/activity.js'

/** An activity whole, as services return it. */
export interface ActivityView {
  activity: Activity
  state: ActivityState
  definition: Definition
}

export const standingOf = ({ disabledReason }: Pick<ActivityState, 'disabledReason'>): Standing =>
  disabledReason === null ? 'enabled' : disabledReason === 'DELETED' ? 'deleted' : 'disabled'
