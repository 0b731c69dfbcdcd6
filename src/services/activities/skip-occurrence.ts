import type { Caller } from '../../access/caller.js'
import type { ActivityView } from '../../db/activity-view.js'
import {
  aim,
  type LockedActivity,
  movedInto,
  recurrenceOf,
  settleBeforeEdit,
  spanAround,
  type UnitOfWork,
} from '../../engine/index.js'
import { LIMITS } from '../../model/limits.js'
import { invalid, tooLarge } from '../../model/refusal.js'
import { instant } from '../../model/text.js'
import type { Recurrence } from '../../time/recurrence.js'
import type { App } from '../app.js'
import { mutate } from '../mutate.js'
import { openActivity } from './open.js'
import { endOfTyped } from './typed-instant.js'

export function skipOccurrence(
  app: App,
  caller: Caller,
  { id, at, skip }: { id: string; at: number; skip?: boolean | null },
): Promise<{ scheduledActivity: ActivityView }> {
  return mutate(app, caller, { operation: 'skipOccurrence', activityId: id }, async (uow, audit) => {
    const activity = await openActivity(uow, caller, id, ['id'])
    const { state, definition } = activity
    const recurrence = recurrenceOf(definition)
    if (!recurrence)
      throw invalid(
        ['id'],
        'The activity waits for events, or follows another, so it has no occurrences to skip. Disable it instead.',
      )
    await settleBeforeEdit(uow, [activity])
    const wanted = skip ?? true
    const meant = occurrencesMeant(uow, activity, recurrence, at, wanted)
    const marks = (state.marks ?? []).filter((mark) => isAhead(uow, activity, mark))
    if (meant.some((each) => marks.includes(each) !== wanted)) {
      const others = marks.filter((mark) => !meant.includes(mark))
      const changed = wanted ? [...others, ...meant].sort((a, b) => a - b) : others
      if (changed.length > LIMITS.markedOccurrences) {
        throw tooLarge(
          ['at'],
          `${marks.length} occurrences are marked, and the limit is ${LIMITS.markedOccurrences}. Use a calendar, or pause with \`until\`.`,
        )
      }
      state.marks = changed.length > 0 ? changed : null
      if (state.nextSlotAt !== null) aim(uow, activity, state.nextOccurrenceAt, uow.now)
      activity.announce('UPDATED')
    }
    audit.changes = { at: instant(at), skip: wanted }
    return { scheduledActivity: activity.view }
  })
}

/** It lies in the future, or a calendar has moved it there. */
const isAhead = ({ now }: UnitOfWork, { state }: LockedActivity, at: number) =>
  !spanAround(state.settledAhead, at) &&
  (at > now || ((state.nextSlotAt ?? now) > now && at >= state.nextOccurrenceAt!))

/** The original times that `at` names: its own, or else those of the occurrences that a calendar moves there. */
function occurrencesMeant(
  uow: UnitOfWork,
  activity: LockedActivity,
  recurrence: Recurrence,
  at: number,
  wanted: boolean,
): number[] {
  const { state, definition } = activity
  const next = recurrence.next(at - 1)
  const own = next !== null && next <= endOfTyped(at) ? next : null
  if (own !== null && isAhead(uow, activity, own)) return [own]
  if ((own ?? at) <= uow.now)
    throw invalid(['at'], `${instant(at)} has passed. Only a future occurrence can be marked.`)
  if (own !== null)
    throw invalid(['at'], `The occurrence at ${instant(own)} has fired early. Ask \`explain\` for its run.`)
  const moved = movedInto(uow.configCache, definition, { ...state, marks: null }, [at, endOfTyped(at)], uow.now)
  if (moved.length > 0) return moved.map(({ original }) => original)
  if (!wanted) return [at]
  const hint = next === null ? 'None follows it.' : `The next one is ${instant(next)}.`
  throw invalid(['at'], `${instant(at)} is not an occurrence of this schedule. ${hint}`)
}
