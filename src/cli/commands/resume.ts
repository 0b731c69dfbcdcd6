import { connect } from '../connect.js'
import { type ActivityOptions, findActivity, labelOf } from '../find-activity.js'
import { oneLine, printResult } from '../terminal.js'
import { showTime } from '../times.js'

export async function resume(given: string, options: ActivityOptions): Promise<void> {
  const client = await connect()
  const activity = await client.setEnabled((await findActivity(client, given, options)).id, true)
  const next = showTime(activity.nextRunAt, activity.timeZone)
  printResult(options, activity, () =>
    oneLine(`${labelOf(activity)} is enabled${next ? `, and runs next at ${next}` : ''}.`),
  )
}
