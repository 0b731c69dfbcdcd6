import { RunEventType } from '../../model/enums.js'
import { connect } from '../connect.js'
import { type ActivityOptions, findActivity, labelOf } from '../find-activity.js'
import { tellOfOutages } from '../follow-run.js'
import { ServerTimeDocument, WatchDocument, type WatchSubscription } from '../generated/operations.js'
import { stopSignal } from '../stop-signal.js'
import { note, oneLine, printEvent } from '../terminal.js'
import { showTime } from '../times.js'

type Event = WatchSubscription['runEvents']

function detailsOf({ type, data, attempt, run }: Event): string[] {
  if (type === 'LOG') return String(data).split('\n')
  if (type === 'PROGRESS') return [JSON.stringify(data)]
  if (type === 'STARTED') return [attempt > 1 ? `attempt ${attempt}` : '']
  return [type === 'FIRED' || type === 'SUCCEEDED' ? '' : (run.message ?? run.error?.message ?? '')]
}

function linesOf(event: Event): string {
  const { activity, cause, stepId } = event.run
  const label = labelOf(activity) + (cause === 'NOTICE' ? ' (notice)' : stepId ? `/${stepId}` : '')
  const head = [showTime(event.at, activity.timeZone), event.type.padEnd('CANCELLING'.length), event.runId, label]
  return detailsOf(event)
    .map((detail) => oneLine([...head, detail].join('  ')).trimEnd())
    .join('\n')
}

export async function watch(given: string | undefined, options: ActivityOptions & { logs?: boolean; after?: string }) {
  const client = await connect()
  // A subscription would wait for ever for a server that is not there.
  await client.request(ServerTimeDocument)
  const activity = given === undefined ? undefined : await findActivity(client, given, options)
  const types = Object.values(RunEventType).filter((type) => options.logs || (type !== 'LOG' && type !== 'PROGRESS'))
  const filter = {
    scheduledActivityId: activity?.id,
    underNodePath: options.node,
    types,
    includeChildren: options.logs,
  }
  const events = client.subscribe(WatchDocument, { filter }, { after: options.after, signal: stopSignal() })
  tellOfOutages(client)
  await events.ready
  note('Watching. Ctrl-C ends it.')
  for await (const event of events) printEvent(options, event, () => linesOf(event))
}
