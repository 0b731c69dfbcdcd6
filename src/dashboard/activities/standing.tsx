import { Switch } from 'radix-ui'
import { mutate } from '../data/client.js'
import {
  type ActivityStateFragment,
  type DisabledReason,
  type ScheduleKind,
  SetEnabledDocument,
} from '../generated/operations.js'
import { attempt } from '../ui/action.js'
import { Badge, type Tone } from '../ui/page.js'
import { Lines } from '../ui/table.js'
import { instantText, Relative } from '../ui/time.js'
import { nameOf } from './naming.js'
import { useRights } from './rights.js'

type Props = { activity: ActivityStateFragment }

const DISABLED: Record<DisabledReason, [Tone, string]> = {
  BY_USER: ['warn', 'Paused'],
  DELETED: ['quiet', 'Deleted'],
  EXHAUSTED: ['quiet', 'Finished'],
  TOO_MANY_FAILURES: ['bad', 'Paused by failures'],
  TOO_MANY_QUOTA_SKIPS: ['bad', 'Paused by quota'],
}

export const isOver = ({ disabledReason }: ActivityStateFragment) =>
  disabledReason === 'DELETED' || disabledReason === 'EXHAUSTED'

/** What fires those that have no occurrences. */
const UNTIMED: Partial<Record<ScheduleKind, string>> = { EVENT: 'On an event', AFTER: 'After another' }

export const isTimed = ({ scheduleKind }: ActivityStateFragment) => !UNTIMED[scheduleKind]

export function StandingBadge({ activity: { disabledReason } }: Props) {
  const [tone, title] = disabledReason ? DISABLED[disabledReason] : (['good', 'Enabled'] as const)
  return <Badge tone={tone}>{title}</Badge>
}

export function NextRun({ activity }: Props) {
  const { enabled, disabledUntil, nextRunAt, nextFiringAt, scheduleKind } = activity
  if (!enabled) {
    return (
      <Lines below={disabledUntil && `until ${instantText(disabledUntil)}`}>
        <StandingBadge activity={activity} />
      </Lines>
    )
  }
  if (nextRunAt && !nextFiringAt) return <span className="muted">All are skipped</span>
  if (!nextFiringAt) return <span className="muted">{UNTIMED[scheduleKind] ?? 'None'}</span>
  return (
    <Lines below={instantText(nextFiringAt)}>
      <Relative at={nextFiringAt} />
    </Lines>
  )
}

export const EnabledSwitch = ({ activity }: Props) => (
  <Switch.Root
    className="switch"
    aria-label={`Enable ${nameOf(activity)}`}
    checked={activity.enabled}
    disabled={!useRights(activity)('setEnabled') || isOver(activity)}
    onCheckedChange={(enabled) => attempt(() => mutate(SetEnabledDocument, { id: activity.id, enabled }))}
  >
    <Switch.Thumb />
  </Switch.Root>
)
