// What can be done to all the runs that a list's filters take.
import { CircleStop, RotateCw } from 'lucide-react'
import { toast } from 'sonner'
import { mutateAll } from '../data/bulk.js'
import { useCaller } from '../data/caller.js'
import { now } from '../data/clock.js'
import { ask, question } from '../forms/ask.js'
import { FormFaults } from '../forms/form-faults.js'
import { CancelRunsDocument, RetryRunsDocument, type RunFilter, type RunStatus } from '../generated/operations.js'
import { ActionButton } from '../ui/action.js'
import { plainly } from '../ui/plainly.js'
import { counted, DAY, inWords, iso } from '../ui/words.js'
import { ACTIVE, isRetryable } from './status.js'

const either = new Intl.ListFormat('en', { type: 'disjunction' })

const leftOut = ({ refused, message }: { refused: number; message: string | null }) =>
  refused > 0 ? `${counted(refused, 'run')} cannot be retried. ${plainly(message ?? '')}` : ''

async function confirmRetries(filter: RunFilter) {
  const planned = await mutateAll(RetryRunsDocument, { filter, dryRun: true })
  if (planned.count === 0) {
    const message = leftOut(planned) || 'No run in this range is left to retry. Try an earlier start.'
    throw new FormFaults([{ path: '', message }])
  }
  return question({
    title: `Retry ${counted(planned.count, 'run')}?`,
    about: `Each is fired again with its activity as it is now, oldest first. ${leftOut(planned)}`,
    button: 'Retry',
    async save() {
      const done = await mutateAll(RetryRunsDocument, { filter })
      toast[done.refused > 0 ? 'warning' : 'success'](`Retried ${counted(done.count, 'run')}`, {
        description: leftOut(done),
      })
    },
  })
}

const askToRetry = (filter: RunFilter, statuses: RunStatus[]) =>
  ask<Pick<RunFilter, 'scheduledFrom' | 'scheduledTo'>>({
    title: 'Retry runs',
    about: `This takes the runs of this list whose status is ${either.format(statuses.map((status) => inWords(status).toLowerCase()))}, and that have no retry yet. It counts them first.`,
    fields: [
      { name: 'scheduledFrom', label: 'Scheduled from', kind: 'time', required: true, half: true },
      { name: 'scheduledTo', label: 'To', kind: 'time', half: true, hint: 'Empty is up to now.' },
    ],
    initial: { scheduledFrom: iso(now() - DAY) },
    button: 'Count them',
    save: (range) => confirmRetries({ ...filter, statuses, ...range }),
  })

async function askToCancel(filter: RunFilter): Promise<void> {
  const { count } = await mutateAll(CancelRunsDocument, { filter, dryRun: true })
  if (count === 0) return void toast.info('No run of this list is left to cancel')
  ask({
    title: `Stop ${counted(count, 'run')}?`,
    about: 'This stops all the active runs that these filters take, on every page, and any that are fired meanwhile.',
    button: 'Stop the runs',
    danger: true,
    async save() {
      const done = await mutateAll(CancelRunsDocument, { filter })
      toast.success(`Stopped ${counted(done.count, 'run')}`)
    },
  })
}

export function ActOnRuns({
  filter,
  statuses = ['FAILED', 'TIMED_OUT'],
}: {
  filter: RunFilter
  statuses?: RunStatus[]
}) {
  const { may } = useCaller()
  if (statuses.every(isRetryable) && may('retryRuns')) {
    return (
      <button className="button" onClick={() => askToRetry(filter, statuses)}>
        <RotateCw /> Retry many…
      </button>
    )
  }
  return (
    statuses.every((status) => ACTIVE.includes(status)) &&
    may('cancelRuns') && (
      <ActionButton act={() => askToCancel(filter)}>
        <CircleStop /> Cancel all…
      </ActionButton>
    )
  )
}
