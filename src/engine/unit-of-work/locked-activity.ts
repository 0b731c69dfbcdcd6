import { type ActivityView, standingOf } from '../../db/activity-view.js'
import type { Activity, ActivityState } from '../../db/entities/activity.js'
import type { Definition } from '../../model/definition.js'
import type { ActivityEventType } from '../../model/enums.js'
import type { LogEvent, Standing } from '../../model/log-event.js'
import type { OpenRun, Revised } from './open-run.js'

/** An activity whose lock a transaction holds: it changes `state`, and the unit of work writes what differs from `saved`. */
export class LockedActivity {
  /** Its `nextRunAt` or `lastRun` has changed, and the log has yet to hear of it. */
  ran = false
  /** Its active top-level runs that the unit of work has open, oldest first. */
  active: OpenRun[] = []
  /** Its `activity` row. Only services read it, since firing has no use for it. */
  row?: Activity
  private announcedRevision: number
  private announcedStanding: Standing

  constructor(
    readonly state: ActivityState,
    /** Null until it is first written. */
    public saved: ActivityState | null,
    public revised: Revised,
    private readonly events: LogEvent[],
  ) {
    this.announcedRevision = state.revision
    this.announcedStanding = standingOf(state)
  }

  get id(): string {
    return this.state.id
  }

  get definition(): Definition {
    return this.revised.definition
  }

  get view(): ActivityView {
    return { activity: this.row!, state: this.state, definition: this.definition }
  }

  /** Logs an event that leads from the activity as last announced to the activity as it is. */
  announce(type: ActivityEventType): void {
    const { id, revision } = this.state
    const standing = standingOf(this.state)
    const same = revision === this.announcedRevision && standing === this.announcedStanding
    this.events.push(
      same
        ? ['activity', type, id, revision, standing]
        : ['activity', type, id, revision, standing, this.announcedRevision, this.announcedStanding],
    )
    this.announcedRevision = revision
    this.announcedStanding = standing
  }
}
