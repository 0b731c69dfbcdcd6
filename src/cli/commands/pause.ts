import { takesMany } from '../act-on-many.js'
import { connect } from '../connect.js'
import { findActivity, labelOf } from '../find-activity.js'
import { CHOOSING_ACTIVITIES, type EnablingOptions, setEnabledMany } from '../set-enabled-many.js'
import { oneLine, printResult } from '../terminal.js'
import { readTimeAt, showTime } from '../times.js'

export async function pause(given: string | undefined, options: EnablingOptions): Promise<void> {
  if (takesMany(given, options, CHOOSING_ACTIVITIES, 'an activity')) return setEnabledMany(false, options)
  const client = await connect()
  const { id, timeZone } = await findActivity(client, given, options)
  const until =
    options.until === undefined ? undefined : await readTimeAt(client, options.until, { timeZone, toward: 'future' })
  const activity = await client.setEnabled(id, false, { until, note: options.note })
  printResult(options, activity, () =>
    oneLine(`${labelOf(activity)} is paused until ${showTime(activity.disabledUntil, timeZone) ?? 'it is resumed'}.`),
  )
}
