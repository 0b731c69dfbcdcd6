import {
  Ban,
  CircleCheck,
  CircleDashed,
  CircleSlash,
  CircleStop,
  CircleX,
  LoaderCircle,
  type LucideIcon,
  RotateCw,
  SkipForward,
  TimerOff,
} from 'lucide-react'
import { navigate } from 'wouter/use-browser-location'
import type { RunStatus } from '../generated/operations.js'
import { Badge, type Tone } from '../ui/page.js'
import { instantText } from '../ui/time.js'
import { inWords } from '../ui/words.js'

export const STATUSES: Record<RunStatus, { tone: Tone; Icon: LucideIcon }> = {
  QUEUED: { tone: 'busy', Icon: CircleDashed },
  RUNNING: { tone: 'busy', Icon: LoaderCircle },
  RETRYING: { tone: 'warn', Icon: RotateCw },
  CANCELLING: { tone: 'warn', Icon: CircleStop },
  SUCCEEDED: { tone: 'good', Icon: CircleCheck },
  FAILED: { tone: 'bad', Icon: CircleX },
  TIMED_OUT: { tone: 'bad', Icon: TimerOff },
  REJECTED: { tone: 'bad', Icon: Ban },
  CANCELLED: { tone: 'quiet', Icon: CircleSlash },
  SKIPPED: { tone: 'quiet', Icon: SkipForward },
}

export const ACTIVE: RunStatus[] = ['QUEUED', 'RUNNING', 'RETRYING', 'CANCELLING']
export const FAILING: RunStatus[] = ['FAILED', 'TIMED_OUT', 'REJECTED']

export const isRetryable = (status: RunStatus) => status !== 'SUCCEEDED' && !ACTIVE.includes(status)

export function Status({ status }: { status: RunStatus }) {
  const { tone, Icon } = STATUSES[status]
  return (
    <Badge tone={tone}>
      <Icon className={status === 'RUNNING' ? 'spin' : undefined} /> {inWords(status)}
    </Badge>
  )
}

export interface Outcome {
  id: string
  status: RunStatus
  scheduledAt: string
}

export const outcomeText = ({ status, scheduledAt }: Outcome) => `${inWords(status)}, ${instantText(scheduledAt)}`

/** The latest runs as marks, the newest on the right. Their heights differ too, for those who can't tell the colours. */
export function Outcomes({ runs }: { runs: Outcome[] }) {
  if (runs.length === 0) return <span className="muted">None yet</span>
  return (
    <span
      className="outcomes"
      role="img"
      aria-label={`Newest first: ${runs.map(({ status }) => inWords(status)).join(', ')}`}
    >
      {runs.map((run) => (
        <i
          key={run.id}
          className={STATUSES[run.status].tone}
          title={outcomeText(run)}
          onClick={() => navigate(`/runs/${run.id}`)}
        />
      ))}
    </span>
  )
}
