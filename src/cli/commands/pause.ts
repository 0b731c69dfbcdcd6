import { connect } from '../connect.js'
import { type ActivityOptions, findActivity, labelOf } from '../find-activity.js'
import { oneLine, printResult } from '../terminal.js'
import { readTimeAt, showTime } from '../times.js'

export async function pause(given: string, options: ActivityOptions & { until?: string; note?: string }) {
  const client = await connect()
  const { id, timeZone } = await findActivity(client, given, options)
  const until =
    options.until === undefined ? undefined : await readTimeAt(client, options.until, { timeZone, toward: 'future' })
  const activity = await client.setEnabled(id, false, { until, note: options.note })
  printResult(options, activity, () =>
    oneLine(`${labelOf(activity)} is paused until ${showTime(activity.disabledUntil, timeZone) ?? 'it is resumed'}.`),
  )
}
