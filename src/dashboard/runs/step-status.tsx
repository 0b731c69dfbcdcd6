import { Hourglass } from 'lucide-react'
import type { ChildRunFragment } from '../generated/operations.js'
import { Badge } from '../ui/page.js'
import { instantText } from '../ui/time.js'
import { Status, STATUSES } from './status.js'
import { troubleOf } from './trouble.js'

type Step = Pick<ChildRunFragment, 'status' | 'reason' | 'message' | 'error' | 'attempt' | 'stepId' | 'waitsUntil'>

const WAITS: Record<string, string> = {
  SLEEP: 'Sleeps until',
  WAIT_FOR_EVENT: 'Waits for an event, at most until',
  APPROVAL: 'Waits for an approval, at most until',
}

export const toneOfStep = ({ status, waitsUntil }: Step) => (waitsUntil ? 'warn' : STATUSES[status].tone)

/** To the API a step that waits is running, though nothing happens. */
export const StepStatus = ({ run }: { run: Step }) =>
  run.waitsUntil ? (
    <Badge tone={toneOfStep(run)}>
      <Hourglass /> Waiting
    </Badge>
  ) : (
    <Status status={run.status} />
  )

/** Why it stands as it does. `type` is its step's, where the caller may read the workflow. */
export function remarkOnStep(run: Step, type = ''): string | null {
  if (run.waitsUntil) return `${WAITS[type] ?? 'Waits at most until'} ${instantText(run.waitsUntil)}`
  if (run.stepId !== null && run.status === 'SUCCEEDED' && run.attempt === 0)
    return 'Kept from the run that this one retries'
  return troubleOf(run)
}
