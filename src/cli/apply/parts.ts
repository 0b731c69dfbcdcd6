// One request takes 1,000 activities and 8 MiB, so a longer list goes in parts.
import { type AppliedChange, type CatalogChange, type Client, PunctualError } from '../../client/index.js'
import { isJsonObject } from '../../model/json.js'
import { LIMITS } from '../../model/limits.js'
import { counted, note, progress } from '../terminal.js'
import { type Remark, Slips } from '../user-file.js'
import { activityIdentity, type Item, LISTS } from './apply-file.js'
import type { Manifest } from './manifest.js'
import { type Pruning, pruningParts } from './pruning-parts.js'
import { refusalsIn } from './refusals.js'

const PART_BYTES = LIMITS.requestBytes - 4096

export interface Applied {
  changes: AppliedChange[]
  catalogChanges: CatalogChange[]
}

interface Part {
  activities: Item[]
  pruning?: Pruning
}

const bytesOf = (items: Item[]) =>
  items.reduce((sum, { value }) => sum + Buffer.byteLength(JSON.stringify(value)) + 1, 0)

function sourceOf(manifest: Manifest, { value: { schedule, nodePath } }: Item): Item | undefined {
  const key = isJsonObject(schedule) && isJsonObject(schedule.after) && schedule.after.key
  return typeof key === 'string' ? manifest.get(activityIdentity(nodePath, key)) : undefined
}

/** The activity after the listed ones that it follows. A dry run of its part needs them, since they may not exist yet. */
function chainOf(manifest: Manifest, last: Item): Item[] {
  const chain = new Set<Item>()
  for (let item = last as Item | undefined; item && !chain.has(item); item = sourceOf(manifest, item)) chain.add(item)
  return [...chain].reverse()
}

function partsOf(manifest: Manifest, room: number): Part[] {
  const parts = [new Set<Item>()]
  let bytes = 0
  for (const item of manifest.values()) {
    if (item.list !== 'activities') continue
    const chain = chainOf(manifest, item)
    const part = parts.at(-1)!
    const added = chain.filter((each) => !part.has(each))
    bytes += bytesOf(added)
    if (part.size === 0 || (bytes <= room && part.size + added.length <= LIMITS.appliedActivities)) {
      for (const each of added) part.add(each)
    } else {
      parts.push(new Set(chain))
      bytes = bytesOf(chain)
    }
  }
  return parts.map((part) => ({ activities: [...part] }))
}

/** What came in several parts is reported as the first of them found it. */
function together(parts: Part[], answers: Applied[]): Applied {
  const changes = new Map<Item | AppliedChange, AppliedChange>()
  for (const [index, { activities }] of parts.entries()) {
    for (const [place, change] of answers[index]!.changes.entries()) {
      const subject = activities[place] ?? change
      if (!changes.has(subject)) changes.set(subject, change)
    }
  }
  return { changes: [...changes.values()], catalogChanges: answers[0]!.catalogChanges }
}

function send(client: Client, catalog: Item[], { activities, pruning }: Part, dryRun: boolean): Promise<Applied> {
  const items = [...catalog, ...activities]
  const lists = new Map(Object.keys(LISTS).map((list) => [list, items.filter((item) => item.list === list)]))
  const values = [...lists].map(([list, listed]) => [list, listed.map(({ value }) => value)])
  return client.apply({ ...Object.fromEntries(values), ...pruning, dryRun }).catch((error: unknown) => {
    throw error instanceof PunctualError ? refusalsIn(lists, error) : error
  })
}

/** Throws Slips only when nothing was applied. */
export async function applyInParts(
  client: Client,
  manifest: Manifest,
  { dryRun, pruning }: { dryRun: boolean; pruning?: Pruning },
): Promise<Applied> {
  const catalog = [...manifest.values()].filter(({ list }) => list !== 'activities')
  const room = PART_BYTES - bytesOf(catalog)
  if (room < 0)
    throw new Error(
      'Nothing was applied: the nodes, calendars, endpoints and workflows pass 8 MiB together. Apply some by themselves first.',
    )
  const parts = partsOf(manifest, room)
  if (parts.length === 1) return send(client, catalog, { ...parts[0]!, pruning }, dryRun)

  for (const each of pruning ? await pruningParts(client, manifest, pruning) : [])
    parts.push({ activities: [], pruning: each })
  const planned: Applied[] = []
  const slips = new Map<string, Remark>()
  for (const [index, part] of parts.entries()) {
    progress(`Checking part ${index + 1} of ${parts.length}`)
    try {
      planned.push(await send(client, catalog, part, true))
    } catch (error) {
      if (!(error instanceof Slips)) throw error
      for (const slip of error.slips) slips.set(JSON.stringify(slip), slip)
    }
  }
  if (slips.size > 0) throw new Slips([...slips.values()])
  if (dryRun) return together(parts, planned)

  const isSettled = (changes: Pick<AppliedChange, 'kind'>[]) => changes.every(({ kind }) => kind === 'UNCHANGED')
  const needed = parts.filter(
    (_, index) => !isSettled([...planned[index]!.changes, ...(index === 0 ? planned[0]!.catalogChanges : [])]),
  )
  if (needed.length > 1)
    note(`This is applied in ${counted(needed.length, 'part')}, which is not atomic. Each has passed a dry run.`)
  const answers = new Map<Part, Applied>()
  for (const [index, part] of needed.entries()) {
    progress(`Applying part ${index + 1} of ${needed.length}`)
    try {
      answers.set(part, await send(client, part === parts[0] ? catalog : [], part, false))
    } catch (cause) {
      const done = `Part ${index + 1} of ${needed.length} failed, and the parts before it stay applied. Applying again is safe.`
      throw new Error(`${done}\n${(cause as Error).message}`, { cause })
    }
  }
  return together(
    parts,
    parts.map((part, index) => answers.get(part) ?? planned[index]!),
  )
}
