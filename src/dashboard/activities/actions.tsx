import { CirclePause, CirclePlay, FileInput, History, Pencil, Play, Trash2 } from 'lucide-react'
import { toast } from 'sonner'
import { navigate } from 'wouter/use-browser-location'
import { useCaller } from '../data/caller.js'
import { mutate, mutateOnce } from '../data/client.js'
import { now } from '../data/clock.js'
import { ask } from '../forms/ask.js'
import type { Field } from '../forms/fields.js'
import {
  type ActivityNameFragment,
  type ActivityStateFragment,
  BackfillDocument,
  DeleteActivityDocument,
  type FiredRunFragment,
  RunNowDocument,
  SetEnabledDocument,
} from '../generated/operations.js'
import { attempt } from '../ui/action.js'
import { Menu } from '../ui/menu.js'
import { plainly } from '../ui/plainly.js'
import { counted, DAY, iso } from '../ui/words.js'
import { nameOf } from './naming.js'
import { useRights } from './rights.js'
import { isOver, isTimed } from './standing.js'

export const AWAITS_APPROVAL = 'Your user has been asked to confirm this.'
export const PAUSING = 'Runs under way go on. What comes due meanwhile is not caught up.'
export const DELETING = 'The history stays, queued runs are cancelled, and running ones finish.'

export const PAUSE_FIELDS: Field[] = [
  { name: 'until', label: 'Until', kind: 'time', hint: 'Leave it empty to pause until somebody enables it.' },
  { name: 'note', label: 'Note', placeholder: 'Why, for whoever looks later' },
]

/** Says what became of a firing, which admission may have skipped or rejected. `lead` comes before that. */
export function announceRun(
  activity: ActivityNameFragment,
  { id, status, message }: FiredRunFragment,
  lead = '',
): void {
  const action = { label: 'View run', onClick: () => navigate(`/runs/${id}`) }
  if (status === 'SKIPPED' || status === 'REJECTED') {
    const title = `${lead}The run of ${nameOf(activity)} was ${status.toLowerCase()}`
    toast.warning(title, { description: message && plainly(message), action, duration: 10_000 })
  } else toast.success(`${lead}Fired ${nameOf(activity)}`, { action })
}

export async function runNow(activity: ActivityNameFragment, input?: unknown): Promise<void> {
  const { run, deduplicated } = await mutateOnce(RunNowDocument, { id: activity.id, input })
  if (run) announceRun(activity, run, deduplicated ? 'Your earlier try had gone through. ' : '')
  else toast.info(AWAITS_APPROVAL)
}

const askForInput = (activity: ActivityNameFragment) =>
  ask<{ input: unknown }>({
    title: `Run ${nameOf(activity)}`,
    about: 'This input replaces the stored one, for this run alone.',
    fields: [{ name: 'input', label: 'Input', kind: 'json', required: true, placeholder: '{ }' }],
    button: 'Run now',
    save: ({ input }) => runNow(activity, input),
  })

const askToPause = (activity: ActivityStateFragment) =>
  ask<{ until?: string; note?: string }>({
    title: `Pause ${nameOf(activity)}`,
    about: PAUSING,
    fields: PAUSE_FIELDS,
    initial:
      activity.disabledReason === 'BY_USER' ? { until: activity.disabledUntil, note: activity.disabledNote } : {},
    button: 'Pause',
    save: async (input) => void (await mutate(SetEnabledDocument, { id: activity.id, enabled: false, ...input })),
  })

const askToBackfill = (activity: ActivityNameFragment) =>
  ask<{ from: string; to: string }>({
    title: `Backfill ${nameOf(activity)}`,
    about: 'Queues the occurrences in this range that never ran, oldest first, 1,000 at most.',
    fields: [
      { name: 'from', label: 'From', kind: 'time', required: true, half: true },
      { name: 'to', label: 'To', kind: 'time', required: true, half: true },
    ],
    initial: { from: iso(now() - DAY), to: iso(now()) },
    button: 'Backfill',
    async save(range) {
      const { queued, deduplicated } = await mutate(BackfillDocument, { id: activity.id, ...range })
      const description = deduplicated > 0 && `${counted(deduplicated, 'occurrence')} had run already.`
      toast.success(`Queued ${counted(queued, 'run')}`, { description })
    },
  })

const askToDelete = (activity: ActivityNameFragment) =>
  ask({
    title: `Delete ${nameOf(activity)}?`,
    about: `It will never fire again. ${DELETING}`,
    button: 'Delete',
    danger: true,
    async save() {
      const { confirmation } = await mutate(DeleteActivityDocument, { id: activity.id })
      if (confirmation) toast.info(AWAITS_APPROVAL)
      else toast.success(`Deleted ${nameOf(activity)}`)
    },
  })

export function ActivityMenu({ activity }: { activity: ActivityStateFragment }) {
  const { id, enabled } = activity
  const may = useRights(activity)
  const { isAdmin, username } = useCaller()
  const mayDirect = isAdmin || username === (activity.runAs ?? activity.createdBy)
  const maySwitch = may('setEnabled') && !isOver(activity)
  const enable = () => attempt(() => mutate(SetEnabledDocument, { id, enabled: true }))
  return (
    <Menu
      label={`Actions for ${nameOf(activity)}`}
      items={[
        may('runNow') && { title: 'Run now', Icon: Play, act: () => attempt(() => runNow(activity)) },
        may('runNow') && mayDirect && { title: 'Run with input…', Icon: FileInput, act: () => askForInput(activity) },
        may('updateScheduledActivity') && {
          title: 'Edit…',
          Icon: Pencil,
          act: () => navigate(`/activities/${id}/edit`),
        },
        maySwitch && !enabled && { title: 'Enable', Icon: CirclePlay, act: enable },
        maySwitch && { title: 'Pause until…', Icon: CirclePause, act: () => askToPause(activity) },
        isTimed(activity) &&
          may('backfill') && { title: 'Backfill…', Icon: History, act: () => askToBackfill(activity) },
        may('deleteScheduledActivity') && {
          title: 'Delete…',
          Icon: Trash2,
          act: () => askToDelete(activity),
          danger: true,
        },
      ]}
    />
  )
}
