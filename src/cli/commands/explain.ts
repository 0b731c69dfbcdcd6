import { connect } from '../connect.js'
import { type ActivityOptions, findActivity } from '../find-activity.js'
import { oneLine, printResult } from '../terminal.js'
import { readTimeAt, showTime } from '../times.js'

export async function explain(given: string, time: string, options: ActivityOptions): Promise<void> {
  const client = await connect()
  const { id, timeZone } = await findActivity(client, given, options)
  const at = await readTimeAt(client, time, { timeZone, toward: 'past' })
  const { verdict, message, run } = (await client.explain(id, at))!
  printResult(options, { at, verdict, message, run }, () =>
    [`${showTime(at, timeZone)}  ${verdict}`, oneLine(message), ...(run ? [`The record is run ${run.id}.`] : [])].join(
      '\n',
    ),
  )
}
