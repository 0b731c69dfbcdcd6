import { ToggleGroup } from 'radix-ui'
import { useId, useState } from 'react'
import { useForm } from 'react-hook-form'
import { toast } from 'sonner'
import { navigate } from 'wouter/use-browser-location'
import { useCaller } from '../../data/caller.js'
import { mutate } from '../../data/client.js'
import { useLoad } from '../../data/live.js'
import { Controls } from '../../forms/control.js'
import { type Field, toInput, toValues, type Values } from '../../forms/fields.js'
import { Form } from '../../forms/form.js'
import {
  type ActivityDetailFragment,
  type ActivityType,
  CreateActivityDocument,
  type CreateScheduledActivityInput,
  UpdateActivityDocument,
} from '../../generated/operations.js'
import { shownZone } from '../../shell/preferences.js'
import { Modal } from '../../ui/dialog.js'
import { Loaded } from '../../ui/page.js'
import { nameOf, SCHEDULE_TITLES, TARGET_TITLES } from '../naming.js'
import {
  CALENDARS,
  EXECUTION_FIELDS,
  LIMIT_FIELDS,
  OVERLAP,
  ownershipFields,
  SCHEDULE_FIELDS,
  targetFields,
  TIMING_FIELDS,
} from './activity-fields.js'
import { CalendarRules } from './calendar-rules.js'
import { type Choices, firstCron, readChoices } from './first-cron.js'
import { Preview, timingOf, usePreview, zoneOf } from './preview.js'

const NAME: Field = { name: 'name', label: 'Name', placeholder: 'Nightly report' }

interface Props {
  /** Absent: a new one. */
  activity?: ActivityDetailFragment
  onClose: () => void
}

export default function ActivityDialog({ activity: current, onClose }: Props) {
  // The form edits the revision that it opened with, so that a colleague's change meanwhile is not overwritten.
  const [activity] = useState(current)
  const { username } = useCaller()
  // Read afresh for each opening, since the first schedule depends on the quota that is left.
  const live = useLoad(['choices', useId()], () => readChoices(username))
  if (!live.data && !live.error) return null
  return (
    <Modal wide title={activity ? `Edit ${nameOf(activity)}` : 'New activity'} onClose={onClose}>
      <Loaded live={live}>
        {(choices) => <ActivityForm activity={activity} choices={choices} onClose={onClose} />}
      </Loaded>
    </Modal>
  )
}

const same = (a: unknown, b: unknown) => JSON.stringify(a ?? null) === JSON.stringify(b ?? null)

/** Only what was changed is sent, so the rest stays exactly as it is stored, and needs no right to change it. */
function changesOf(before: Values, after: Values): Values {
  const changes = Object.fromEntries(Object.entries(after).filter(([name, value]) => !same(before[name], value)))
  // These two are one setting.
  if ('allowParallelExecution' in changes) changes.overlapPolicy = after.overlapPolicy ?? null
  return changes
}

function ActivityForm({ activity, choices, onClose }: Props & { choices: Choices }) {
  const { isAdmin } = useCaller()
  const [scheduleKind, setScheduleKind] = useState(activity?.scheduleKind ?? 'CRON')
  const [targetKind, setTargetKind] = useState(activity?.activityType ?? 'OUTBOUND')
  const targets = targetFields(choices)
  const ownership = ownershipFields(choices, activity !== undefined, isAdmin)
  const always = [NAME, ...LIMIT_FIELDS, CALENDARS, ...TIMING_FIELDS, ...EXECUTION_FIELDS, ...ownership]
  const stored = (activity?.definition ?? { timeZone: shownZone() }) as Values

  const [initial] = useState(() => {
    const all = [...always, OVERLAP, ...Object.values(SCHEDULE_FIELDS).flat(), ...Object.values(targets).flat()]
    const schedule = { cron: firstCron(choices, targetKind), ...stored.schedule }
    const startAt: unknown = activity?.startAtIsDefault ? null : stored.startAt
    return toValues(all, { ...stored, schedule, startAt }, zoneOf(stored))
  })
  const form = useForm<Values>({ defaultValues: initial })
  const values = form.watch()
  const overlap = values.allowParallelExecution ? [] : [OVERLAP]
  const fields = [...SCHEDULE_FIELDS[scheduleKind], ...targets[targetKind], ...overlap, ...always]
  const [opened] = useState(fields)
  const before = activity && toInput(opened, initial, zoneOf(initial))

  // In another zone the same text is another instant, at which a one-off that has finished would fire again.
  const keepsInstant = (values: Values) =>
    activity?.disabledReason === 'EXHAUSTED' &&
    activity.scheduleKind === 'ONCE' &&
    scheduleKind === 'ONCE' &&
    values.schedule.runAt === initial.schedule.runAt

  const timing = timingOf(fields, values)
  if (timing && keepsInstant(values)) timing.schedule = before!.schedule
  // A start that nobody chose anchors the schedule for as long as that stays the same.
  if (
    timing &&
    activity?.startAtIsDefault &&
    same(timing.schedule, before?.schedule) &&
    (scheduleKind !== 'RRULE' || same(timing.timeZone, before?.timeZone))
  ) {
    timing.startAt ??= stored.startAt
  }
  const preview = usePreview(fields, timing)
  const { problems } = preview
  const maximum = Number(values.maximumRunCount)

  function chooseTarget(kind: ActivityType) {
    if (!activity && form.getValues('schedule.cron') === firstCron(choices, targetKind)) {
      form.setValue('schedule.cron', firstCron(choices, kind))
    }
    setTargetKind(kind)
  }

  async function save(values: Values) {
    const input = toInput(fields, values, zoneOf(values))
    // With no field filled in, the server still has to hear which kind was meant.
    input.target ??= { outbound: {} }
    if (activity) {
      if (keepsInstant(values)) input.schedule = before!.schedule
      const changes = { ...changesOf(before!, input), expectedRevision: activity.revision }
      await mutate(UpdateActivityDocument, { id: activity.id, input: changes })
      toast.success('Saved')
      return onClose()
    }
    const given = Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null))
    const created = await mutate(CreateActivityDocument, { input: given as CreateScheduledActivityInput })
    navigate(`/activities/${created.scheduledActivity!.id}`, { replace: true })
  }

  return (
    <Form form={form} fields={fields} button={activity ? 'Save' : 'Create'} save={save}>
      <div className="dialog-body activity-form">
        <div className="when column">
          <Controls fields={[NAME]} />
          <Kinds label="When" titles={SCHEDULE_TITLES} value={scheduleKind} onChange={setScheduleKind} />
          <Controls fields={SCHEDULE_FIELDS[scheduleKind]} problems={problems} />
          <Controls fields={LIMIT_FIELDS} />
        </div>
        <Preview {...preview} mostRuns={maximum > 0 ? Math.max(0, maximum - (activity?.runCount ?? 0)) : Infinity} />
        <div className="what column">
          <Kinds label="What" titles={TARGET_TITLES} value={targetKind} onChange={chooseTarget} />
          <Controls fields={targets[targetKind]} />
          <div>
            <details>
              <summary>Timing, overlap and calendars</summary>
              <Controls fields={[...overlap, ...TIMING_FIELDS]} problems={problems} />
              <CalendarRules calendars={choices.calendars} />
            </details>
            <details>
              <summary>Retries and timeouts</summary>
              <Controls fields={EXECUTION_FIELDS} />
            </details>
            <details>
              <summary>Node, owners and notifications</summary>
              <Controls fields={ownership} />
            </details>
          </div>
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
