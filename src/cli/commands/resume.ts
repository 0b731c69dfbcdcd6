import { takesMany } from '../act-on-many.js'
import { connect } from '../connect.js'
import { findActivity, labelOf } from '../find-activity.js'
import { CHOOSING_ACTIVITIES, type EnablingOptions, setEnabledMany } from '../set-enabled-many.js'
import { oneLine, printResult } from '../terminal.js'
import { showTime } from '../times.js'

export async function resume(given: string | undefined, options: EnablingOptions): Promise<void> {
  if (takesMany(given, options, CHOOSING_ACTIVITIES, 'an activity')) return setEnabledMany(true, options)
  const client = await connect()
  const activity = await client.setEnabled((await findActivity(client, given, options)).id, true)
  const next = showTime(activity.nextRunAt, activity.timeZone)
  printResult(options, activity, () =>
    oneLine(`${labelOf(activity)} is enabled${next ? `, and runs next at ${next}` : ''}.`),
  )
}
