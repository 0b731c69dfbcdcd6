// What can be done to several activities at once: to those that are ticked, or to all that a filter takes.
import { CirclePause, CirclePlay } from 'lucide-react'
import { toast } from 'sonner'
import { mutateAll } from '../data/bulk.js'
import { useCaller } from '../data/caller.js'
import { mutate } from '../data/client.js'
import { ask } from '../forms/ask.js'
import {
  type ActivityRowFragment as Row,
  DeleteActivityDocument,
  type ScheduledActivityFilter,
  SetEnabledDocument,
  SetEnabledManyDocument,
} from '../generated/operations.js'
import { attempt } from '../ui/action.js'
import { messageOf } from '../ui/faults.js'
import { Menu } from '../ui/menu.js'
import { type Selection, SelectionBar } from '../ui/selection.js'
import { counted } from '../ui/words.js'
import { DELETING, PAUSE_FIELDS, PAUSING } from './actions.js'
import { nameOf } from './naming.js'
import { isOver } from './standing.js'

type Pause = { until?: string; note?: string }

const MOST_NAMED = 10
const activities = (count: number) => counted(count, 'activity', 'activities')

function namesOf(rows: Row[]): string {
  const more = rows.length > MOST_NAMED ? [`${rows.length - MOST_NAMED} more`] : []
  return new Intl.ListFormat('en').format([...rows.slice(0, MOST_NAMED).map(nameOf), ...more])
}

const ENABLING = 'Each fires again from its next occurrence on.'

export function ActOnSelected({ selection }: { selection: Selection<Row> }) {
  /** Those that were refused stay selected. If all were, the dialog stays too, and says why. */
  async function actOnEach(rows: Row[], done: string, act: (id: string) => Promise<unknown>) {
    const outcomes = await Promise.allSettled(rows.map(({ id }) => act(id)))
    const refused = rows.filter((_, index) => outcomes[index]!.status === 'rejected')
    const why: unknown = outcomes.find((outcome) => outcome.status === 'rejected')?.reason
    if (refused.length === rows.length) throw why
    selection.keep(refused)
    const title = `${done} ${activities(rows.length - refused.length)}`
    if (refused.length === 0) toast.success(title)
    else toast.warning(title, { description: `Not ${namesOf(refused)}. ${messageOf(why)}`, duration: 20_000 })
  }

  const all = selection.rows
  // A pause that somebody has set keeps its end and its note.
  const running = all.filter(({ enabled }) => enabled)
  const paused = all.filter((row) => !row.enabled && !isOver(row))
  const pause = () =>
    ask<Pause>({
      title: `Pause ${activities(running.length)}`,
      about: `${namesOf(running)}. ${PAUSING}`,
      fields: PAUSE_FIELDS,
      button: 'Pause',
      save: (input) =>
        actOnEach(running, 'Paused', (id) => mutate(SetEnabledDocument, { id, enabled: false, ...input })),
    })
  const enable = () =>
    ask({
      title: `Enable ${activities(paused.length)}?`,
      about: `${namesOf(paused)}. ${ENABLING}`,
      button: 'Enable',
      save: () => actOnEach(paused, 'Enabled', (id) => mutate(SetEnabledDocument, { id, enabled: true })),
    })
  const remove = () =>
    ask({
      title: `Delete ${activities(all.length)}?`,
      about: `${namesOf(all)} will never fire again. ${DELETING}`,
      button: 'Delete',
      danger: true,
      save: () => actOnEach(all, 'Deleted', (id) => mutate(DeleteActivityDocument, { id })),
    })
  return (
    <SelectionBar selection={selection}>
      <button className="button" disabled={running.length === 0} onClick={pause}>
        Pause…
      </button>
      <button className="button" disabled={paused.length === 0} onClick={enable}>
        Enable…
      </button>
      <button className="button" onClick={remove}>
        Delete…
      </button>
    </SelectionBar>
  )
}

async function askToSwitchAll(filter: ScheduledActivityFilter, enabled: boolean): Promise<void> {
  const verb = enabled ? 'Enable' : 'Pause'
  const { count } = await mutateAll(SetEnabledManyDocument, { filter, enabled, dryRun: true })
  if (count === 0) return void toast.info(`No activity of this list is left to ${verb.toLowerCase()}`)
  ask<Pause>({
    title: `${verb} ${activities(count)}?`,
    about: `These are all that the filters take, on every page. ${enabled ? ENABLING : PAUSING}`,
    fields: enabled ? [] : PAUSE_FIELDS,
    button: verb,
    async save(pause) {
      const done = await mutateAll(SetEnabledManyDocument, { filter, enabled, ...pause })
      toast.success(`${verb}d ${activities(done.count)}`)
    },
  })
}

export const ActOnMatching = ({ filter }: { filter: ScheduledActivityFilter }) =>
  useCaller().may('setEnabledMany') && (
    <Menu
      label="Actions for all that match"
      items={[
        { title: 'Pause all that match…', Icon: CirclePause, act: () => attempt(() => askToSwitchAll(filter, false)) },
        { title: 'Enable all that match…', Icon: CirclePlay, act: () => attempt(() => askToSwitchAll(filter, true)) },
      ]}
    />
  )
