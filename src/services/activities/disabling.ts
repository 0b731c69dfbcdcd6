import type { ActivityView } from '../../db/activity-view.js'
import { Enabling } from '../../db/entities/activity.js'
import type { DisabledReason } from '../../model/enums.js'
import { instant } from '../../model/text.js'
import type { App } from '../app.js'

const DISABLED: Record<DisabledReason, string> = {
  BY_USER: 'was disabled',
  EXHAUSTED: 'was exhausted: it had reached its maximumRunCount or its end',
  TOO_MANY_FAILURES: 'was disabled after too many failures in a row',
  TOO_MANY_QUOTA_SKIPS: 'was disabled after ten firings in a row were over a quota',
  DELETED: 'was deleted',
}

/** Why the activity is disabled just before `before`, like "the activity was deleted". Null if it is enabled. */
export async function disablingBefore(app: App, { state }: ActivityView, before: number) {
  const enabling = await app.db.em.findOne(
    Enabling,
    { activityId: state.id, at: { $lt: before } },
    { orderBy: { at: 'desc', id: 'desc' } },
  )
  if (!enabling?.disabledReason || before >= (state.disabledUntil ?? Infinity)) return null
  const { disabledReason, username, note, at } = enabling
  const details = `${username && disabledReason !== 'EXHAUSTED' ? ` by ${username}` : ''} (at ${instant(at)})${note ? `, with the note ${JSON.stringify(note)}` : ''}`
  return { disabledReason, words: `the activity ${DISABLED[disabledReason]}${details}` }
}
