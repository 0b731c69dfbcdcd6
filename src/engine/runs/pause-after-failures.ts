import { disable } from '../activity/enable-disable.js'
import type { LockedActivity } from '../unit-of-work/locked-activity.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'
import { tellOfDisabling } from './notify-rules.js'

export function pauseAfterFailures(uow: UnitOfWork, activity: LockedActivity): void {
  const { state, definition } = activity
  if (state.disabledReason !== null || state.failureStreak < (definition.pauseAfterFailures ?? Infinity)) return
  disable(uow, activity, 'TOO_MANY_FAILURES')
  tellOfDisabling(uow, activity, `${state.failureStreak} runs in a row failed`)
}
