import { askToGoOn, type ManyOptions } from '../act-on-many.js'
import { connect } from '../connect.js'
import { type ActivityOptions, findActivity, labelOf } from '../find-activity.js'
import { oneLine, printResult } from '../terminal.js'

export async function deleteActivity(given: string, options: ActivityOptions & ManyOptions): Promise<void> {
  const client = await connect()
  const activity = await findActivity(client, given, options)
  const label = `${labelOf(activity)} in ${activity.nodePath}`
  if (options.dryRun)
    return printResult(options, activity, () =>
      oneLine(`${label} would be deleted. This was a dry run, so nothing has changed.`),
    )
  if (!options.yes && process.stdin.isTTY) await askToGoOn(`${label} will be deleted, which cannot be undone.`)
  const { scheduledActivity, confirmation } = await client.deleteActivity(activity.id)
  printResult(options, confirmation ? { confirmation } : scheduledActivity, () =>
    confirmation
      ? `Nothing is deleted until the agent's user approves the confirmation ${confirmation.id}.`
      : oneLine(`${label} was deleted. Its runs stay.`),
  )
}
