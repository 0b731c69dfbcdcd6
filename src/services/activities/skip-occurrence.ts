import type { Caller } from '../../access/caller.js'
import type { ActivityView } from '../../db/activity-view.js'
import { recurrenceOf } from '../../engine/timeline.js'
import { LIMITS } from '../../model/limits.js'
import { invalid, tooLarge } from '../../model/refusal.js'
import { instant } from '../../model/text.js'
import type { App } from '../app.js'
import { mutate } from '../mutate.js'
import { openActivity } from './open.js'

export function skipOccurrence(
  app: App,
  caller: Caller,
  { id, at, skip }: { id: string; at: number; skip?: boolean | null },
): Promise<{ scheduledActivity: ActivityView }> {
  return mutate(app, caller, { operation: 'skipOccurrence', activityId: id }, async (ledger, audit) => {
    const activity = await openActivity(ledger, caller, id, ['id'])
    const { state, definition } = activity
    const recurrence = recurrenceOf(definition)
    if (!recurrence)
      throw invalid(['id'], 'The activity waits for events, so it has no occurrences to skip. Disable it instead.')
    if (at <= ledger.now) throw invalid(['at'], `${instant(at)} has passed. Only a future occurrence can be marked.`)
    const marks = state.marks ?? []
    const wanted = skip ?? true
    if (marks.includes(at) !== wanted) {
      const next = recurrence.next(at - 1)
      if (wanted && next !== at) {
        const hint = next === null ? 'None follows it.' : `The next one is ${instant(next)}.`
        throw invalid(['at'], `${instant(at)} is not an occurrence of this schedule. ${hint}`)
      }
      if (wanted && marks.length >= LIMITS.markedOccurrences) {
        throw tooLarge(
          ['at'],
          `${marks.length} occurrences are marked, which is the limit. Use a calendar, or pause with \`until\`.`,
        )
      }
      const changed = wanted ? [...marks, at].sort((a, b) => a - b) : marks.filter((mark) => mark !== at)
      state.marks = changed.length > 0 ? changed : null
      activity.announce('UPDATED')
    }
    audit.changes = { at: instant(at), skip: wanted }
    return { scheduledActivity: activity.view }
  })
}
