// One request takes 1,000 activities and 8 MiB, so a longer file goes in parts.
import {
  type AppliedChange,
  type ApplyScheduledActivitiesInput,
  type Client,
  PunctualError,
} from '../../client/index.js'
import { LIMITS } from '../../model/limits.js'
import { readNodePath } from '../../model/node-path.js'
import { KeysDocument } from '../generated/operations.js'
import { readPages } from '../pages.js'
import { counted, note, progress } from '../terminal.js'
import { type Remark, Slips } from '../user-file.js'
import type { ActivityFile } from './activity-file.js'
import { refusalsIn } from './refusals.js'

const PART_BYTES = LIMITS.requestBytes - 4096

interface Part {
  /** The place in the file of its first activity. */
  start: number
  input: ApplyScheduledActivitiesInput
}

function partsOf({ activities }: ActivityFile): Part[] {
  const parts: Part[] = [{ start: 0, input: { activities: [] } }]
  let bytes = 0
  for (const [index, activity] of activities.entries()) {
    const size = Buffer.byteLength(JSON.stringify(activity)) + 1
    if (index > 0 && (bytes + size > PART_BYTES || index - parts.at(-1)!.start === LIMITS.appliedActivities)) {
      parts.push({ start: index, input: { activities: [] } })
      bytes = 0
    }
    parts.at(-1)!.input.activities.push(activity)
    bytes += size
  }
  return parts
}

/** At least one, so that the server checks the node even when there is nothing to delete. */
async function pruningParts(client: Client, file: ActivityFile, nodePath: string): Promise<Part[]> {
  const { nodes } = await readPages(
    async ({ after }) => (await client.request(KeysDocument, { nodePath, after })).scheduledActivities,
  )
  const keys = nodes.flatMap(({ key, foundByApply }) => (foundByApply && !file.has(nodePath, key!) ? key! : []))
  const parts: Part[] = []
  do {
    const pruneKeys = keys.splice(0, LIMITS.appliedActivities)
    parts.push({ start: 0, input: { activities: [], pruneNodePath: nodePath, pruneKeys } })
  } while (keys.length > 0)
  return parts
}

/** Throws Slips only when nothing was applied. */
export async function applyInParts(
  client: Client,
  file: ActivityFile,
  { dryRun = false, prune }: { dryRun?: boolean; prune?: string },
): Promise<AppliedChange[]> {
  const send = ({ start, input }: Part, dryRun: boolean) =>
    client.applyActivities({ ...input, dryRun }).catch((error: unknown) => {
      throw error instanceof PunctualError ? refusalsIn(file, start, error) : error
    })
  const pruneNodePath = prune === undefined ? undefined : readNodePath(prune, [])
  const parts = partsOf(file)
  if (parts.length === 1) return send({ start: 0, input: { activities: file.activities, pruneNodePath } }, dryRun)

  if (pruneNodePath) parts.push(...(await pruningParts(client, file, pruneNodePath)))
  const planned: AppliedChange[][] = []
  const slips: Remark[] = []
  for (const [index, part] of parts.entries()) {
    progress(`Checking part ${index + 1} of ${parts.length}`)
    try {
      planned.push(await send(part, true))
    } catch (error) {
      if (!(error instanceof Slips)) throw error
      slips.push(...error.slips)
    }
  }
  if (slips.length > 0) throw new Slips(slips)
  if (dryRun) return planned.flat()

  note(`The file is applied in ${counted(parts.length, 'part')}, which is not atomic. Each has passed a dry run.`)
  const changes: AppliedChange[] = []
  for (const [index, part] of parts.entries()) {
    progress(`Applying part ${index + 1} of ${parts.length}`)
    try {
      const isSettled = planned[index]!.every(({ kind }) => kind === 'UNCHANGED')
      changes.push(...(isSettled ? planned[index]! : await send(part, false)))
    } catch (cause) {
      const done = `Part ${index + 1} of ${parts.length} failed, and the parts before it stay applied. Applying again is safe.`
      throw new Error(`${done}\n${(cause as Error).message}`, { cause })
    }
  }
  return changes
}
