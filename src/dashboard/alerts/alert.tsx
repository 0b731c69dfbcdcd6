import { CirclePause, CircleX, ClockAlert, type LucideIcon, Unplug } from 'lucide-react'
import { Link } from 'wouter'
import type { AlertKind, AlertRowFragment } from '../generated/operations.js'
import { Badge } from '../ui/page.js'
import { plainly } from '../ui/plainly.js'
import { Instant } from '../ui/time.js'

export const ALERT_KINDS: Record<AlertKind, { title: string; Icon: LucideIcon }> = {
  FAILING: { title: 'Failing', Icon: CircleX },
  OVERDUE: { title: 'Overdue', Icon: ClockAlert },
  NO_WORKER: { title: 'No worker', Icon: Unplug },
  DISABLED: { title: 'Switched off', Icon: CirclePause },
}

type Props = { alert: AlertRowFragment }

export function AlertBadge({ alert: { kind, resolvedAt } }: Props) {
  const { title, Icon } = ALERT_KINDS[kind]
  return (
    <Badge tone={resolvedAt ? 'quiet' : 'bad'}>
      <Icon /> {title}
    </Badge>
  )
}

/** On the page of its activity. */
export function AlertNotice({ alert: { kind, message, openedAt, run } }: Props) {
  const { title, Icon } = ALERT_KINDS[kind]
  return (
    <p className="notice bad alert">
      <Icon />
      <span>
        <strong>
          {title} since <Instant at={openedAt} />.
        </strong>{' '}
        {plainly(message)} {run && <Link href={`/runs/${run.id}`}>View the run</Link>}
      </span>
    </p>
  )
}
