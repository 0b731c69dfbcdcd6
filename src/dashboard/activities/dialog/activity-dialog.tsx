import { ToggleGroup } from 'radix-ui'
import { useId, useState } from 'react'
import { useForm } from 'react-hook-form'
import { toast } from 'sonner'
import { navigate } from 'wouter/use-browser-location'
import { useCaller } from '../../data/caller.js'
import { mutate } from '../../data/client.js'
import { useLoad } from '../../data/live.js'
import { Controls } from '../../forms/controls.js'
import { changesOf, type Field, same, toInput, toValues, type Values } from '../../forms/fields.js'
import { Form } from '../../forms/form.js'
import {
  type ActivityDetailFragment,
  type ActivityType,
  CreateActivityDocument,
  type CreateScheduledActivityInput,
  UpdateActivityDocument,
} from '../../generated/operations.js'
import { shownZone } from '../../shell/preferences.js'
import { useDialog } from '../../ui/dialog-stack.js'
import { Modal } from '../../ui/dialog.js'
import { Loaded } from '../../ui/page.js'
import { nameOf, SCHEDULE_TITLES, TARGET_TITLES } from '../naming.js'
import { LIMIT_FIELDS, optionFields, SCHEDULE_FIELDS } from './activity-fields.js'
import { type Choices, firstCron, readChoices } from './first-cron.js'
import { Preview, timingOf, usePreview, zoneOf } from './preview.js'
import { targetFields } from './target-fields.js'

const NAME: Field = { name: 'name', label: 'Name', placeholder: 'Nightly report' }

interface Props {
  /** Absent: a new one. */
  activity?: ActivityDetailFragment
}

export default function ActivityDialog({ activity }: Props) {
  const { username } = useCaller()
  // Read afresh for each opening, since the first schedule depends on the quota that is left.
  const live = useLoad(['choices', useId()], () => readChoices(username), { still: true })
  if (!live.data && !live.error) return null
  return (
    <Modal wide title={activity ? `Edit ${nameOf(activity)}` : 'New activity'}>
      <Loaded live={live}>{(choices) => <ActivityForm activity={activity} choices={choices} />}</Loaded>
    </Modal>
  )
}

/** Only what was changed is sent, so the rest stays exactly as it is stored, and needs no right to change it. */
function update(id: string, expectedRevision: number, before: Values, after: Values) {
  const { nodePath, key, enabled, agentId, createdFor, set, ...changes } = changesOf(before, after)
  // These two are one setting, and only what the form shows as chosen is a choice.
  if ('allowParallelExecution' in changes) changes.overlapPolicy = after.overlapPolicy ?? null
  return mutate(UpdateActivityDocument, { id, input: { ...changes, expectedRevision } })
}

async function create(input: Values, idempotencyKey: string): Promise<string> {
  const variables = { input: input as CreateScheduledActivityInput, idempotencyKey }
  const { scheduledActivity, deduplicated } = await mutate(CreateActivityDocument, variables)
  const { id, revision, definition } = scheduledActivity!
  // The answer to an earlier try was lost, and the form may have been changed since.
  if (deduplicated) await update(id, revision, definition as Values, input)
  return id
}

function ActivityForm({ activity, choices }: Props & { choices: Choices }) {
  const dialog = useDialog()
  const { isAdmin } = useCaller()
  const [scheduleKind, setScheduleKind] = useState(activity?.scheduleKind ?? 'CRON')
  const [targetKind, setTargetKind] = useState(activity?.activityType ?? 'OUTBOUND')
  const [targets] = useState(() => targetFields(choices))
  const [options] = useState(() => optionFields(choices, activity !== undefined, isAdmin))
  const always = [NAME, ...LIMIT_FIELDS, ...options]
  const stored = (activity?.definition ?? { timeZone: shownZone() }) as Values

  const [initial] = useState(() => {
    const all = [...always, ...Object.values(SCHEDULE_FIELDS).flat(), ...Object.values(targets).flat()]
    const schedule = { cron: firstCron(choices, targetKind), ...stored.schedule }
    const startAt: unknown = activity?.startAtIsDefault ? null : stored.startAt
    return toValues(all, { ...stored, schedule, startAt })
  })
  const form = useForm<Values>({ defaultValues: initial })
  const values = form.watch()
  const fields = [...SCHEDULE_FIELDS[scheduleKind], ...targets[targetKind], ...always]
  const [before] = useState(() => activity && toInput(fields, initial, zoneOf(initial)))

  const timing = timingOf(fields, values)
  // A start that nobody chose anchors the schedule for as long as that stays the same.
  if (
    timing &&
    activity?.startAtIsDefault &&
    same(timing.schedule, before?.schedule) &&
    (scheduleKind !== 'RRULE' || same(timing.timeZone, before?.timeZone))
  ) {
    timing.startAt ??= stored.startAt
  }
  const preview = usePreview(fields, values, timing && { ...timing, activityId: activity?.id })
  const maximum = Number(values.maximumRunCount)

  function chooseTarget(kind: ActivityType) {
    if (!activity && form.getValues('schedule.cron') === firstCron(choices, targetKind)) {
      form.setValue('schedule.cron', firstCron(choices, kind))
    }
    setTargetKind(kind)
  }

  async function save(values: Values, idempotencyKey: string) {
    const input = toInput(fields, values, zoneOf(values))
    if (activity) {
      await update(activity.id, activity.revision, before!, input)
      return void toast.success('Saved')
    }
    const href = `/activities/${await create(input, idempotencyKey)}`
    if (!dialog.isOpen)
      return void toast.success('Created', { action: { label: 'View', onClick: () => navigate(href) } })
    dialog.close()
    navigate(href, { replace: true })
  }

  return (
    <Form
      form={form}
      fields={fields}
      zone={zoneOf(values)}
      problems={preview.problems}
      button={activity ? 'Save' : 'Create'}
      save={save}
    >
      <div className="dialog-body activity-form">
        <div className="when column">
          <Controls fields={[NAME]} />
          <Kinds label="When" titles={SCHEDULE_TITLES} value={scheduleKind} onChange={setScheduleKind} />
          <Controls fields={SCHEDULE_FIELDS[scheduleKind]} />
          <Controls fields={LIMIT_FIELDS} />
        </div>
        <Preview {...preview} mostRuns={maximum > 0 ? Math.max(0, maximum - (activity?.runCount ?? 0)) : Infinity} />
        <div className="what column">
          <Kinds label="What" titles={TARGET_TITLES} value={targetKind} onChange={chooseTarget} />
          <Controls fields={[...targets[targetKind], ...options]} />
        </div>
      </div>
    </Form>
  )
}

interface KindsProps<Kind extends string> {
  label: string
  titles: Record<Kind, string>
  value: Kind
  onChange: (kind: Kind) => void
}

const Kinds = <Kind extends string>({ label, titles, value, onChange }: KindsProps<Kind>) => (
  <div className="kinds">
    <h3>{label}</h3>
    <ToggleGroup.Root
      className="segments"
      type="single"
      aria-label={label}
      value={value}
      onValueChange={(kind) => kind && onChange(kind as Kind)}
    >
      {Object.entries<string>(titles).map(([kind, title]) => (
        <ToggleGroup.Item key={kind} value={kind}>
          {title}
        </ToggleGroup.Item>
      ))}
    </ToggleGroup.Root>
  </div>
)
