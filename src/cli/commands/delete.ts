import { accepted } from '../../client/index.js'
import { askToGoOn, type ManyOptions } from '../act-on-many.js'
import { connect } from '../connect.js'
import { type ActivityOptions, findActivity, labelOf } from '../find-activity.js'
import { DeleteCalendarDocument, DeleteEndpointDocument, DeleteWorkflowDocument } from '../generated/operations.js'
import { oneLine, printResult } from '../terminal.js'

const DELETIONS = {
  calendar: DeleteCalendarDocument,
  endpoint: DeleteEndpointDocument,
  workflow: DeleteWorkflowDocument,
}

type EntryType = keyof typeof DELETIONS

const DRY_RUN = 'would be deleted. This was a dry run, so nothing has changed.'

async function confirm(label: string, { yes }: ManyOptions): Promise<void> {
  if (!yes && process.stdin.isTTY) await askToGoOn(`${label} will be deleted, which cannot be undone.`)
}

async function deleteEntry(type: EntryType, code: string, options: ManyOptions): Promise<void> {
  const { dryRun = false } = options
  const client = await connect()
  const label = `The ${type} ${code}`
  if (!dryRun) await confirm(label, options)
  accepted((await client.request(DELETIONS[type], { code, dryRun })).deleted)
  printResult(options, { type, code, dryRun }, () => oneLine(`${label} ${dryRun ? DRY_RUN : 'was deleted.'}`))
}

async function deleteActivity(given: string, options: ActivityOptions & ManyOptions): Promise<void> {
  const client = await connect()
  const activity = await findActivity(client, given, options)
  const label = `${labelOf(activity)} in ${activity.nodePath}`
  if (options.dryRun) return printResult(options, activity, () => oneLine(`${label} ${DRY_RUN}`))
  await confirm(label, options)
  const { scheduledActivity, confirmation } = await client.deleteActivity(activity.id)
  printResult(options, confirmation ? { confirmation } : scheduledActivity, () =>
    confirmation
      ? `Nothing is deleted until the agent's user approves the confirmation ${confirmation.id}.`
      : oneLine(`${label} was deleted. Its runs stay.`),
  )
}

export const remove = (given: string, options: ActivityOptions & ManyOptions & { type?: EntryType }) =>
  options.type ? deleteEntry(options.type, given, options) : deleteActivity(given, options)
